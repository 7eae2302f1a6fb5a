"""No call of a hosted bot outlasts the clock of a game that awaits it."""

import time
from pathlib import Path
from random import Random

import pytest

from domain.log.timestamps import timestamp
from roost.bots import Position
from roost.bots.calling import BotFailure
from roost.bots.submissions import program_of
from roost.hosting.hosted_bot import ErrorLog, HostedBot

HANGS_AT_ENDINGS = """
import time
def play(position):
    return {"type": "lay"}
play.on_game_end = lambda final: time.sleep(3600)
"""


@pytest.mark.slow
def test_an_ending_gets_no_time_that_a_waiting_turn_needs(tmp_path):
    (main := tmp_path / "bot.py").write_text(HANGS_AT_ENDINGS)
    waiting = []
    bot = HostedBot(time.time, lambda: min(waiting, default=None))
    bot.load(program_of(main), ErrorLog(), hides_names=False)
    snapshot = {"id": "g", "options": {"move_seconds": 36_000}, "deadline": None}
    try:
        assert bot(Position(snapshot | {"legal": [{"type": "lay"}]}, [], Random())) == {
            "type": "lay"
        }
        waiting.append(timestamp(round(time.time() * 1000) + 3200))
        with pytest.raises(BotFailure, match="its time ran out"):
            bot.on_game_end(Position(snapshot | {"result": {"winners": []}}, [], Random()))
    finally:
        bot.stop()


def test_a_scripts_first_line_cannot_give_a_wrapper_an_option(tmp_path):
    (main := Path(tmp_path, "run")).write_text("#!--share-net bash\necho")
    assert program_of(main).command == ("sh", str(main))

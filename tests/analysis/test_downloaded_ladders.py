"""`roost analyse` on a ladder that the real service played, and a real client downloaded."""

import json

import pytest

from service.moderation.admin import Note
from tests.analysis.test_command import analyse, as_json
from tests.lying.harness import Operator
from tests.lying.ladders import Contest


@pytest.fixture
def ladder(real_world, tmp_path):
    """Ada played a game as v1 and two as v2, of which the last was voided. Bob is banned."""
    operator = Operator(real_world, tmp_path)
    ada, bob = operator.player("ada"), operator.player("bob")
    contest = Contest(operator, ada, bob, games=3)
    for version in ("v1", "v2", "v2"):
        ada.enter_ladder(contest.id, version=version)
        game = contest.play(loser=ada)
    real_world.work()
    operator.service.disputes.close(bob.dispute(game, "Luck.")["id"], "upheld", "Yes.")
    real_world.work()
    real_world.service.admin.ban("bob", Note("root"))
    contest.bob = ada  # who downloads
    return contest.download(), game


def test_a_ladders_games_are_counted_and_named_as_in_its_standings(ladder):
    folder, voided = ladder
    standings = json.loads((folder / "ladder.json").read_text())["standings"]
    report = as_json(folder)
    counted = {it["name"]: it["games"] for it in report["players"]}
    assert counted == {it["name"]: it["games"] for it in standings}
    assert counted == {"ada@v1": 1, "ada@v2": 1, "[banned 1]": 2}
    assert (report["errors"], report["left_out"]["not_rated"]) == (0, 1)
    text = analyse(folder, "--game", voided).stdout
    assert ("does not count this game" in text, "bob" in text) == (True, False)

    (folder / "events.jsonl").write_text('{"seq": 1, "type": "opened", "at": ""}')
    done = analyse(folder, "--json")
    assert (done.exit_code, json.loads(done.stdout)["games"]) == (2, 3)
    assert done.stderr.count("the ladder's log is not sound") == 1

"""Games put into a store without HTTP, for the benchmarks that need many or long ones."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

from domain.bots import HOUSE_BOTS
from domain.games.interface import Position
from domain.games.registry import GAMES
from domain.log.events import Place
from domain.table.referee import Referee
from domain.table.views import snapshot
from roost.server.embedded import embedded_store, url_of
from service import wiring
from service.settings import Settings
from service.store import keys
from service.store.game_log import GameLog, Stamp
from service.tables.lobby import lay_table
from service.wiring import Service

_OPEN: Place = {"kind": "open", "name": None}


def service_of(data_dir: Path) -> Service:
    """Connect to the store in a data folder."""
    key_file = str(data_dir / "signing.key")
    return wiring.connect(Settings(url_of(data_dir), key_file=key_file, limits=None))


@contextmanager
def bare_store() -> Iterator[Path]:
    """Run an embedded store with no server, and give its data folder."""
    with tempfile.TemporaryDirectory() as folder, embedded_store(Path(folder), print):
        yield Path(folder)


def play(service: Service, style: str, random: Random, turns: int = 1000) -> GameLog:
    """Play and store a two-player game of Piou Piou, one append for each move.

    `style` is a house bot's name, or `stall` for default moves, which never win.
    """
    game, game_id = GAMES["piou-piou"], keys.new_id(service.clock.micros())
    options = {"max_turns": turns, "move_seconds": 3600}
    log = lay_table(service, game_id, game, [_OPEN] * 2, options, creator="ada")
    while not (table := log.table).result:
        referee = Referee(table, log.secrets.seed, service.clock.now())
        if table.state is None:
            referee.join("ada" if table.seq == 1 else "bo", entropy=os.urandom(16).hex())
        elif style == "stall":
            referee.move(seat := table.wait.seats[0], game.default_move(table.state, seat))
        else:
            shown = snapshot(table, seat := table.wait.seats[0], table.at)
            referee.move(seat, HOUSE_BOTS[style](Position(shown, [], random)))
        stamp = Stamp(os.urandom(12), os.urandom(8))
        service.games.append(log, table, referee.events, referee.table, stamp)
    return log

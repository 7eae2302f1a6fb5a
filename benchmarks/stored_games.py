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
from service.bootstrap import Service, connect
from service.games.planner import plan
from service.settings import Settings
from service.storage.archive_address import sqlite_url
from service.storage.fingerprint import RequestFingerprint
from service.storage.game_log import GameLog
from service.storage.games import GameChange

_OPEN: Place = {"kind": "open", "name": None}


def service_of(data_dir: Path) -> Service:
    """Connect to the store in a data folder."""
    key_file = str(data_dir / "signing.key")
    archive = {"archive_url": sqlite_url(data_dir / "archive.db"), "archive_after": 0}
    return connect(Settings(url_of(data_dir), key_file=key_file, limits=None, **archive))


@contextmanager
def bare_store() -> Iterator[Path]:
    """Run an embedded store with no server, and give its data folder."""
    with tempfile.TemporaryDirectory() as folder, embedded_store(Path(folder), print):
        yield Path(folder)


def play(service: Service, style: str, random: Random, turns: int = 1000) -> GameLog:
    """Play and store a two-player game of Piou Piou, one append for each move.

    `style` is a house bot's name, or `stall` for default moves, which never win.
    """
    game, game_id = GAMES["piou-piou"], service.store.clock.new_id()
    options = {"max_turns": turns, "move_seconds": 3600}
    log = service.game_writer.create(game_id, game, [_OPEN] * 2, options, creator="ada")
    while not (table := log.table).result:
        referee = Referee(table, log.secrets.seed, service.store.clock.now())
        if table.state is None:
            referee.join("ada" if table.seq == 1 else "bo", entropy=os.urandom(16).hex())
        elif style == "stall":
            referee.move(seat := table.wait.seats[0], game.default_move(table.state, seat))
        else:
            shown = snapshot(table, seat := table.wait.seats[0], table.at)
            referee.move(seat, HOUSE_BOTS[style](Position(shown, [], random)))
        change = GameChange(log, table, referee.events, referee.table)
        request = RequestFingerprint(os.urandom(12), os.urandom(8))
        service.store.games.append([change._replace(request=request)], plan)
    return log

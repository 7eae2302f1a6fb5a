"""A player's stream: a snapshot for each wait that awaits them, and for each game that ends."""

import time
from collections.abc import Iterator

import orjson

from domain.table.state import Table
from service.store import keys
from service.store.hub import LOOK
from service.tables.access import Visitor, check_token
from service.tables.viewing import picture, seated_in, sound_log
from service.tables.watching import HEARTBEAT, HEARTBEAT_SECONDS
from service.wiring import Service

_SWEEP_SECONDS = 60
_ENDINGS_KEPT = 1000


class _Told:
    """What a listener has been sent, since one change can bring several hints."""

    def __init__(self) -> None:
        self.steps: dict[str, int] = {}  # by unfinished game
        self._ended: dict[str, None] = {}

    def is_news(self, table: Table, seat: int | None) -> bool:
        last_step = self.steps.pop(table.id, 0)
        if seat is None or table.id in self._ended:
            return False
        if table.result:
            self._ended[table.id] = None
            if len(self._ended) > _ENDINGS_KEPT:
                del self._ended[next(iter(self._ended))]
            return True
        self.steps[table.id] = table.wait.step if seat in table.wait.seats else last_step
        return self.steps[table.id] != last_step


def turn_stream(service: Service, visitor: Visitor) -> Iterator[bytes]:
    told, hints, beat_at, sweep_at = _Told(), {LOOK}, 0.0, 0.0
    with service.hub.listen(keys.player_channel(visitor.me.id)) as listener:
        while not service.hub.closed:
            check_token(service, visitor)
            if time.monotonic() >= beat_at:
                yield HEARTBEAT
                beat_at = time.monotonic() + HEARTBEAT_SECONDS
            ids = {hint.decode() for hint in hints - {LOOK}}
            if LOOK in hints or time.monotonic() >= sweep_at:
                sweep_at = time.monotonic() + _SWEEP_SECONDS
                ids |= {*told.steps, *seated_in(service, visitor.me)}
            for log in filter(None, (sound_log(service, game_id) for game_id in sorted(ids))):
                table = log.table
                if told.is_news(table, visitor.viewer(table)):
                    yield b"data: %b\n\n" % orjson.dumps(picture(service, log, table, visitor))
            hints = listener.wait(beat_at - time.monotonic())

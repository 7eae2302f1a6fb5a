"""What workers do for ladders: record results, bench, pair and lay tables. All of it can repeat."""

from random import Random

from domain.games.registry import GAMES
from domain.log.events import Place
from domain.log.timestamps import to_millis
from domain.table.state import Table
from service.ladders import log
from service.ladders.ladder import Ladder
from service.ladders.pairing import next_table
from service.ladders.records import Record
from service.store import due, journal, keys
from service.store.journal import Head
from service.tables.lobby import lay_table
from service.wiring import Service

FORFEITS_TO_BENCH = 2
PATIENCE_MS = 3000
"""How long a ladder stands still before its free players stop waiting for busy opponents."""

_PAIRINGS_A_JOB = 32
_random = Random()


def record_game(service: Service, table: Table) -> None:
    """Count a finished game, unless its ladder has already accounted for it."""
    result, ladder_id = table.result, table.created["ladder"]
    if not (result and ladder_id):
        return
    # The last seat at an abandoned table never moved either: it merely was not asked first.
    abandoned = result["reason"] == "abandoned"
    left = [n for n, seat in enumerate(table.seats) if abandoned or seat.left_at is not None]

    def decide(ladder: Ladder) -> list[Record]:
        if table.id not in ladder.playing:
            return []
        names, paired_at = ladder.playing[table.id]
        records: list[Record] = [
            {"type": "rated", "game": table.id, "ranks": result["ranks"], "left": left}
            if result["winners"]
            else {"type": "voided", "game": table.id, "reason": result["reason"], "left": left}
        ]
        for entrant in (ladder.entrants[names[seat]] for seat in left):
            is_current = entrant.status == "entered" and paired_at > entrant.entered_at
            if is_current and entrant.forfeits + 1 >= FORFEITS_TO_BENCH:
                records.append({"type": "withdrew", "name": entrant.name, "reason": "benched"})
        return records

    log.amend(service, ladder_id, decide)
    due.forget(service.db, "ladders", due.item("game", table.id))


def void_game(service: Service, table: Table) -> None:
    """Strike out a game against which a dispute was upheld, whether or not it has been rated."""

    def decide(ladder: Ladder) -> list[Record]:
        if table.id not in ladder.playing and table.id not in ladder.results:
            return []
        return [{"type": "voided", "game": table.id, "reason": "dispute_upheld", "left": []}]

    if ladder_id := table.created["ladder"]:
        log.amend(service, ladder_id, decide)
    due.forget(service.db, "ladders", due.item("disputes", table.id))


def pair(service: Service, ladder_id: str) -> None:
    """Claim ids for new games, then create them. The ladder stays due until they all exist."""
    ladder = log.load(service, ladder_id)
    # Pairings are tried out on the cached fold, so it is the cache's again only once stored.
    service.ladders.drop(ladder_id)
    head, records = ladder.head, list[Record]()
    at = service.clock.now()
    impatient = to_millis(at) >= to_millis(ladder.changed_at) + PATIENCE_MS
    while len(records) < _PAIRINGS_A_JOB and (
        seats := next_table(ladder, _random)
        or (next_table(ladder, _random, impatient=True) if impatient else None)
    ):
        game_id = keys.new_id(service.clock.micros())
        records.append({"type": "paired", "game": game_id, "seats": seats})
        ladder.apply(records[-1], at, Head(head.seq + len(records)))
    if records:
        stream = keys.stream("ladder", ladder_id)
        stored = journal.append(service.db, stream, head, records, at, [])
        if not stored:
            return
        ladder.head = stored
    service.ladders.put(ladder_id, ladder, ladder.head.seq)
    _lay_missing_tables(service, ladder)
    now = service.clock.ms()
    again = None
    if len(records) == _PAIRINGS_A_JOB:
        again = now
    elif next_table(ladder, _random, impatient=True):
        again = to_millis(ladder.changed_at) + PATIENCE_MS
    follow_up = due.set_due("ladders", due.item("ladder", ladder_id), again, now)
    log.write_derived(service, ladder, log.listed(ladder) + follow_up)


def _lay_missing_tables(service: Service, ladder: Ladder) -> None:
    terms, playing = ladder.terms, dict(ladder.playing)
    game = GAMES[terms["game"]]
    options = {**game.fair_options, "move_seconds": terms["move_seconds"], "bot_delay_ms": 0}
    exist = service.db.batch([("EXISTS", keys.stream("game", game_id)) for game_id in playing])
    for (game_id, (names, _)), exists in zip(playing.items(), exist, strict=True):
        if not exists:
            places: list[Place] = [
                {"kind": "bot" if name in terms["bots"] else "reserved", "name": name}
                for name in names
            ]
            lay_table(service, game_id, game, places, options, ladder=terms["id"])

"""Filing, listing and closing disputes."""

from typing import Literal

from domain.errors import RuleViolation
from service.disputes.docket import Docket
from service.disputes.report import Dispute, Verdict, present
from service.store import claims, listings
from service.store.database import Unavailable
from service.store.game_log import GameLog, Stamp
from service.tables.access import Visitor, open_game
from service.tables.viewing import check_seq
from service.wiring import Service

_ATTEMPTS = 50


def file(service: Service, game_id: str, visitor: Visitor, seq: int | None, reason: str) -> Dispute:
    """A filing is answered once it is read back, which also serves a repeat of the request."""
    stamp = visitor.stamp or Stamp.fresh()
    for attempt in range(_ATTEMPTS):
        docket = Docket(service, game_id)
        log = open_game(service, game_id, visitor)
        for record in docket.filed.values():
            if record["request"] == stamp.request.hex():
                claims.check_same_body(stamp, bytes.fromhex(record["body"]))
                return present(log, record["head"], [record], {})[0]
        table = log.table
        seat = visitor.seat(table)
        check_seq("seq", seq or 1, table.seq)
        if not attempt:
            filers = [record["name"] for record in docket.filed.values()]
            service.quotas.check_disputes(filers.count(visitor.me.name))
            service.quotas.spend("disputes", visitor.me.id)
        filing = {
            "type": "filed",
            "id": f"{game_id}-{len(docket.filed) + 1}",
            "seat": seat,
            "name": visitor.me.name,
            "seq": seq or table.seq,
            "reason": reason,
            "head": table.seq,
            "request": stamp.request.hex(),
            "body": stamp.body.hex(),
        }
        docket.append(service, [filing])
    raise Unavailable("this game's disputes change too fast")


def of_game(service: Service, log: GameLog) -> list[Dispute]:
    """Each with a report on the log as it is now."""
    docket = Docket(service, log.table.id)
    log = service.games.load(log.table.id) or log
    return present(log, log.table.seq, list(docket.filed.values()), docket.closed)


def find(service: Service, dispute_id: str) -> Dispute:
    log = service.games.load(dispute_id.partition("-")[0])
    for dispute in of_game(service, log) if log else ():
        if dispute["id"] == dispute_id:
            return dispute
    raise _no_such_dispute()


def _no_such_dispute() -> RuleViolation:
    return RuleViolation("not_found", "there is no such dispute; `roost disputes --all` lists them")


def disputed_games(service: Service, which: Literal["open", "all"]) -> list[str]:
    name = listings.disputed(which)
    return listings.newest(service.db, [name], listings.count(service.db, name))


def close(service: Service, dispute_id: str, status: Verdict, ruling: str) -> None:
    """The operator's word. An upheld dispute voids its game on a ladder."""
    game_id = dispute_id.partition("-")[0]
    for _ in range(_ATTEMPTS):
        docket = Docket(service, game_id)
        if dispute_id not in docket.filed:
            raise _no_such_dispute()
        if closed := docket.closed.get(dispute_id):
            if (closed["status"], closed["ruling"]) == (status, ruling):
                return
            raise RuleViolation(
                "forbidden", f"that dispute was {closed['status']} at {closed['at']}"
            )
        closing = {"type": "closed", "id": dispute_id, "status": status, "ruling": ruling}
        docket.append(service, [closing])
    raise Unavailable("this game's disputes change too fast")

"""Filing, reading and closing disputes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from domain.ladders.records import Judge
from domain.table.views import summary
from service.common.checks import check_seq
from service.common.proposals import Proposal
from service.disputes.report import (
    Dispute,
    DisputedGame,
    DisputedGames,
    DisputeOutcome,
    Filing,
    NewlyFiled,
    reports,
)
from service.errors import RequestError, StoreUnavailable
from service.games.access import require_access
from service.players.caller import Caller
from service.storage.clock import Clock
from service.storage.disputes import DisputeLog, DisputeRecord, DisputeRepository
from service.storage.feed_entries import StoredEntry
from service.storage.fingerprint import RequestFingerprint
from service.storage.game_log import GameLog
from service.storage.games import GameRepository
from service.storage.optimistic import load_decide_append


@dataclass(frozen=True)
class Disputes:
    disputes: DisputeRepository
    games: GameRepository
    clock: Clock

    def file(
        self, game_id: str, caller: Caller, seq: int | None, reason: str
    ) -> Proposal[NewlyFiled]:
        """File a dispute over the event `seq`, or the newest. A repeat gets the first answer."""
        player, request = caller.require_player(), caller.request or RequestFingerprint.random()

        def decide(disputes: DisputeLog) -> DisputeRecord | None:
            table = require_access(self.games.load(game_id), caller).table
            if _filed_by(disputes, request):
                return None
            seat = caller.require_seat(table)
            check_seq("seq", seq or 1, table.seq)
            return {
                "type": "filed",
                "id": f"{game_id}-{len(disputes.filed) + 1}",
                "seat": seat,
                "name": player.name,
                "seq": seq or table.seq,
                "reason": reason,
                "head": table.seq,
                "request": request.key.hex(),
                "body": request.body.hex(),
            }

        def file() -> NewlyFiled:
            self.disputes.update(game_id, decide)
            disputes = self.disputes.load(game_id)
            filed = _filed_by(disputes, request)
            if filed is None:
                raise StoreUnavailable("it lost the dispute just filed")
            log = require_access(self.games.load(game_id), caller)
            late = list(disputes.late.values())
            return NewlyFiled(DisputedGame(log, filed["head"], [Filing(filed, {})], late))

        earlier = self.disputes.load(game_id)
        own = sum(record["name"] == player.name for record in earlier.filed.values())
        return Proposal(["dispute"] if decide(earlier) else [], file, own)

    def close(
        self, dispute_id: str, status: DisputeOutcome, ruling: str, by: Judge = "operator"
    ) -> None:
        """Record a ruling. A ladder publishes it, and voids the game if the dispute is upheld."""

        def decide(disputes: DisputeLog) -> DisputeRecord | None:
            if dispute_id not in disputes.filed:
                raise _no_such_dispute()
            closed = disputes.closed.get(dispute_id)
            if closed is None:
                disputes.for_feed += self._feed_entries(disputes, dispute_id, status)
                return {
                    "type": "closed",
                    "id": dispute_id,
                    "status": status,
                    "ruling": ruling,
                    "by": by,
                }
            if (closed["status"], closed["ruling"]) == (status, ruling):
                return None
            raise RequestError(
                "forbidden", f"that dispute was {closed['status']} at {closed['at']}"
            )

        self.disputes.update(_game_id_of(dispute_id), decide)

    def of_game(self, log: GameLog) -> DisputedGame:
        """Return a game's disputes, to be reported on with its log as it is now."""
        disputes = self.disputes.load(log.table.id)
        log = self.games.load(log.table.id) or log  # it must hold every disputed event
        filings = [Filing(it, disputes.closed.get(it["id"], {})) for it in disputes.filed.values()]
        return DisputedGame(log, log.table.seq, filings, list(disputes.late.values()))

    def of_games(self, logs: Iterable[GameLog]) -> DisputedGames:
        return DisputedGames(list(map(self.of_game, logs)))

    def find(self, dispute_id: str) -> Dispute:
        """Return a dispute as the operator sees it, with real names."""
        log = self.games.load(_game_id_of(dispute_id))
        for dispute in reports(self.of_game(log)) if log else ():
            if dispute["id"] == dispute_id:
                return dispute
        raise _no_such_dispute()

    def reindex(self, game_id: str) -> None:
        """Write again all that derives from a game's disputes."""
        load, save = partial(self.disputes.load, game_id), self.disputes.save
        load_decide_append(load, lambda log: log, save, "this game's disputes")

    def _feed_entries(
        self, disputes: DisputeLog, dispute_id: str, status: DisputeOutcome
    ) -> Iterator[StoredEntry]:
        """Yield the entries for a ruling: `ruled`, and `voided` if it voids a ladder's game."""
        if not (log := self.games.load(disputes.game_id)):
            return  # it was discarded after a restore
        game, now = summary(log.table), self.clock.now()
        yield StoredEntry("ruled", now, game, dispute_id, disputes.filed[dispute_id]["name"])
        if status == "upheld" and log.table.policy.is_rated and not disputes.any_upheld:
            yield StoredEntry("voided", now, game)


def _filed_by(disputes: DisputeLog, request: RequestFingerprint) -> DisputeRecord | None:
    for record in disputes.filed.values():
        if record["request"] == request.key.hex():
            request.require_same_body(bytes.fromhex(record["body"]))
            return record
    return None


def _game_id_of(dispute_id: str) -> str:
    return dispute_id.partition("-")[0]


def _no_such_dispute() -> RequestError:
    return RequestError("not_found", "there is no such dispute; `roost disputes --all` lists them")

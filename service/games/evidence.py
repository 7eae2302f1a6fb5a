"""What the server signs about a game: its replay, its evidence file and notes of late moves."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

from domain.log.timestamps import Timestamp
from roost.evidence.protocol.statements import EvidenceFile, LateNote
from roost.evidence.verifier.game import as_text, replay_of
from service.common.offload import AUDIT_WORK, in_background
from service.errors import RequestError
from service.games.statements import statements_in
from service.signing.keyring import Keyring
from service.storage.audits import AuditRepository
from service.storage.disputes import DisputeLog, DisputeRecord, DisputeRepository
from service.storage.game_log import GameLog


@dataclass(frozen=True)
class GameEvidence:
    disputes: DisputeRepository
    audits: AuditRepository
    keyring: Keyring

    def note_if_late(
        self, log: GameLog, seat: int, step: int, arrived: Timestamp
    ) -> LateNote | None:
        """Sign and keep a note, if the clock moved for this seat in this step. The first stays."""
        if not _timed_out(log, seat, step):
            return None
        game_id = log.table.id

        def new_note(records: DisputeLog) -> DisputeRecord | None:
            facts = {"game": game_id, "seat": seat, "step": step, "arrived": arrived}
            note = {"type": "late", "note": self.keyring.signer.sign("late", facts)}
            return None if (seat, step) in records.late else note

        self.disputes.update(game_id, new_note)
        return self.disputes.load(game_id).late.get((seat, step))

    def file(self, log: GameLog) -> EvidenceFile:
        """Return a finished game's statements and late notes, signed."""
        table, signer = log.table, self.keyring.signer
        if not table.result:
            detail = "the evidence goes with the replay, so it is given only after the end"
            raise RequestError("not_finished", detail)
        late = list(self.disputes.load(table.id).late.values())

        def work() -> EvidenceFile:
            head = {"format": "roost-evidence", "version": 1, "id": table.id}
            body = {"seq": table.seq, "hash": table.hash, "statements": list(statements_in(log))}
            signed: EvidenceFile = signer.sign("evidence", {**head, **body, "late": late})
            return signed

        return in_background(table.seq, work, ("evidence", table.hash, len(late)))

    def file_if_any(self, log: GameLog) -> EvidenceFile | None:
        """Return a finished game's evidence file, unless it would be empty."""
        return self.file(log) if log.signed or self.disputes.load(log.table.id).late else None

    def replay(self, log: GameLog) -> dict[str, Any]:
        """Return a finished game's replay, signed if it passes its audit."""
        table, signer = log.table, self.keyring.signer
        if not table.result:
            detail = (
                "a replay shows every card, so it is given only after the end; read /events now"
            )
            raise RequestError("not_finished", detail)
        passed = self.audits.has_passed(log)
        replay = in_background(
            table.seq * AUDIT_WORK,
            lambda: replay_of(log.events(0, table.seq), signer, passed),
            ("replay", table.hash),
        )
        if replay["signature"] and not passed:
            self.audits.note_pass(log)
        return replay

    def replay_text(self, log: GameLog) -> bytes:
        """Return the replay as its file has it."""
        replay, table = self.replay(log), log.table
        key = "replay text", table.hash, replay["signature"]
        return in_background(table.seq // 10, lambda: as_text(replay).encode(), key)


def _timed_out(log: GameLog, seat: int, step: int) -> bool:
    """Return whether the clock moved for a seat in a step. Only that step's events are read."""
    seqs = range(log.table.seq + 1)
    first, following = (
        bisect_left(seqs, wanted, key=lambda seq: _step_at(log, seq)) for wanted in (step, step + 1)
    )
    return any(
        event["type"] == "moved"
        and (event["data"]["seat"], event["data"]["by"]) == (seat, "timeout")
        for event in log.events(first, following - 1)
    )


def _step_at(log: GameLog, seq: int) -> int:
    """Return the step of the newest `awaited` up to this seq, or 0."""
    for earlier in range(seq, 0, -1):
        [event] = log.events(earlier - 1, earlier)
        if event["type"] == "awaited":
            step: int = event["data"]["step"]
            return step
        if event["type"] in ("started", "joined", "unseated"):
            break
    return 0

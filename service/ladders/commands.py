"""What players do with ladders: create, edit, enter, leave, remove an entrant, stop."""

from dataclasses import dataclass
from secrets import token_hex
from typing import Literal, NamedTuple, NotRequired, TypedDict

from domain.ladders.entering import clean_version, entry_record, withdrawal_record
from domain.ladders.entries import row_name
from domain.ladders.records import Absence, Record
from domain.ladders.state import Ladder
from domain.ladders.terms import opening_record
from domain.names import player_id
from roost.evidence.protocol.entries import EntryReceipt
from service.common.proposals import Addition, Proposal
from service.errors import RequestError
from service.ladders import entries
from service.ladders.entries import NewEntry, SignedEntry, code_digest
from service.ladders.rosters import invited_name, stored_ids
from service.ladders.submissions import Submissions
from service.ladders.terms import (
    LadderEdit,
    NewLadder,
    new_terms,
    records_for_edit,
    require_future_end,
)
from service.ladders.writer import LadderWriter, require_creator, require_ladder
from service.players.accounts import Accounts
from service.players.caller import Caller
from service.storage.clock import Clock
from service.storage.counters import Budget
from service.storage.idempotency import IdempotencyRepository
from service.storage.ladder_log import LadderLog
from service.storage.ladders import LadderRepository, LadderSecrets
from service.storage.version import Version


class Entry(TypedDict):
    """Where an entrant stands with a ladder. `row` is its name in the standings."""

    ladder: str
    name: str
    status: Literal["entered", Absence]
    row: str
    receipt: NotRequired[EntryReceipt]


class EntryIn(NamedTuple):
    """An entrant of a ladder. It is shown as an `Entry`."""

    ladder: Ladder
    name: str
    status: Literal["entered", Absence]
    row: str
    signed: tuple[int, str] | None = None  # the seq and the key of a signed entry


@dataclass(frozen=True)
class LadderCommands:
    writer: LadderWriter
    accounts: Accounts
    ladders: LadderRepository
    submissions: Submissions
    idempotency: IdempotencyRepository
    clock: Clock

    def create(self, caller: Caller, asked: NewLadder, budget: Budget) -> Proposal[LadderLog]:
        """Create a ladder. Return it as it began, so that a repeat gets the same answer.

        Its house-bot games are charged to `budget`.
        """
        known_id = self.idempotency.recall(caller.request)
        if known_id and self.ladders.load(known_id):
            return Proposal([], lambda: self._as_it_began(known_id))
        terms = new_terms(caller.require_player().name, asked, self.accounts)
        require_future_end(terms, self.clock.now())
        student_ids = stored_ids(asked.get("student_ids", {}), terms["allowed"])

        def create() -> LadderLog:
            ladder_id = self.idempotency.remember(caller.request, self.clock.new_id())
            secrets = _secrets(ladder_id, budget, asked.get("entry_code"))
            if student_ids:
                secrets["student_ids"] = student_ids
            if terms["invitations"]:
                secrets["invitation_key"] = token_hex(32)
            self.writer.create(opening_record({**terms, "id": ladder_id}), secrets)
            return self._as_it_began(ladder_id)

        adds: list[Addition] = ["ladder", "ladder_change"]
        if terms["bots"]:
            adds.append("bot_ladder")
        return Proposal([] if known_id else adds, create)

    def edit(
        self, ladder_id: str, caller: Caller, asked: LadderEdit, budget: Budget
    ) -> Proposal[LadderLog]:
        """Change a ladder's terms. Terms that are as asked already make no record."""
        secrets = _secrets(ladder_id, budget, asked.get("entry_code"))

        def decide(ladder: Ladder) -> list[Record]:
            require_creator(ladder, caller.require_player().name, "change it")
            digest = secrets.get("code_digest")
            is_new = digest not in (None, self.ladders.secrets(ladder_id).get("code_digest"))
            now = self.clock.now()
            return records_for_edit(ladder, asked, self.accounts, now, is_new_code=is_new)

        def edit() -> LadderLog:
            log = self.writer.update(ladder_id, decide, secrets)
            if student_ids:
                known = self.ladders.secrets(ladder_id).get("student_ids", {})
                self.ladders.set_secrets(ladder_id, {"student_ids": known | student_ids})
            return log

        ladder = require_ladder(self.ladders, ladder_id).ladder
        is_change, roster = decide(ladder), asked.get("allowed", ladder.terms["allowed"]) or []
        listed = [*roster, *map(ladder.first_listed, roster)]
        student_ids = stored_ids(asked.get("student_ids", {}), listed)
        return Proposal(["ladder_change"] if is_change or student_ids else [], edit)

    def enter(self, ladder_id: str, caller: Caller, asked: NewEntry) -> Proposal[EntryIn]:
        me, version = caller.require_player(), clean_version(asked.get("version"))
        ladder, joins = require_ladder(self.ladders, ladder_id).ladder, asked.get("joins", False)
        statement, seq = entries.statement_of(ladder_id, me.name, "enter", asked), 0

        digest = invited = None
        if caller.host:
            digest = self.submissions.digest_to_enter(ladder_id, me.name, version)
        elif ladder.terms["invitations"] and entries.needs_code(ladder, me.name):
            invited = invited_name(ladder, self.ladders.secrets(ladder_id), asked.get("code"))

        def record_on(ladder: Ladder) -> Record | None:
            return entry_record(
                ladder, me.name, version, joins, statement, invited_as=invited, digest=digest
            )

        def entry(seq: int) -> EntryIn:
            signed = (seq, statement["key"]) if statement else None
            return EntryIn(ladder, me.name, "entered", row_name(me.name, version), signed)

        def decide(ladder: Ladder) -> list[Record]:
            nonlocal seq
            record = record_on(ladder)
            seq = ladder.seq + 1 if record else ladder.entrants[me.name].entered_at
            if record and not (digest or invited) and entries.needs_code(ladder, me.name):
                stored = self.ladders.secrets(ladder_id).get("code_digest")
                entries.check_code(ladder, asked.get("code"), stored)
            return [record] if record else []

        def enter() -> EntryIn:
            self.writer.update(ladder_id, decide)
            self.idempotency.remember(caller.request, str(seq))
            return entry(seq)

        if known := self.idempotency.recall(caller.request):
            return Proposal([], lambda: entry(int(known) if statement else 0))
        # The code is checked afterwards, so that each guess counts as a change.
        return Proposal(["ladder_change"] if record_on(ladder) else [], enter)

    def withdraw(
        self, ladder_id: str, caller: Caller, other: str | None, signed: SignedEntry | None = None
    ) -> EntryIn:
        """Withdraw the caller. With `other`, the creator removes that entrant for good."""
        me = caller.require_player()
        wanted = player_id(me.name if other is None else self.accounts.real_name(other))
        reason: Absence = "left" if wanted == me.id else "removed"
        statement = signed and entries.statement_of(
            ladder_id, me.name, "withdraw", {"signed": signed}
        )

        def name_in(ladder: Ladder) -> str:
            for name in ladder.entrants:
                if player_id(name) == wanted:
                    return name
            raise RequestError(
                "not_found", "this ladder has no such entrant; its standings list them"
            )

        def decide(ladder: Ladder) -> list[Record]:
            # A hosted ladder's runner would enter again one who had only left.
            why = "removed" if ladder.terms["hosted"] and not caller.host else reason
            if why == "removed":
                require_creator(ladder, me.name, "remove an entrant")
            record = withdrawal_record(ladder, name_in(ladder), why, statement)
            return [record] if record else []

        ladder = self.writer.update(ladder_id, decide).ladder
        own = ladder.entrants[name_in(ladder)]
        return EntryIn(ladder, own.name, own.status, own.row)

    def stop(self, ladder_id: str, name: str) -> LadderLog:
        """Stop a ladder for the player of this name, who must be its creator."""

        def decide(ladder: Ladder) -> list[Record]:
            require_creator(ladder, name, "stop it")
            return [{"type": "stopped"}] if ladder.status == "running" else []

        return self.writer.update(ladder_id, decide)

    def _as_it_began(self, ladder_id: str) -> LadderLog:
        ladder = require_ladder(self.ladders, ladder_id).ladder
        return LadderLog(Ladder(ladder.opened, ladder.created_at), Version(1))


def _secrets(ladder_id: str, budget: Budget, code: str | None) -> LadderSecrets:
    secrets: LadderSecrets = {"budget": budget}
    if code is not None:
        secrets["code_digest"] = code_digest(ladder_id, code)
    return secrets

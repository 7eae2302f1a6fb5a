"""What players do with ladders: create, edit, enter, leave, remove an entrant, stop."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Literal, TypedDict

from domain.ladders.entries import row_name
from domain.ladders.records import Absence, Record
from domain.ladders.state import Ladder
from domain.ladders.terms import opening_record
from service.errors import RequestError
from service.ladders import entries
from service.ladders.entries import NewEntry, code_digest
from service.ladders.terms import (
    LadderEdit,
    NewLadder,
    new_terms,
    records_for_edit,
    require_future_end,
)
from service.ladders.writer import LadderWriter
from service.players.accounts import Accounts
from service.players.caller import Caller
from service.players.quotas import Quotas
from service.storage.clock import Clock
from service.storage.idempotency import IdempotencyRepository
from service.storage.ids import player_id
from service.storage.ladders import LadderRepository, LadderSecrets


class Entry(TypedDict):
    """Where an entrant stands with a ladder. `row` is its name in the standings."""

    ladder: str
    name: str
    status: Literal["entered", Absence]
    row: str


@dataclass(frozen=True)
class LadderCommands:
    writer: LadderWriter
    accounts: Accounts
    quotas: Quotas
    ladders: LadderRepository
    idempotency: IdempotencyRepository
    clock: Clock

    def create(self, caller: Caller, asked: NewLadder) -> Ladder:
        """Create a ladder. Return it as it began, so that a repeat gets the same answer."""
        me, ladder_id = caller.require_player(), self.idempotency.recall(caller.request)
        terms = new_terms(me.name, asked, self.accounts)
        if ladder_id is None:
            require_future_end(terms, self.clock.now())
            self.quotas.check_room("ladders", lambda: self.ladders.count_running(me.name))
            if terms["bots"]:
                self.quotas.check_bot_games(me.id, caller.address)
            self.quotas.spend("ladder_changes", me.id)
            ladder_id = self.idempotency.remember(caller.request, self.clock.new_id())
        secrets = self._secrets(ladder_id, caller, asked.get("entry_code"))
        stored = self.writer.create(opening_record({**terms, "id": ladder_id}), secrets)
        return Ladder(stored.opened, stored.created_at)

    def edit(self, ladder_id: str, caller: Caller, asked: LadderEdit) -> Ladder:
        """Change a ladder's terms. Terms that are as asked already make no record."""
        me = caller.require_player()
        secrets, pay = self._secrets(ladder_id, caller, asked.get("entry_code")), self._fee(me.id)

        def decide(ladder: Ladder) -> list[Record]:
            require_creator(ladder, me.name, "change it")
            digest = secrets.get("code_digest")
            is_new = digest not in (None, self.ladders.secrets(ladder_id).get("code_digest"))
            now = self.clock.now()
            records = records_for_edit(ladder, asked, self.accounts, now, is_new_code=is_new)
            if records:
                pay()
            return records

        return self.writer.update(ladder_id, decide, secrets)

    def enter(self, ladder_id: str, caller: Caller, asked: NewEntry) -> Entry:
        me, version = caller.require_player(), entries.clean_version(asked.get("version"))
        pay = self._fee(me.id)

        def decide(ladder: Ladder) -> list[Record]:
            record = entries.entry_record(ladder, me.name, version, asked.get("joins", False))
            if record is None:
                return []
            pay()  # first, so that it limits guesses too
            if entries.needs_code(ladder, me.name):
                stored = self.ladders.secrets(ladder_id).get("code_digest")
                entries.check_code(ladder, asked.get("code"), stored)
            return [record]

        if not self.idempotency.recall(caller.request):
            self.writer.update(ladder_id, decide)
            self.idempotency.remember(caller.request, "entered")
        row = row_name(me.name, version)
        return {"ladder": ladder_id, "name": me.name, "status": "entered", "row": row}

    def withdraw(self, ladder_id: str, caller: Caller, other: str | None) -> Entry:
        """Withdraw the caller. With `other`, the creator removes that entrant for good."""
        me = caller.require_player()
        wanted = player_id(me.name if other is None else other)
        reason: Absence = "left" if wanted == me.id else "removed"

        def name_in(ladder: Ladder) -> str:
            for name in ladder.entrants:
                if player_id(name) == wanted:
                    return name
            raise RequestError(
                "not_found", "this ladder has no such entrant; its standings list them"
            )

        def decide(ladder: Ladder) -> list[Record]:
            if reason == "removed":
                require_creator(ladder, me.name, "remove an entrant")
            name = name_in(ladder)
            if ladder.entrants[name].status in (reason, "removed"):
                return []
            return [{"type": "withdrew", "name": name, "reason": reason}]

        ladder = self.writer.update(ladder_id, decide)
        own = ladder.entrants[name_in(ladder)]
        return {"ladder": ladder_id, "name": own.name, "status": own.status, "row": own.row}

    def stop(self, ladder_id: str, caller: Caller) -> Ladder:
        def decide(ladder: Ladder) -> list[Record]:
            require_creator(ladder, caller.require_player().name, "stop it")
            return [{"type": "stopped"}] if ladder.status == "running" else []

        return self.writer.update(ladder_id, decide)

    def _fee(self, player: str) -> Callable[[], None]:
        """Return a function that counts one change, however often the change is decided again."""
        return cache(lambda: self.quotas.spend("ladder_changes", player))

    def _secrets(self, ladder_id: str, caller: Caller, code: str | None) -> LadderSecrets:
        budget = self.quotas.bot_game_budget(caller.require_player().id, caller.address)
        secrets: LadderSecrets = {"budget": budget}
        if code is not None:
            secrets["code_digest"] = code_digest(ladder_id, code)
        return secrets


def require_creator(ladder: Ladder, name: str, action: str) -> None:
    if name != ladder.terms["creator"]:
        raise RequestError("forbidden", f"only a ladder's creator may {action}")

"""A hosted ladder's runner: the host's program, which acts for entrants in that ladder alone."""

from dataclasses import dataclass, field
from typing import Annotated, NamedTuple, TypedDict

from domain.log.schema import Between
from domain.log.timestamps import Timestamp
from domain.names import player_id
from domain.table.state import Table
from domain.table.views import Summary
from service.common.cache import Cache
from service.errors import RequestError
from service.ladders.namesakes import is_someone_else
from service.ladders.writer import LadderWriter, require_hosted
from service.players.accounts import Accounts
from service.players.caller import Caller, Player
from service.storage.clock import Clock
from service.storage.ids import is_id
from service.storage.ladders import LadderRepository
from service.storage.submissions import SubmissionRepository

_HOLD_MS = 15_000
_CACHED = 10_000


class RunnerCall(TypedDict, total=False):
    """`runner` is any text that is this runner's own. With `stopping`, no more games start."""

    runner: Annotated[str, Between(0, 64)]
    stopping: bool


class RunnerNews(TypedDict):
    """`revision` changes with the ladder's submissions, and `seq` with its log."""

    revision: int
    seq: int
    now: Timestamp


class _Hosting(NamedTuple):
    host: str | None  # None if the ladder is not hosted
    has_invitations: bool


@dataclass(frozen=True)
class Runners:
    ladders: LadderRepository
    submissions: SubmissionRepository
    writer: LadderWriter
    accounts: Accounts
    clock: Clock
    # Neither changes: a ladder's host, and the name of an entrant who has handed in.
    _hostings: Cache[str, _Hosting] = field(default_factory=lambda: Cache(_CACHED))
    _names: Cache[tuple[str, str], str] = field(default_factory=lambda: Cache(_CACHED))

    def call_in(self, ladder_id: str, caller: Caller, call: RunnerCall) -> RunnerNews:
        """Note that the runner is there. The ladder starts games only while it keeps calling."""
        log = require_hosted(self.ladders, ladder_id, caller.require_player().name, "run it")
        millis = 0 if call.get("stopping") else _HOLD_MS
        held = self.submissions.hold(ladder_id, call.get("runner", ""), millis)
        if held == "refused":
            detail = f"another runner has this ladder; stop it, and wait {_HOLD_MS // 1000} s"
            raise RequestError("seat_taken", detail)
        if held == "new" and millis:
            self.writer.wake(ladder_id)
        revision = self.submissions.revision(ladder_id)
        return {"revision": revision, "seq": log.ladder.seq, "now": self.clock.now()}

    def entrant(self, host: Player, ladder_id: str, name: str) -> Player:
        """Return an entrant for whom this host may act on this ladder."""
        if self._hosting(ladder_id).host != host.name:
            raise RequestError("forbidden", "only a hosted ladder's creator acts for its entrants")
        key = ladder_id, player_id(name)
        if not (known := self._names.get(key)):
            if not (shelf := self.submissions.shelf(ladder_id, name)):
                raise RequestError("forbidden", "nothing is handed in under that name")
            self._names.put(key, known := shelf.name, 1)
        if not (self.accounts.can_play(known) or self._is_closed_by_another(ladder_id, known)):
            raise RequestError("forbidden", "that entrant is banned, or has closed their account")
        return Player(key[1], known, bot=True)

    def only_watches(self, player: Player | None, table: Table) -> bool:
        """Say whether a hosted game's seat in a player's name is not theirs.

        Until the game ends it is the runner's. After that it is theirs, unless it took an
        invitation that they have not shown.
        """
        ladder_id = table.created["ladder"]
        if not (player and ladder_id and self._hosting(ladder_id).host):
            return False
        return not table.result or self._is_namesake(player, ladder_id)

    def is_own(self, player: Player, game: Summary) -> bool:
        """Say whether a game that is listed under a player's name is theirs."""
        return not (game["ladder"] and self._is_namesake(player, game["ladder"]))

    def _is_closed_by_another(self, ladder_id: str, name: str) -> bool:
        log = self.ladders.load(ladder_id) if self.accounts.is_closed(name) else None
        return bool(log and is_someone_else(log.ladder, name, self.submissions))

    def _is_namesake(self, player: Player, ladder_id: str) -> bool:
        """Say whether a hosted ladder's entrant of this name is someone else, by invitation."""
        hosting = self._hosting(ladder_id)
        if not (hosting.host and hosting.has_invitations):
            return False
        shelf = self.submissions.shelf(ladder_id, player.name)
        return not shelf or shelf.author != player.name

    def _hosting(self, ladder_id: str) -> _Hosting:
        if (hosting := self._hostings.get(ladder_id)) is None:
            if not is_id(ladder_id) or not (records := self.ladders.records(ladder_id, 0, 1)):
                return _Hosting(None, False)
            host = records[0]["creator"] if records[0].get("hosted") else None
            self._hostings.put(ladder_id, hosting := _Hosting(host, "invitations" in records[0]), 1)
        return hosting

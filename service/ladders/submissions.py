"""Handing in bots to a hosted ladder. The server only stores them: it never runs one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple, TypedDict, TypeVar
from urllib.parse import unquote

from domain.ladders.entering import MOST_ENTRANTS, check_may_enter, listed_name
from domain.ladders.state import Ladder
from domain.log.schema import Between
from domain.names import clean_name, is_alias, player_id
from roost.evidence.protocol.submissions import digest_of
from service.common.proposals import Addition, Proposal
from service.errors import RequestError, invalid
from service.ladders.entries import check_code
from service.ladders.namesakes import is_someone_else
from service.ladders.rosters import invited_name
from service.ladders.writer import require_hosted
from service.players.accounts import Accounts
from service.players.caller import Caller
from service.storage.clock import Clock
from service.storage.ladders import LadderRepository
from service.storage.optimistic import load_decide_append
from service.storage.submissions import Shelf, Submission, SubmissionRepository

T = TypeVar("T")

_MOST_HAND_INS = 100
_KEPT_OF_A_STATUS = 3


class Trial(TypedDict):
    status: Literal["passed", "failed"]
    outcome: Annotated[str, Between(1, 1000)]


class RunnerReport(TypedDict, total=False):
    """How a submission's `trial` went, and its latest `errors`, from that or from later games."""

    trial: Trial
    errors: Annotated[str, Between(0, 8000)]


class Submitted(NamedTuple):
    """A submission, and its errors if they were asked for."""

    submission: Submission
    errors: str | None = None


@dataclass(frozen=True)
class Submissions:
    ladders: LadderRepository
    submissions: SubmissionRepository
    accounts: Accounts
    clock: Clock

    def hand_in(
        self, ladder_id: str, caller: Caller, packed: bytes, name: str | None
    ) -> Proposal[Submitted]:
        """Store the caller's bot or, for the host, that of `name`. A repeat stores nothing."""
        me, digest = caller.require_player().name, digest_of(packed)
        host = None if name is None else me
        ladder = require_hosted(self.ladders, ladder_id, host, "hand in for another").ladder

        def decide(shelf: Shelf) -> tuple[Shelf, dict[str, bytes]]:
            earlier, author = shelf.submissions, shelf.author if host else me
            if earlier and earlier[-1]["digest"] == digest and earlier[-1]["status"] != "failed":
                return shelf._replace(author=author), {}
            number = len(earlier) + 1
            self._check_room(ladder, shelf, f"v{number}")
            new = Submission(
                id=f"{player_id(shelf.name)}-{number}",
                name=shelf.name,
                version=f"v{number}",
                digest=digest,
                submitted_at=self.clock.now(),
                by="host" if host else "author",
                status="waiting",
                trial=None,
                has_files=True,
            )
            changed = shelf._replace(author=author, submissions=_thinned([*earlier, new]))
            return changed, {new["id"]: packed}

        def store() -> Submitted:
            own = self._own_name(ladder, caller) if name is None else self._named(ladder, name)
            spelled = listed_name(ladder, own) or own
            return Submitted(self._update(ladder_id, spelled, decide).submissions[-1])

        return Proposal(["submission", "ladder_change"], store)

    def listed(self, ladder_id: str, caller: Caller) -> Proposal[dict[str, object]]:
        """List the submissions that the caller may see, and say whether a runner is there."""

        def listing(shelves: list[Shelf]) -> dict[str, object]:
            found = [Submitted(it) for shelf in shelves for it in shelf.submissions]
            return {"submissions": found, "has_runner": self.submissions.has_runner(ladder_id)}

        return self._reading(ladder_id, caller, listing)

    def with_errors(self, ladder_id: str, caller: Caller, wanted: str) -> Proposal[Submitted]:
        def read(shelves: list[Shelf]) -> Submitted:
            return Submitted(_find(shelves, wanted), self.submissions.errors(ladder_id, wanted))

        return self._reading(ladder_id, caller, read)

    def zip_of(self, ladder_id: str, caller: Caller, wanted: str) -> Proposal[bytes]:
        def read(shelves: list[Shelf]) -> bytes:
            if packed := self.submissions.zip_of(ladder_id, _find(shelves, wanted)["id"]):
                return packed
            raise RequestError("not_found", "only the files of an entrant's last versions are kept")

        return self._reading(ladder_id, caller, read)

    def report(self, ladder_id: str, caller: Caller, wanted: str, told: RunnerReport) -> Submitted:
        """Record what the host's runner says of a submission. Only the first trial counts."""
        require_hosted(self.ladders, ladder_id, caller.require_player().name, "report on a bot")
        found = _find(self.submissions.shelves(ladder_id), wanted)
        if "errors" in told and found["has_files"]:
            self.submissions.set_errors(ladder_id, wanted, told["errors"])

        def decide(shelf: Shelf) -> tuple[Shelf, dict[str, bytes]]:
            if (own := _find([shelf], wanted))["status"] == "waiting":
                own["status"], own["trial"] = told["trial"]["status"], told["trial"]["outcome"]
            return shelf._replace(submissions=_thinned(shelf.submissions)), {}

        if "trial" in told:
            found = _find([self._update(ladder_id, found["name"], decide)], wanted)
        return Submitted(found)

    def digest_to_enter(self, ladder_id: str, name: str, version: str | None) -> str:
        """Return the digest of an entrant's version, which must have passed its trial."""
        shelf = self.submissions.shelf(ladder_id, name)
        for each in shelf.submissions if shelf else ():
            if (each["version"], each["status"]) == (version, "passed"):
                return each["digest"]
        raise invalid("version", "give that of a submission which has passed its trial")

    def _update(
        self, ladder_id: str, name: str, decide: Callable[[Shelf], tuple[Shelf, dict[str, bytes]]]
    ) -> Shelf:
        return load_decide_append(
            lambda: self.submissions.shelf(ladder_id, name) or Shelf(name, None, []),
            decide,
            lambda change: self.submissions.save(ladder_id, *change),
            "this entrant's submissions",
        )[0]

    def _reading(
        self, ladder_id: str, caller: Caller, read: Callable[[list[Shelf]], T]
    ) -> Proposal[T]:
        """Read the shelves that the caller may see. A guess at an entry code counts as a change."""
        ladder, me = require_hosted(self.ladders, ladder_id).ladder, caller.require_player().name
        shelves = self.submissions.shelves(ladder_id)
        own = [it for it in shelves if me in (it.author, ladder.terms["creator"])]
        if own or (ladder.terms["needs_code"] and not caller.invite):
            return Proposal([], lambda: read(own))

        def read_own() -> T:
            own_id = player_id(self._own_name(ladder, caller))
            return read([it for it in shelves if player_id(it.name) == own_id])

        is_guess = ladder.terms["needs_code"] and not ladder.terms["invitations"]
        return Proposal(list[Addition](["ladder_change"] if is_guess else []), read_own)

    def _own_name(self, ladder: Ladder, caller: Caller) -> str:
        """Return the entrant that the caller is. The first time, that may take a code."""
        me, terms = caller.require_player().name, ladder.terms
        if not terms["needs_code"] or me == terms["creator"]:
            return me
        for shelf in self.submissions.shelves(ladder.id):
            if shelf.author == me and listed_name(ladder, shelf.name):
                return shelf.name
        secrets, code = self.ladders.secrets(ladder.id), caller.invite and unquote(caller.invite)
        if terms["invitations"]:
            return invited_name(ladder, secrets, code)
        check_code(ladder, code, secrets.get("code_digest"))
        return me

    def _named(self, ladder: Ladder, name: str) -> str:
        """Check a name that the host gives. Without a code, whoever registered it could fetch."""
        if self.accounts.house_bot_meant(name := clean_name(name)) or is_alias(name):
            raise invalid("name", f"{name!r} is kept for the server's own use")
        try:
            return self.accounts.registered_name(name, "name")
        except RequestError:
            if ladder.terms["needs_code"]:
                return name
            fix = "they must register first, unless the ladder has invitations or an entry code"
            raise invalid("name", f"no player is named {name!r}; {fix}") from None

    def _check_room(self, ladder: Ladder, shelf: Shelf, version: str) -> None:
        check_may_enter(ladder, shelf.name, version)
        is_another = self.accounts.is_closed(shelf.name) and is_someone_else(
            ladder, shelf.name, self.submissions
        )
        if not (self.accounts.can_play(shelf.name) or is_another):
            raise RequestError("forbidden", "that entrant is banned, or has closed their account")
        if len(shelf.submissions) >= _MOST_HAND_INS:
            raise RequestError("forbidden", f"an entrant hands in at most {_MOST_HAND_INS} times")
        if not shelf.submissions:
            taken = len(self.submissions.shelves(ladder.id)) + len(ladder.terms["bots"])
            if taken >= MOST_ENTRANTS:
                raise RequestError("seat_taken", f"this ladder has {MOST_ENTRANTS} entrants")


def _thinned(submissions: list[Submission]) -> list[Submission]:
    """Keep the files of the last few that wait, that passed and that failed."""
    for status in ("waiting", "passed", "failed"):
        for old in [it for it in submissions if it["status"] == status][:-_KEPT_OF_A_STATUS]:
            old["has_files"] = False
            if status == "waiting":
                old["status"] = "skipped"
    return submissions


def _find(shelves: list[Shelf], wanted: str) -> Submission:
    for shelf in shelves:
        for submission in shelf.submissions:
            if submission["id"] == wanted:
                return submission
    raise RequestError("not_found", "no such submission; only its author and the host can see one")

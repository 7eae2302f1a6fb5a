"""Commands for many games in one request, and the turns that follow."""

from collections.abc import Iterator
from contextlib import nullcontext, suppress
from typing import Annotated, Any, NotRequired, TypedDict

from domain.log.schema import Between
from service.api import schemas, streaming
from service.api.calls import Call
from service.api.hooks import current_trace
from service.api.problems import ErrorReport, as_request_error, report_of
from service.api.routes.play import PollSeconds, validated_command
from service.api.routing import ApiBlueprint
from service.api.shapes import (
    AnyCommand,
    AnyCommandAnswer,
    AnyEvent,
    AnySnapshot,
    Count,
    compose,
    list_of,
)
from service.errors import RequestError, StoreUnavailable, is_outage
from service.games.commands import Command
from service.games.game_feed import WentBack
from service.games.results import EventRange, GameAt
from service.games.turn_feed import News, TurnFeed
from service.games.writer import Outcome
from service.players.caller import Caller
from service.presenting.presenter import Signed
from service.storage.fingerprint import RequestFingerprint
from service.use_cases import UseCases

blueprint = ApiBlueprint("Play", __name__)

_MOST_EVENTS = 50
_MOST_COMMANDS = 64
_MOST_FOLLOWED = 500
_PAST_GAMES_A_SLOT = 10


class BatchItem(TypedDict):
    """One command of a batch. `command` is what you would post to that game's `/commands`.

    `key` is its Idempotency-Key, and is the same key whichever of the two routes it is sent to.
    """

    game: Annotated[str, Between(1, 64)]
    key: NotRequired[Annotated[str, Between(1, 255)]]
    command: dict[str, Any]


class BatchTerms(TypedDict, total=False):
    """Commands for any of your games, and which turns you want back.

    `following` maps a game's id to the `step` of a turn that you have and have not answered, which
    is then not sent again, or to null. `wait` is how many seconds to wait if there is no turn.
    `events_after` maps a game's id to a seq. Its turn then comes with the events after that.
    With `hosted`, even an empty one, you also get the tables that you created.
    """

    commands: Annotated[list[dict[str, Any]], Between(0, _MOST_COMMANDS)]
    following: Annotated[dict[str, Count | None], Between(0, _MOST_FOLLOWED)]
    events_after: Annotated[dict[str, Count], Between(0, _MOST_FOLLOWED)]
    hosted: Annotated[dict[str, Count], Between(0, _MOST_FOLLOWED)]
    wait: PollSeconds


Batch = compose(
    "Batch",
    BatchTerms,
    commands=NotRequired[
        Annotated[
            list_of(compose("BatchCommand", BatchItem, command=AnyCommand)),
            Between(0, _MOST_COMMANDS),
        ]
    ],
)
CommandResult = compose(
    "CommandResult",
    doc="What one command would have got alone: its `answer`, or a `problem` and any Retry-After.",
    status=int,
    answer=NotRequired[AnyCommandAnswer],
    problem=NotRequired[ErrorReport],
    retry_after=NotRequired[int],
)
BatchAnswer = compose(
    "BatchAnswer",
    doc="""`results` are in the order of the commands.

    `turns` are snapshots of the games that await your move, the ladder games that you must join,
    and the followed games that have ended. `unknown` are followed games that are not yours, or
    that cannot be read: stop following them. On a busy server, some of many ended or unknown
    games may be left for your next batch.
    """,
    results=list_of(CommandResult),
    turns=list_of(AnySnapshot),
    hosted=NotRequired[list_of(AnySnapshot)],
    events=NotRequired[dict[str, list_of(AnyEvent)]],  # type: ignore[misc]
    unknown=list[str],
)


@blueprint.add(
    "POST /v1/commands",
    BatchAnswer,
    for_runners=True,
    player=True,
    body=Batch,
    priority="urgent",
    checks_body=True,
    scope="read",
    examples={"only get my turns": {"commands": [], "wait": 0}},
)
def commands(call: Call, uses: UseCases) -> dict[str, Any]:
    """Make moves in many games, and get the turns that then await you.

    Each command is judged as if it had been sent alone, and counts as one request. One that is
    refused does not affect the others. A game in which a command is made is followed.
    """
    batch = schemas.load(BatchTerms, call.body)
    seconds, following = batch.get("wait", 0), batch.get("following", {})
    if batch.get("commands"):
        call.caller.refuse_if_read_only()
        call.meter.admit_move()
    with (
        call.long_poll() if seconds else nullcontext(),
        # Subscribing takes a round trip, so it is begun before the commands are made.
        uses.turn_feeds.open(
            call.caller, following, joins=True, hosted=batch.get("hosted"), listens=bool(seconds)
        ) as feed,
    ):
        admitted = [_admit(call, *each) for each in enumerate(batch.get("commands", []))]
        played = iter(uses.game_commands.execute([c for c in admitted if isinstance(c, Command)]))
        results = [next(played) if isinstance(it, Command) else it for it in admitted]
        turns, hosted = News([], [])
        if not any(map(is_outage, results)):
            # The commands have been made, so their answers are sent whatever happens here.
            with suppress(WentBack, *(StoreUnavailable, RequestError) if results else ()):
                for found in _turns(call, feed, results, seconds):
                    turns += found.turns
                    hosted += found.hosted
    turns.sort(key=lambda turn: turn.table.id)
    answer: dict[str, Any] = {
        "results": list(map(_shown, results)),
        "turns": turns,
        "unknown": sorted(feed.unknown),
    }
    if "hosted" in batch:
        answer["hosted"] = sorted(hosted, key=lambda game: game.table.id)
    if "events_after" in batch:
        answer["events"] = dict(_new_events(call, [*turns, *hosted], batch["events_after"]))
    return answer


def _new_events(
    call: Call, turns: list[GameAt], after: dict[str, int]
) -> Iterator[tuple[str, Signed]]:
    """Yield the events that lead to each turn, if they are few. The caller can fetch any others."""
    for log, table, _ in turns:
        if 0 < (count := table.seq - after.get(table.id, table.seq)) <= _MOST_EVENTS:
            yield (
                table.id,
                Signed(call.present(EventRange(log, table.seq - count, count))["events"]),
            )


def _admit(call: Call, place: int, item: dict[str, Any]) -> Command | RequestError:
    try:
        call.meter.admit_request(1)
        game_id = schemas.load_quickly(BatchItem, item)["game"]
    except RequestError as refusal:
        return refusal
    return Command(game_id, _with_key(call.caller, place, item), item["command"], validated_command)


def _turns(
    call: Call, feed: TurnFeed, results: list[Outcome | Exception], seconds: float
) -> Iterator[News]:
    """Yield the news that the caller lacks. If there is none, wait for some, up to `seconds`.

    Followed games that the caller no longer plays may be many, and in the archive. So they are read
    a few at a time in the caller's share of time, and once that is used up, news is sent as it is.
    """
    moved_in = [result.table.id for result in results if isinstance(result, Outcome)]
    feed.following |= dict.fromkeys(moved_in)
    unfinished = feed.unfinished_ids().union(moved_in)
    past = sorted(feed.followed_ids() - unfinished)
    yield (news := feed.look_at(unfinished))
    has_news = bool(news or feed.unknown) or len(moved_in) < len(results)  # a refusal is news
    for start in range(0, len(past), _PAST_GAMES_A_SLOT):
        if (has_news or moved_in) and call.meter.must_rest():
            return
        with call.meter.slot():
            news = feed.look_at(past[start : start + _PAST_GAMES_A_SLOT])
        yield news
        has_news = has_news or bool(news or feed.unknown)
    for news in () if has_news else call.checked(feed.follow(seconds)):
        yield news
        if news or feed.unknown or streaming.has_client_left():
            return


def _with_key(caller: Caller, place: int, item: dict[str, Any]) -> Caller:
    """Return the caller of one command. Without its own key, it has one made from the batch's."""
    key = item.get("key") or (caller.request and f"{caller.request.key.hex()}/{place}")
    if not key:
        return caller
    player_id, path = caller.require_player().id, f"/v1/games/{item['game']}/commands"
    return caller._replace(request=RequestFingerprint.of(player_id, path, key, item["command"]))


def _shown(result: Outcome | Exception) -> dict[str, Any]:
    if isinstance(result, Outcome):
        return {"status": 200, "answer": result}
    problem = report_of(error := as_request_error(result), current_trace().id)
    retry = {"retry_after": error.retry_after} if error.retry_after else {}
    return {"status": problem["status"], "problem": problem, **retry}

"""Commands for many games in one request, and the turns that follow."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from typing import Annotated, Any, NotRequired, TypedDict

from domain.log.schema import Between
from service.api import schemas, streaming
from service.api.callers import Call
from service.api.hooks import current_trace
from service.api.problems import ErrorReport, as_request_error, report_of
from service.api.routes.play import PollSeconds, validated_command
from service.api.routing import ApiBlueprint
from service.api.shapes import AnyCommand, AnyCommandAnswer, AnySnapshot, Count, compose, list_of
from service.api.streaming import OpenStreams
from service.errors import RequestError, StoreUnavailable, is_outage
from service.games.commands import Answer, Command, GameCommands
from service.games.queries import GameQueries
from service.games.turn_poll import TurnPolls, Turns
from service.moderation.visibility import Visibility
from service.players.caller import Caller
from service.players.quotas import Quotas
from service.storage.fingerprint import RequestFingerprint

blueprint = ApiBlueprint("Play", __name__)

_MOST_COMMANDS = 64
_MOST_FOLLOWED = 500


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
    """

    commands: Annotated[list[dict[str, Any]], Between(0, _MOST_COMMANDS)]
    following: Annotated[dict[str, Count | None], Between(0, _MOST_FOLLOWED)]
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
    that cannot be read: stop following them.
    """,
    results=list_of(CommandResult),
    turns=list_of(AnySnapshot),
    unknown=list[str],
)


@blueprint.add(
    "POST /v1/commands",
    BatchAnswer,
    player=True,
    body=Batch,
    checks_body=True,
    examples={"only get my turns": {"commands": [], "wait": 0}},
)
def commands(
    call: Call,
    game_commands: GameCommands,
    queries: GameQueries,
    polls: TurnPolls,
    open_streams: OpenStreams,
    quotas: Quotas,
    visibility: Visibility,
) -> dict[str, Any]:
    """Make moves in many games, and get the turns that then await you.

    Each command is judged as if it had been sent alone, and counts as one request. One that is
    refused does not affect the others. A game in which a command is made is followed.
    """
    caller, batch = call.caller, schemas.load(BatchTerms, call.body)
    seconds, following = batch.get("wait", 0), batch.get("following", {})

    def admit(place: int, item: dict[str, Any]) -> Command | Exception:
        try:
            quotas.spend_on_request(caller.address, caller.require_player().id)
            game_id = schemas.load_quickly(BatchItem, item)["game"]
            visibility.check_game(game_id, caller)
            body = validated_command(queries.game_played_at(game_id, caller), item["command"])
            return Command(game_id, _with_key(caller, place, item), body)
        except Exception as error:
            if is_outage(error):
                raise
            return error

    with ExitStack() as waiting:
        if seconds:
            waiting.callback(open_streams.reserve(caller.address))
        listener = waiting.enter_context(polls.listening(caller, seconds))
        admitted = [admit(*each) for each in enumerate(batch.get("commands", []))]
        played = iter(game_commands.play_many([it for it in admitted if isinstance(it, Command)]))
        results = [next(played) if isinstance(it, Command) else it for it in admitted]
        answers = [result for result in results if not isinstance(result, Exception)]
        following |= {answer["id"]: None for answer in answers}
        turns = Turns([], [])
        if not any(map(is_outage, results)):
            # The commands have been made, so their answers are sent whatever happens here.
            with suppress(*(StoreUnavailable, RequestError) if results else ()):
                # A refusal is news too, and is not held back.
                seconds = seconds if len(answers) == len(results) else 0
                turns = polls.poll(listener, caller, following, seconds, streaming.has_client_left)
    return {"results": list(_shown(results)), "turns": turns.snapshots, "unknown": turns.unknown}


def _with_key(caller: Caller, place: int, item: dict[str, Any]) -> Caller:
    """Return the caller of one command. Without its own key, it has one made from the batch's."""
    key = item.get("key") or (caller.request and f"{caller.request.key.hex()}/{place}")
    if not key:
        return caller
    player_id, path = caller.require_player().id, f"/v1/games/{item['game']}/commands"
    return caller._replace(request=RequestFingerprint.of(player_id, path, key, item["command"]))


def _shown(results: list[Answer | Exception]) -> Iterator[dict[str, Any]]:
    for result in results:
        if not isinstance(result, Exception):
            yield {"status": 200, "answer": result}
            continue
        problem = report_of(error := as_request_error(result), current_trace().id)
        retry = {"retry_after": error.retry_after} if error.retry_after else {}
        yield {"status": problem["status"], "problem": problem, **retry}

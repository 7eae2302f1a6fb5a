"""The arguments, options and errors that `roost arena` and `roost tournament` share."""

import math
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import click

from domain.bots import HOUSE_BOTS, house_bots_for
from domain.games.registry import GAMES
from domain.text import join_words
from roost.arena.confining import confined
from roost.arena.entrants import Entrant
from roost.arena.progress import say
from roost.arena.schedule import Match
from roost.arena.worker import MOVE_SECONDS, Setup
from roost.bots import BotNotLoaded
from roost.bots.sandbox import NoSandbox
from roost.cli._sandbox_options import memory_option, sandbox_megabytes, wrap_option

F = TypeVar("F", bound=Callable[..., Any])

MAX_GAMES = 1_000_000

game_argument = click.argument(
    "game", type=click.Choice(list(GAMES), case_sensitive=False), metavar="GAME"
)


def not_nan(context: click.Context, option: click.Parameter, value: float | None) -> float | None:
    if value is not None and math.isnan(value):
        raise click.BadParameter("nan is not a number")
    return value


_OPTIONS = (
    click.option(
        "--seed", type=int, metavar="S", help="Repeat the same games.  [default: drawn, and shown]"
    ),
    click.option(
        "--jobs", type=click.IntRange(1, 256), metavar="N", help="Processes.  [default: one a core]"
    ),
    click.option(
        "--move-seconds",
        type=click.FloatRange(0, min_open=True),
        callback=not_nan,
        default=MOVE_SECONDS,
        show_default=True,
        metavar="S",
        help="A bot's time for one move.",
    ),
    click.option(
        "--sandbox",
        is_flag=True,
        help="Run each bot in a sandbox, on Linux. Without it or --wrap, a bot can do all that you "
        "can.",
    ),
    memory_option,
    wrap_option,
    click.option("--hide-names", is_flag=True, help="Keep from the bots who their opponents are."),
    click.option(
        "--no-luck",
        is_flag=True,
        help="Do not measure luck or give adjusted win rates. Quick bots then play much faster.",
    ),
    click.option("--json", "as_json", is_flag=True, help="Print the result as JSON."),
)


@dataclass(frozen=True)
class Options:
    """The values of the options above."""

    seed: int | None
    jobs: int | None
    move_seconds: float
    sandbox: bool
    memory: int | None
    wrap: tuple[str, ...]
    hide_names: bool
    no_luck: bool
    as_json: bool

    def __post_init__(self) -> None:
        sandbox_megabytes(self.sandbox, self.memory, self.wrap)  # refuses those that do not fit

    def measures_luck(self, game: str) -> bool:
        """Say whether luck is to be measured. A game that has no evaluator is played without."""
        return not self.no_luck and GAMES[game].evaluator is not None

    @contextmanager
    def setup(self, match: Match, entrants: Sequence[Entrant], out: Path | None) -> Iterator[Setup]:
        """Confine the bots, and give all that a worker needs. Replays are kept for `out`."""
        megabytes = sandbox_megabytes(self.sandbox, self.memory, self.wrap)
        with confined(entrants, self.wrap, megabytes, out, say) as programs:
            yield Setup(
                match,
                programs,
                self.move_seconds,
                keep_replays=bool(out),
                measures_luck=self.measures_luck(match.game),
                hides_names=self.hide_names,
            )


def shared_options(command: F) -> F:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def seat_limits(game: str) -> tuple[int, int]:
    """Return the fewest and the most seats at a table. Comparing bots takes at least two."""
    seats = GAMES[game].seats
    return max(2, seats[0]), seats[-1]


def is_house_bot(game: str, bot: str) -> bool:
    """Say whether a name is a house bot's. Refuse it if it names no kind of bot."""
    offered = house_bots_for(GAMES[game])
    if bot not in offered and (":" not in bot or not bot.replace("\n", "").isprintable()):
        cause = f"does not play {GAMES[game].title}" if bot in HOUSE_BOTS else "is no house bot"
        own = "module:name for your own, as in my_bot:play, or 'exec:COMMAND'"
        raise BotNotLoaded(f"{bot!r} {cause}; use {join_words(offered, 'or')}, or {own}")
    return bot in offered


@contextmanager
def as_click_errors() -> Iterator[None]:
    """Turn failures into messages, and SIGTERM into an orderly stop like that of Ctrl-C."""
    # SIGINT is set too, because a shell starts its background jobs with it ignored.
    numbers = signal.SIGINT, signal.SIGTERM
    before = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    try:
        yield
    except BotNotLoaded as error:
        raise click.BadParameter(str(error), param_hint="BOT") from None
    except NoSandbox as error:
        raise click.UsageError(str(error)) from None
    except BrokenExecutor:
        raise click.ClickException("a worker process was killed, or ran out of memory") from None
    except OSError as error:
        raise click.ClickException(f"the games cannot go on: {error}") from None
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)

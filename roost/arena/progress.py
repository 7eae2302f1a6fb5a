"""The progress bar of a match or a tournament, and the faults that are shown above it."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from domain.games.registry import GAMES
from roost.arena.game import Outcome
from roost.arena.schedule import Match
from roost.bots.calling import describe_end_problem
from roost.bots.text import escape_controls

_END_PROBLEMS_SHOWN = 3


def say(text: str) -> None:
    """Print above the bar, on standard error."""
    print("\n".join(map(escape_controls, text.split("\n"))), file=sys.stderr, flush=True)


@contextmanager
def progress(match: Match, faults_shown: int, done: int = 0) -> Iterator[Callable[[Outcome], None]]:
    """Give the function to call with each outcome. It shows each bot's first troubles."""
    games_with_faults: Counter[int] = Counter()
    has_forfeited: set[int] = set()
    end_problems: dict[int, set[str]] = defaultdict(set)  # those shown, by entrant

    def show(outcome: Outcome) -> None:
        advance()
        for seat in outcome.seats:
            name = match.bots[seat.entrant]
            if seat.first_fault:
                games_with_faults[seat.entrant] += 1
                if games_with_faults[seat.entrant] <= faults_shown:
                    say(f"{name}: {seat.first_fault}\n")
            if seat.forfeit and seat.entrant not in has_forfeited:
                has_forfeited.add(seat.entrant)
                cause = seat.forfeit.partition("\n")[0].rstrip(":")
                say(f"{name} forfeits game {match.game_id(outcome.number)}. It {cause}\n")
            problem, shown = seat.end_problem, end_problems[seat.entrant]
            if problem and problem not in shown and len(shown) < _END_PROBLEMS_SHOWN:
                shown.add(problem)
                say(f"{name}: {describe_end_problem(match.game_id(outcome.number), problem)}\n")

    with _bar(GAMES[match.game].title, match.games, done) as advance:
        yield show


@contextmanager
def _bar(title: str, total: int, done: int) -> Iterator[Callable[[], None]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    # Imported here because that takes as long as a dozen games.
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=total, completed=done)
        yield lambda: bar.advance(task)

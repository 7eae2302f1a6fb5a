"""What bystanders notice of one heavy caller, with the default limits.

Each row starts a server, and measures the bystanders alone and then beside the load. Callers get
their addresses from X-Forwarded-For. The target is 70% of the quiet rate and no timeout. Bystanders
who have an address of their own should also have a p99 under 250 ms.
"""

import signal
import sys
from collections.abc import Callable
from functools import partial

from benchmarks.fairness import archive_readers, classroom, one_caller
from benchmarks.fairness import heavy_callers as heavy
from benchmarks.fairness.bystanders import Bystanders, ladder_author, person_against_search, players


def _row(title: str, caller: heavy.HeavyCaller, who: Bystanders = players) -> Callable[[], None]:
    return partial(one_caller.run, title, caller, who)


ROWS: dict[str, Callable[[], None]] = {
    "bodies": _row("16 MiB bodies with no token", heavy.long_bodies),
    "stream": _row("a long game's stream", heavy.long_game("{game}/stream")),
    "past": _row("?at=30000", heavy.long_game("{game}?at=30000")),
    "export": _row("the export of a long game", heavy.long_game("/v1/replays")),
    "large-ladder": _row("a ladder of 100 entrants", heavy.large_ladder("{ladder}")),
    "exhibitions": _row("200 search exhibitions", heavy.exhibitions, person_against_search),
    "search-ladders": _row("five search ladders", heavy.search_ladders, ladder_author),
    "stopped-ladders": _row(
        "ten ladders made and stopped", heavy.stopped_ladders, person_against_search
    ),
    "uploads": _row("gzip uploads from 60 addresses", heavy.packed_uploads),
    "playing": _row("playing without pause", heavy.endless_play),
    "cancelling": _row("cancelling without pause", heavy.endless_cancelling),
    "classroom": classroom.watched_ladder,
    "frozen-archive": classroom.frozen_archive,
    "archived-snapshots": archive_readers.snapshots,
    "archived-following": archive_readers.following,
}


def main(*names: str) -> None:
    if not set(names) <= set(ROWS):
        sys.exit(f"usage: ./run bench fairness [{'|'.join(ROWS)}]...")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that nothing is left frozen
    for name in names or ROWS:
        ROWS[name]()

"""A page of a feed, with only the games that its reader may see."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from domain.table.views import Summary
from roost.evidence.standings.aliases import Aliases
from service.disputes.report import summary_of as dispute_summary_of
from service.feed.reading import FeedRange

_MOST_PASSED = 2000
"""A page ends after so many entries, even if none of them was for its reader."""


def page_of(
    found: FeedRange,
    aliases: Aliases,
    is_shown: Callable[[Summary], bool],
    summary_of: Callable[[Summary], Summary],
) -> dict[str, Any]:
    """Return a `FeedPage`."""
    entries: list[dict[str, Any]] = []
    for cursor, entry, ruling in islice(found.items, _MOST_PASSED):
        if entry and is_shown(entry.game):
            if len(entries) == found.limit:
                return {"entries": entries, "next": entries[-1]["cursor"], "more": True}
            game = summary_of(entry.game)
            if entry.type == "voided":
                game["voided"] = True
            entries.append({"type": entry.type, "at": entry.at, "game": game, "cursor": cursor})
            if ruling:
                entries[-1]["dispute"] = dispute_summary_of(ruling, aliases)
    return {"entries": entries, "next": cursor, "more": next(found.items, None) is not None}

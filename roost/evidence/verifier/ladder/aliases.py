"""Comparing standings in which the server shows banned players by an alias."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from domain.ladders.state import Ladder
from domain.names import ALIAS
from roost.evidence.standings.aliases import Aliases
from roost.evidence.standings.detail import detail


def as_shown(ladder: Ladder, shown: Mapping[str, Any]) -> Any:
    """Return a ladder's standings, computed from its log, with the aliases that `shown` has.

    Only names change, so every figure of a banned player is still compared.
    """
    own = detail(ladder)
    aliases = aliases_in(shown, own)
    # Only what the server has renamed is renamed: release 1.1 left other spellings of a name alone.
    renamed = detail(ladder, Aliases(aliases, key=str)) if aliases else own
    # A ladder can be named after a banned player who has no other part in it.
    return {**renamed, "name": (shown if ALIAS.search(str(shown.get("name"))) else own)["name"]}


def aliases_in(shown: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, str]:
    """Return the aliases in a server's standings, by the names in the same standings of the log."""
    return {
        name: other
        for name, other in _names_side_by_side(own, shown)
        if isinstance(other, str) and ALIAS.fullmatch(other)
    }


def _names_side_by_side(
    own: Mapping[str, Any], shown: Mapping[str, Any]
) -> Iterator[tuple[str, object]]:
    with suppress(LookupError, TypeError):  # the comparison reports a file of another shape
        yield own["creator"], shown["creator"]
        for ours, theirs in zip(own["standings"], shown["standings"], strict=False):
            yield ours["player"], theirs["player"]
        yield from zip(own["allowed"] or [], shown["allowed"] or [], strict=False)

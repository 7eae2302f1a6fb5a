"""Comparing standings in which the server shows banned players by an alias."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from service.players.mask import NameMask
from service.players.names import ALIAS


def as_shown(own: Mapping[str, Any], shown: Mapping[str, Any]) -> Any:
    """Return standings that were computed from the log, with the aliases that `shown` has.

    Only names change, so every figure of a banned player is still compared.
    """
    aliases = {
        name: other
        for name, other in _names_side_by_side(own, shown)
        if isinstance(other, str) and ALIAS.fullmatch(other)
    }
    masked = NameMask(aliases).apply(own)
    # A ladder can be named after a banned player who has no other part in it.
    return {**masked, "name": shown["name"]} if ALIAS.search(str(shown.get("name"))) else masked


def _names_side_by_side(
    own: Mapping[str, Any], shown: Mapping[str, Any]
) -> Iterator[tuple[str, object]]:
    with suppress(LookupError, TypeError):  # the comparison reports a file of another shape
        yield own["creator"], shown["creator"]
        for ours, theirs in zip(own["standings"], shown["standings"], strict=False):
            yield ours["player"], theirs["player"]
        yield from zip(own["allowed"] or [], shown["allowed"] or [], strict=False)

"""How a table is run. That follows from its origin: the lobby, or a ladder."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Policy(NamedTuple):
    must_join: bool
    """A player whose seat is reserved is called to join, and must do so by a deadline."""
    needs_entropy: bool
    """A player who joins must add to the shuffles."""
    may_leave: bool
    """A seat can be given back before the start."""
    needs_invite: bool
    """If the table is private, only its members and those with its invite may see it."""
    is_rated: bool
    """Its origin must be told of its ending, and an upheld dispute voids it."""
    is_for_people: bool
    """Its players are taken to be people, so house bots answer them first."""


LOBBY = Policy(
    must_join=False,
    needs_entropy=False,
    may_leave=True,
    needs_invite=True,
    is_rated=False,
    is_for_people=True,
)
LADDER = Policy(
    must_join=True,
    needs_entropy=True,
    may_leave=False,
    needs_invite=False,
    is_rated=True,
    is_for_people=False,
)


def policy_of(game: Mapping[str, Any]) -> Policy:
    """Return a table's policy, from its `created` event or its summary."""
    return LADDER if game["ladder"] else LOBBY

"""Telling a name on a ladder from the account of that name.

Behind a code, a host may list a name that nobody has registered. Anyone can then register it and
close the account, and that must do nothing to the person whom the host meant.
"""

from domain.ladders.state import Ladder
from domain.names import player_id
from service.storage.submissions import SubmissionRepository


def is_someone_else(ladder: Ladder, name: str, submissions: SubmissionRepository) -> bool:
    """Say whether a ladder lists a name whose player has neither entered it nor handed in."""
    terms, own = ladder.terms, player_id(name)
    is_listed = own in map(player_id, [*(terms["allowed"] or ()), *ladder.entrants])
    if own == player_id(terms["creator"]) or not terms["needs_code"]:
        return False
    if terms["hosted"]:
        shelf = submissions.shelf(ladder.id, name)
        return player_id(shelf.author or "") != own if shelf else is_listed
    entered = (player_id(it.name) for it in list(ladder.entrants.values()) if it.has_entered)
    return terms["invitations"] and is_listed and own not in entered

"""Players' records hold digests of views and legal moves, so those of released rules are fixed."""

import hashlib

from domain.table.views import snapshot
from roost.evidence.protocol.canonical import canonical
from roost.evidence.protocol.record_lines import shown_in
from roost.evidence.verifier.game.history import tables_at
from tests.audit.forging import golden

DIGESTS = {
    "cluk-cluk-abandoned": "f9d9277b17e4b9fc",
    "cluk-cluk-cancelled": "fffb320afa92d3ea",
    "cluk-cluk-ordered": "47f2a01286ab2618",
    "cluk-cluk-race": "d517151aa3080257",
    "piou-piou-expired": "97a9f00293618c0a",
    "piou-piou-forfeit": "79658b5d30a65689",
    "piou-piou-turn-limit": "ca460aee45a69077",
    "piou-piou": "8a2357311dae5217",
}


def digest_of(events):
    tables = tables_at(range(1, len(events) + 1), events).values()
    shown = [shown_in(snapshot(it, seat, it.at)) for it in tables for seat in range(len(it.seats))]
    return hashlib.sha256(canonical(shown)).hexdigest()[:16]


def test_the_views_of_golden_games_have_not_changed():
    """A change would make honest records unsound. Put a new field beside `view`, not in it."""
    assert {name: digest_of(golden(name)["events"]) for name in DIGESTS} == DIGESTS

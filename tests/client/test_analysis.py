"""The client's method for a game's analysis."""

from typing import get_type_hints

from domain.analysis import shapes as served
from roost.client import shapes
from tests.client.in_process import has_shape, player, started_game


def test_the_client_asks_again_until_the_analysis_is_ready(transport, real_world, monkeypatch):
    ada, bob = player(transport, "ada"), player(transport, "bob")
    bob.resign(game := started_game(ada, bob))
    monkeypatch.setattr("service.games.analyses._WAIT_SECONDS", 0)
    monkeypatch.setattr(ada._connection._closed, "wait", lambda _: real_world.work())

    analysis = ada.analysis(game)

    assert has_shape(analysis, shapes.Analysis)
    assert analysis["chances"][-1]["seats"] == [1, 0]
    assert sum(request.url.path.endswith("/analysis") for request in transport.sent) == 2
    assert transport.routes_not_called("analysis") == set()


def test_its_types_have_the_servers_fields():
    for name in ("Analysis", "SeatAnalysis", "Chances", "AnalysedDecision", "AnalysedDraw"):
        own, theirs = (get_type_hints(getattr(it, name)) for it in (shapes.analysis, served))
        assert own.keys() == theirs.keys()

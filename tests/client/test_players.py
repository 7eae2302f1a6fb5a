"""The client's methods for players."""

from roost.client import shapes
from tests.client.in_process import has_shape, player, started_game


def test_every_route_has_a_method_and_every_answer_its_type(transport):
    ada, bob = player(transport, "ada"), player(transport, "bob")
    assert ada.token != ada.renew_token()
    game = started_game(ada, bob)
    assert next(ada.turns())["id"] == game
    assert has_shape(ada.me(), shapes.Player)
    made = ada.create_token("chat bot", "read")
    assert has_shape(made, shapes.NewToken)
    assert ada.tokens()[1] == ada.revoke_token(made["id"])
    assert has_shape(ada.tokens()[0], shapes.Token)
    assert ada.aliases() == {}
    assert [bob.close_account()] == list(ada.aliases().values()) == ["[banned 1]"]
    assert transport.routes_not_called("players") == set()

"""Open tables, quick match and open hands, through the client."""

from concurrent.futures import ThreadPoolExecutor

from tests.client.in_process import player


def test_every_route_of_the_lobby_works_though_each_first_answer_is_lost(transport):
    ada = player(transport, "ada")
    transport.lossy = True
    waiting = ada.create_game("piou-piou", [{}, {}])["id"]
    assert [game["id"] for game in ada.open_tables()] == [waiting]
    assert ada.quick_match("cluk-cluk", seconds=0) is None
    table = ada.quick_match("cluk-cluk", house="random", seconds=0)
    assert (table["status"], table["you"], table["seats"][1]["name"]) == ("running", 0, "random")
    assert len(list(ada.my_games())) == 1
    ada.resign(table["id"])
    assert ada.hands(table["id"], at=table["seq"])[0] == table["view"]
    assert not transport.routes_not_called("lobby")


def test_two_clients_meet_at_one_table(transport):
    clients = player(transport, "ada"), player(transport, "bob")
    with ThreadPoolExecutor() as pool:
        one, other = pool.map(lambda client: client.quick_match("piou-piou", seconds=30), clients)
    assert one["id"] == other["id"]
    assert {one["you"], other["you"]} == {0, 1}
    assert all(table["seat_key"] for table in (one, other))

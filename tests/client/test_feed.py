"""The client's methods for the feed."""

from roost.client import shapes
from tests.client.in_process import has_shape, player, started_game


def test_every_route_has_a_method_and_every_answer_its_type(transport):
    ada, bob = player(transport, "ada"), player(transport, "bob")
    started_game(ada, bob)
    for mine in (False, True):
        page = ada.feed(mine=mine, limit=1)
        assert has_shape(page, shapes.FeedPage)
        assert has_shape(page["entries"][0], shapes.FeedEntry)
        assert next(ada.follow_feed(page["next"], mine=mine))["type"] == "started"
    assert transport.routes_not_called("feed") == set()


def test_a_stream_that_ends_before_its_first_entry_goes_on_from_where_it_began(
    real_world, transport
):
    ada, send = player(transport, "ada"), transport.handle_request
    real_world.service.store.notifications.close()  # each stream now ends once it has caught up
    maker, made = real_world.player(), []

    def create_between_connections(request):
        if "stream" in transport.sent[-1].url.path:
            made.append(maker.create()[-24:])
        return send(request)

    transport.handle_request = create_between_connections
    entries = ada.follow_feed("now")
    assert [next(entries)["game"]["id"] for _ in range(2)] == made


def test_a_host_is_told_of_a_table_that_ended_between_two_connections(real_world, transport):
    host = player(transport, "host")
    real_world.service.store.notifications.close()
    ended, stays = (host.create_game("piou-piou", [{}, {}])["id"] for _ in range(2))
    tables = host.follow_hosted()
    assert [next(tables)["id"] for _ in range(2)] == [ended, stays]
    host.cancel(ended)
    assert next(tables)["result"]["reason"] == "cancelled"
    host.join(stays)
    assert next(tables)["seq"] == 2

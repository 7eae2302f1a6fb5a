from datetime import UTC, date, datetime

import httpx
import pytest

from roost.client import Client, Refused, shapes
from tests.client.in_process import has_shape, player, started_game


def test_the_past_can_be_searched(transport):
    ada, bob = player(transport, "ada"), player(transport, "bob")
    public = started_game(ada, bob)
    private = ada.create_game("piou-piou", [{}, {"player": "bob"}], private=True)["id"]
    ada.join(private), bob.join(private)
    ada.resign(public), bob.resign(private)
    filed = ada.dispute(public, "I slipped.")
    day = date.fromisoformat(ada.game(public)["created_at"][:10])

    assert [game["id"] for game in ada.games(winner="bob", since=day, until=day)] == [public]
    assert [game["id"] for game in ada.my_games(opponent="bob", loser="bob")] == [private]
    assert list(ada.games(until=datetime(2020, 1, 1, tzinfo=UTC))) == []
    with pytest.raises(Refused, match="with its offset"):
        list(ada.my_games(until=datetime(2020, 1, 1)))
    [dispute] = ada.my_disputes()
    assert dispute["id"] == filed["id"]
    assert has_shape(dispute, shapes.DisputeSummary)
    profile = bob.profile("ada")
    assert has_shape(profile, shapes.Profile)
    assert profile["records"][0]["lost"] == 1
    assert list(bob.replays(player="ada")) == [bob.replay(public)]
    assert transport.routes_not_called("past_games") == {("GET", "/v1/players/{name}")}


def test_a_download_that_breaks_within_a_line_is_resumed(transport):
    ada, bob = player(transport, "ada"), player(transport, "bob")
    games = [ada.resign(started_game(ada, bob))["id"] for _ in range(3)]

    def cut_short(request):
        first, *rest = transport.handle_request(request).read().splitlines(keepends=True)
        content = first + b"".join(rest)[:20]
        return httpx.Response(200, content=content, headers={"Content-Type": "application/jsonl"})

    with Client("http://roost.test", transport=httpx.MockTransport(cut_short)) as client:
        assert [replay["id"] for replay in client.replays()] == games[::-1]

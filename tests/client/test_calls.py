"""The client against the service in this process, over a transport that can lose answers."""

import json
import re
import subprocess
import sys
from typing import get_type_hints

import httpx
import pytest

from roost.client import Client, Refused, shapes
from service.api import routes
from service.api.app import create_app
from tests.support.processes import roost


class Line(httpx.BaseTransport):
    """With `lossy`, every request takes effect twice: its first answer is lost."""

    def __init__(self, world):
        self.app, self.sent, self.lossy = httpx.WSGITransport(create_app(world.service)), [], False
        self._lost = False

    def handle_request(self, request):
        self.sent.append(request)
        response = self.app.handle_request(request)
        self._lost = self.lossy and not self._lost
        if self._lost:
            raise httpx.ReadError("reset")
        return response


@pytest.fixture
def line(real_world):
    return Line(real_world)


def player(line, name, **options):
    client = Client("http://roost.test", transport=line, **options)
    client.register(name)
    return client


def table(ada, bob, **options):
    game = ada.create_game("piou-piou", [{}, {}], first_seat=0, **options)["id"]
    ada.join(game)
    bob.join(game)
    return game


def fits(answer, shape):
    return shape.__required_keys__ <= answer.keys() <= get_type_hints(shape).keys()


def test_every_route_has_a_method_and_every_answer_its_type(real_world, line):
    ada, bob = player(line, "ada"), player(line, "bob")
    assert ada.token != ada.renew_token()
    assert fits(ada.rules()["cluk-cluk"], shapes.Rules)
    assert fits(ada.public_keys()[0], shapes.PublicKey)
    spare = ada.create_game("cluk-cluk", [{}, {"player": "bob"}])["id"]
    ada.join(spare, seat=0)
    assert ada.leave(spare)["seats"][0]["kind"] == "open"
    assert ada.cancel(spare)["result"]["reason"] == "cancelled"
    game = table(ada, bob)
    shown = next(ada.turns())
    assert fits(ada.me(), shapes.Player)
    moved = ada.move(shown, shown["legal"][-1])
    assert fits(moved, shapes.Snapshot)
    assert fits(moved["receipt"], shapes.Receipt)
    assert fits(moved["seats"][0], shapes.Seat)
    assert ada.wait(game, shown["seq"])["seq"] == moved["seq"]
    assert ada.game(game, at=shown["seq"])["view"] == shown["view"]
    assert fits(bob.resign(game)["result"], shapes.Result)
    assert list(ada.follow(game, after=2)) == ada.events(game)[2:]
    assert list(ada.follow(game, after=len(ada.events(game)))) == []
    assert fits(ada.events(game)[0], shapes.Event)
    assert fits(ada.verify(ada.replay(game)), shapes.Report)
    assert fits(ada.dispute(game, "Too easy.", seq=2), shapes.Dispute)
    assert [dispute["seq"] for dispute in bob.disputes(game)] == [2]
    assert ada.rematch(game)["rematch_of"] == game
    [listed] = ada.games(game="piou-piou", status="finished", player="bob")
    assert fits(listed, shapes.GameSummary)

    ladder = ada.create_ladder("Henhouse", "piou-piou", 2, bots=["random", "heuristic"], games=1)
    bob.enter_ladder(ladder["id"])
    bob.leave_ladder(ladder["id"])
    ada.remove_entrant(ladder["id"], "bob")
    real_world.work()
    ladder = ada.ladder(ladder["id"])
    assert fits(ladder, shapes.Ladder)
    assert fits(ladder["standings"][0], shapes.Standing)
    assert fits(ladder["head_to_head"][0], shapes.HeadToHead)
    assert fits(next(ada.ladders()), shapes.LadderSummary)
    assert ada.ladder_events(ladder["id"], after=3)[0]["reason"] == "removed"
    assert b",bob,player,removed," in ada.standings_csv(ladder["id"])
    assert ada.stop_ladder(ladder["id"])["status"] == "finished"

    called = {(r.method, re.sub("[0-9a-f]{24}", "{id}", r.url.path)) for r in line.sent}
    offered = {(r.method, r.path) for some in routes.ALL for r in some if "/v1/" in r.path}
    assert offered - called == {("GET", "/v1/rules/{game}")}  # `rules` has them all


def test_a_call_whose_answer_is_lost_takes_effect_once(line):
    ada, bob = player(line, "ada"), player(line, "bob")
    line.lossy = True
    game = table(ada, bob)
    shown = ada.game(game)
    moved = ada.move(shown, shown["legal"][-1])
    line.lossy = False
    assert len(list(ada.games())) == 1
    assert moved["events"] == ada.events(game, after=shown["seq"])


def test_a_move_for_a_wait_that_is_over_is_refused_as_stale(line):
    ada, bob = player(line, "ada"), player(line, "bob")
    shown = ada.game(table(ada, bob))
    ada.move(shown, shown["legal"][-1])
    with pytest.raises(Refused) as caught:
        ada.move(shown, shown["legal"][-1])
    assert (caught.value.status, caught.value.code) == (409, "stale")


def test_joining_brings_fresh_entropy(line):
    ada, bob = player(line, "ada"), player(line, "bob")
    joins = [event["data"] for event in ada.events(table(ada, bob)) if event["type"] == "joined"]
    assert len({join["entropy"] for join in joins} - {None}) == 2


def test_a_private_game_opens_to_its_invite(line):
    ada, bob = player(line, "ada"), player(line, "bob")
    game = ada.create_game("piou-piou", [{}, {}], private=True)
    with pytest.raises(Refused, match="not_found"):
        bob.join(game["id"])
    bob.invites[game["id"]] = game["invite"]
    assert bob.join(game["id"])["you"] == 0


def test_an_id_cannot_reach_another_route(line):
    ada = player(line, "ada")
    for odd in ("..", ".", "../me", "?limit=1", ""):
        with pytest.raises(Refused, match="not_found"):
            ada.game(odd)


def test_roost_verify_reads_the_receipts(line, tmp_path):
    ada = player(line, "ada", receipt_file=tmp_path / "receipts.jsonl")
    game = table(ada, player(line, "bob"))
    shown = ada.game(game)
    ada.move(shown, shown["legal"][-1])
    assert ada.resign(game)["receipt"] == ada.receipts[game]
    (tmp_path / "game.json").write_text(json.dumps(ada.replay(game)))
    audit = roost("verify", "game.json", "--receipt", "receipts.jsonl", "--json", cwd=tmp_path)
    assert (audit.returncode, json.loads(audit.stdout)["receipts"]) == (0, 3)


def test_the_client_loads_none_of_the_servers_packages():
    script = "import sys, roost.client, roost.cli.bot; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"domain", "service", "workers"} & set(loaded)

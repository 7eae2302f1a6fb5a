"""Ladders for tests, in a `world`."""

import csv
from random import Random

from domain.bots import HOUSE_BOTS
from domain.games.interface import Position
from domain.log.timestamps import timestamp
from tests.support.api import ok

TERMS = {"name": "Henhouse", "game": "piou-piou", "players": 2}
HOUSE = ["random", "heuristic"]


def host(world, *entrants, by=None, **terms):
    """The path of a new ladder, which the entrants have entered."""
    creator = by or world.player()
    path = "/v1/ladders/" + ok(creator.post("/v1/ladders", {**TERMS, **terms}), 201)["id"]
    for entrant in entrants:
        ok(entrant.post(f"{path}/entries"))
    return path


def rows(world, ladder):
    return {row["name"]: row for row in world.spectator.see(ladder)["standings"]}


def records(world, ladder, kind):
    return [record for record in world.spectator.events(ladder) if record["type"] == kind]


def games_of(player):
    return [f"/v1/games/{game['id']}" for game in player.see("/v1/me")["games"]]


def resign(player, game):
    ok(player.send(game, {"type": "resign"}))


def play_out(world, game, *players):
    """Play one game to its end, the players as `heuristic` would, and let it be counted."""
    while not world.spectator.see(game)["result"]:
        for player in players:
            shown = player.see(game)
            while shown["legal"]:
                move = HOUSE_BOTS["heuristic"](Position(shown, [], Random(0)))
                shown = ok(player.send(game, move))
        world.work()
    world.work()


def edit(player, ladder, **terms):
    return player.http.patch(ladder, json=terms, headers=player.headers())


def in_seconds(world, seconds):
    return timestamp(world.clock.ms() + seconds * 1000)


def wait(world, seconds):
    """Let time pass, and the workers do what has become due."""
    world.pass_time(seconds)
    world.work()


def hand_in(player, ladder, files=None, invite=None, **query):
    """Hand in files, by their names, to a hosted ladder."""
    parts = [("file", each) for each in (files or {"bot.py": b"play = None"}).items()]
    headers = player.headers(invite=invite)
    return player.http.post(f"{ladder}/submissions", files=parts, params=query, headers=headers)


def sheet(response):
    """The rows of a CSV answer."""
    assert response.is_success, response.text
    return list(csv.DictReader(response.content.decode("utf-8-sig").splitlines()))

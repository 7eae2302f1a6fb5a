"""Calling the API as its users do, in process or over a socket."""

import itertools
import json
import os
from random import Random

_numbers = itertools.count()


class Caller:
    """A player, or with no token a spectator. `http` is an httpx client."""

    def __init__(self, http, token=None, name=None):
        self.http, self.token, self.name = http, token, name

    def through(self, http):
        return Caller(http, self.token, self.name)

    def headers(self, key=None, invite=None):
        wanted = {
            "Authorization": self.token and f"Bearer {self.token}",
            "Idempotency-Key": key,
            "Roost-Invite": invite,
        }
        return {name: value for name, value in wanted.items() if value is not None}

    def get(self, path, invite=None, **query):
        return self.http.get(path, params=query or None, headers=self.headers(invite=invite))

    def post(self, path, body=None, **headers):
        return self.http.post(path, json=body, headers=self.headers(**headers))

    def delete(self, path, **query):
        return self.http.delete(path, params=query or None, headers=self.headers())

    def create(self, game="piou-piou", seats=({}, {}), **options):
        """The path of a new game."""
        made = ok(self.post("/v1/games", {"game": game, "seats": seats, "options": options}), 201)
        return f"/v1/games/{made['id']}"

    def join(self, game, **body):
        return ok(self.post(f"{game}/join", body))

    def see(self, path, **query):
        return ok(self.get(path, **query))

    def send(self, game, command, key=None):
        return self.post(f"{game}/commands", command, key=key)

    def events(self, game):
        events, after = [], 0
        while after is not None:
            page = self.see(f"{game}/events", after=after)
            events, after = events + page["events"], page["next"]
        return events

    def feed(self, path="/v1/feed", cursor=None, **query):
        """(every entry after the cursor, the cursor that follows them)."""
        entries, page = [], {"more": True, "next": cursor or ""}
        while page["more"]:
            page = self.see(path, cursor=page["next"], **query)
            entries += page["entries"]
        return entries, page["next"]


def register(http, name=None):
    name = name or f"player-{os.getpid()}-{next(_numbers)}"
    return Caller(http, ok(http.post("/v1/players", json={"name": name}), 201)["token"], name)


def seated(http, game="piou-piou", players=2, bots=(), **options):
    """(the path of a running game, its players in seat order)."""
    callers = [register(http) for _ in range(players)]
    if game == "piou-piou":
        options.setdefault("first_seat", 0)
    seats = [{"player": caller.name} for caller in callers] + [{"bot": bot} for bot in bots]
    path = callers[0].create(game, seats, **options)
    for caller in callers:
        caller.join(path)
    return path, callers


def play_on(game, players, moves=100_000, seed=0, between=lambda: None):
    """Make random moves until the game ends or so many are made. Returns the last snapshot."""
    random = Random(seed)
    shown = players[0].see(game)
    for _ in range(moves):
        if shown["result"]:
            break
        seat = shown["awaiting"][0]
        if seat < len(players):
            move = random.choice(players[seat].see(game)["legal"])
            shown = ok(players[seat].send(game, move))
        else:
            between()
            shown = players[0].see(game, after=shown["seq"], wait=5)
    return shown


def ok(response, status=200):
    assert response.status_code == status, response.text
    return response.json()


def refused(response, status, code):
    """The problem document, once its form has been checked."""
    problem = ok(response, status)
    assert response.headers["Content-Type"] == "application/problem+json"
    assert (problem["code"], problem["status"]) == (code, status), problem
    assert problem["detail"]
    return problem


def frames(lines):
    """(id, data) for each message of an event stream; None for a heartbeat."""
    seq = None
    for line in lines:
        field, _, value = line.partition(": ")
        if line.startswith(":"):
            yield None
        elif field == "id":
            seq = int(value) if value.isdecimal() else value
        elif field == "data":
            yield seq, json.loads(value)

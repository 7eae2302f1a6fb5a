"""Clients that call the service in this process, and checks of their calls and answers."""

import re
from typing import get_type_hints

import httpx

from roost.client import Client
from service.api.app import create_app

SUBJECTS = {
    "players": {"Players"},
    "games": {"Games", "Play"},
    "lobby": {"Lobby"},
    "past_games": {"History"},
    "feed": {"Feed"},
    "audits": {"Audits"},
    "analysis": {"Analysis"},
    "ladders": {"Ladders"},
    "hosted_ladders": {"Hosted ladders"},
}
"""For each test_SUBJECT.py, the OpenAPI tags of the routes that it must call."""


class InProcessTransport(httpx.BaseTransport):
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

    def routes(self):
        """The tags of each (method, path) of the API."""
        with httpx.Client(transport=self.app) as http:
            paths = http.get("http://roost.test/openapi.json").json()["paths"]
        return {
            (method.upper(), path): set(operation["tags"])
            for path, operations in paths.items()
            for method, operation in operations.items()
            if path.startswith("/v1/")
        }

    def routes_not_called(self, subject):
        called = {(request.method, _route_of(request.url.path)) for request in self.sent}
        return {route for route, tags in self.routes().items() if tags & SUBJECTS[subject]} - called


def _route_of(path):
    path = re.sub("(?<=/submissions/)[^/]+", "{submission}", path)
    path = re.sub("(?<=/tokens/)[^/]+", "{token_id}", path)
    return re.sub("[0-9a-f]{24}", "{id}", path)


def player(transport, name, **options):
    client = Client("http://roost.test", transport=transport, **options)
    client.register(name)
    return client


def started_game(ada, bob, **options):
    game = ada.create_game("piou-piou", [{}, {}], first_seat=0, **options)["id"]
    ada.join(game)
    bob.join(game)
    return game


def has_shape(answer, shape):
    return shape.__required_keys__ <= answer.keys() <= get_type_hints(shape).keys()

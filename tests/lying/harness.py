"""A server whose operator lies, holding its store and its signing key, and real clients of it."""

import json
from pathlib import Path
from typing import NamedTuple

import httpx
from click.testing import CliRunner

from domain.table.referee import Referee
from roost.cli.verify import command as verify_command
from roost.client import Client
from service.api.app import create_app
from service.storage.games import GameChange
from service.storage.redis import keys


class Verdict(NamedTuple):
    status: int
    text: str


def refusal(status, code):
    """A lie that refuses the request."""
    return lambda *_: httpx.Response(status, json={"code": code, "detail": "No."})


class Operator(httpx.BaseTransport):
    """The transport of its players' clients. It is honest until a test gives it a lie."""

    def __init__(self, world, folder):
        self.world, self.service, self.folder = world, world.service, Path(folder)
        self.signer = world.service.keyring.signer
        self._app = httpx.WSGITransport(create_app(world.service))
        self._lies = {}

    def player(self, name):
        """A real client, with a home folder of its own."""
        client = Client("http://roost.test", transport=self, home=self.folder / name)
        client.register(name)
        return client

    def device_of(self, client, home):
        """The same player's client in another run, with the home folder of that name."""
        return Client(client.url, client.token, transport=self, home=self.folder / home)

    def lie_once(self, route, lie):
        """Let `lie(body, serve)` answer the next request whose path ends with `route`.

        `serve(body)` gives the honest answer to a body. The lie returns JSON or a response.
        """
        self._lies[route] = lie

    def handle_request(self, request):
        route = next((route for route in self._lies if request.url.path.endswith(route)), None)
        if route is None:
            return self._app.handle_request(request)

        def serve(body):
            headers = {"Authorization": request.headers["Authorization"]}
            changed = httpx.Request(request.method, request.url, headers=headers, json=body)
            response = self._app.handle_request(changed)
            assert response.is_success, response.read()
            return json.loads(response.read())

        answer = self._lies.pop(route)(json.loads(request.read() or "null"), serve)
        return answer if isinstance(answer, httpx.Response) else httpx.Response(200, json=answer)

    def log(self, game):
        return self.service.store.games.load(game)

    def append(self, game, act, signed=None):
        """Log what `act` asks of the referee, with any packed statement, and check nothing."""
        log = self.log(game)
        referee = Referee(log.table, log.secrets.seed, self.world.clock.now())
        act(referee)
        change = GameChange(log, log.table, referee.events, referee.table, signed)
        assert self.service.store.games.append([change], lambda _: []) != [0]

    def bookmark(self, game):
        """Return a function that takes the game's log back to how it is now."""
        stream = keys.stream("game", game)
        dump = self.world.db.call("DUMP", stream)
        return lambda: self.world.db.call("RESTORE", stream, 0, dump, "REPLACE")

    def reseed(self, game):
        """Create a waiting game again under its id, with another seed."""
        table = self.log(game).table
        self.world.db.call("DEL", keys.stream("game", game))
        self.service.game_writer.create(game, table.game, table.created["seats"], table.options)

    def publish(self, game, name="game", *, with_evidence=True):
        """Save a finished game's replay, and its evidence beside it. Return the replay's path."""
        for route, suffix in (("replay", ""), ("evidence", ".evidence"))[: 1 + with_evidence]:
            document = self.world.spectator.see(f"/v1/games/{game}/{route}")
            (self.folder / f"{name}{suffix}.json").write_text(json.dumps(document))
        return self.folder / f"{name}.json"

    def verify(self, *arguments):
        """Run `roost verify`, trusting this server's key."""
        done = CliRunner().invoke(
            verify_command,
            [*map(str, arguments), "--public-key", self.signer.key],
            catch_exceptions=False,
        )
        return Verdict(done.exit_code, " ".join(done.output.split()))

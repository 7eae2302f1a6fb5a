"""Clients that play and listen through any trouble, and note all that they were told.

Players act through `roost.client`, so they sign each command and check each answer. Half of their
moves go by the route for batches.
"""

import itertools
import re
import tempfile
import threading
import time
import uuid
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import httpx

from roost.client import Client, Mismatch, Refused
from tests.support.api import Caller, frames, ok, register
from tests.support.processes import eventually

PATIENCE_SECONDS = 90

# (game, players who move, players who never do, house bots, options)
TABLES = [
    ("piou-piou", 2, 0, [], {"max_turns": 20}),
    ("piou-piou", 1, 0, ["heuristic", "random"], {"max_turns": 20}),
    ("cluk-cluk", 2, 0, ["random"], {}),
    ("piou-piou", 1, 1, [], {"max_turns": 20, "move_seconds": 1}),
    ("piou-piou", 1, 0, ["search"], {"max_turns": 6}),
    ("piou-piou", 2, 0, ["random"], {"max_turns": 20}),
]


class Crowd:
    """One thread plays at each kind of table, game after game, and another listens to it."""

    def __init__(self, urls, seed, keeps_keys=True, tables=TABLES):
        options = {"timeout": 15, "trust_env": False, "verify": False}
        self.nodes = [httpx.Client(base_url=url, **options) for url in urls]
        self.seed, self.keeps_keys, self.tables = seed, keeps_keys, tables
        self.host = register(self.nodes[0])
        self.games, self.ladders, self.problems = [], [], []
        self.moves = defaultdict(list)  # by game, the `moved` events that were acknowledged
        self.heard = defaultdict(list)  # by game, (id, hash) of each message of its stream
        self.fed = defaultdict(list)  # by way of reading and game, the types of the feed's entries
        self.setbacks = Counter()
        self._players = [[register(self.nodes[0]) for _ in range(2)] for _ in tables]
        self._entrant, self._entering = register(self.nodes[0]), threading.Lock()
        self.entered = []  # the ladders on which a player joins games and checks the log
        self._home = tempfile.TemporaryDirectory()
        through_any_node = httpx.MockTransport(self._forward)
        self._clients = {
            player: Client(urls[0], player.token, home=self._home.name, transport=through_any_node)
            for player in itertools.chain(*self._players, [self._entrant])
        }
        self._last_round = threading.Event()
        self._give_up = float("inf")
        self._threads = ThreadPoolExecutor(64)
        self._tasks, self._abandoned = [], set()
        self._readers, self._is_feed_whole = [], threading.Event()

    def __enter__(self):
        for number in range(len(self.tables)):
            self._tasks.append(self._threads.submit(self._play_games, number))
        self._readers = [
            self._threads.submit(self._read_feed, "pages", Caller(None), "/v1/feed"),
            self._threads.submit(self._read_feed, "own", self.feed_owner, "/v1/me/feed"),
            self._threads.submit(self._stream_feed),
        ]
        return self

    def __exit__(self, *_):
        self._last_round.set()
        self._is_feed_whole.set()
        self._give_up = 0
        self._threads.shutdown()
        for node in self.nodes:
            node.close()
        self._home.cleanup()

    def record_file(self, game_id):
        """The file of all that the game's players sent and got."""
        return next(iter(self._clients.values())).record_file(game_id)

    @property
    def entrant(self):
        return self._clients[self._entrant]

    @property
    def feed_owner(self):
        """The player whose own feed is read."""
        return self._players[0][0]

    def finish_feeds(self):
        """Let the feed's readers get to its end. Call it once nothing more happens."""
        self._is_feed_whole.set()
        for reader in self._readers:
            if failure := reader.exception():
                self.problems.append(f"a reader of the feed gave up: {failure!r}")

    def play_out(self, seconds=PATIENCE_SECONDS):
        """Begin no more games, and wait for the end of those under way."""
        self._last_round.set()
        self._give_up = time.monotonic() + seconds
        for task in self._tasks:
            if failure := task.exception():
                self.problems.append(f"a client gave up: {failure!r}")
        self._give_up = float("inf")

    @property
    def move_count(self):
        return sum(map(len, list(self.moves.values())))

    def make_moves(self, count):
        """Wait until so many more have been acknowledged."""
        target = self.move_count + count
        eventually(lambda: self.move_count >= target, PATIENCE_SECONDS)

    def open_ladder(self, games):
        terms = {"name": "Storm", "game": "piou-piou", "players": 2, "games": games}
        made = self.post(self.host, "/v1/ladders", {**terms, "bots": ["random", "heuristic"]})
        self.ladders.append(ok(made, 201)["id"])

    def enter_a_ladder(self, games):
        """Let the entrant play a new ladder against a house bot, unless it is still on one."""
        if self._entering.acquire(blocking=False):
            self._tasks.append(self._threads.submit(self._play_ladder, games))

    def get(self, path, caller=None, **query):
        caller = caller or Caller(None)
        return ok(self.insist(lambda node: caller.through(node).get(path, **query)))

    def post(self, caller, path, body, key=None):
        key = (key or uuid.uuid4().hex) if self.keeps_keys else None
        return self.insist(lambda node: caller.through(node).post(path, body, key=key))

    def insist(self, request):
        for node in self._nodes_in_turn(time.monotonic() + PATIENCE_SECONDS):
            try:
                if not _is_unavailable(response := request(node)):
                    return response
                self.setbacks["503"] += 1
            except httpx.TransportError:
                self.setbacks["no answer"] += 1
            time.sleep(0.1)
        raise TimeoutError("no node answered")

    def _forward(self, request):
        """Send a client's request until a node answers. Repeat one move in ten for good measure."""
        kept = ("authorization", "idempotency-key") if self.keeps_keys else ("authorization",)
        headers = {name: value for name, value in request.headers.items() if name in kept}
        path, content = request.url.raw_path.decode(), request.read()
        if path == "/v1/commands" and not self.keeps_keys:
            content = re.sub(rb'"key":"[\w-]{22}",', b"", content)

        def send(node):
            return node.request(request.method, path, content=content, headers=headers)

        response = self.insist(send)
        is_move = path.endswith("/commands") and response.is_success
        made = is_move and _events_in(response.json())
        if made and self.keeps_keys and Random(content).random() < 0.1:
            again = self.insist(send).json()
            if _events_in(again) != made:
                self.problems.append(f"{path}: a repeat got another answer: {again}")
        return httpx.Response(response.status_code, content=response.content)

    def _nodes_in_turn(self, until=float("inf")):
        for turn in itertools.count(uuid.uuid4().int):
            if time.monotonic() > min(until, self._give_up):
                return
            yield self.nodes[turn % len(self.nodes)]

    def _play_games(self, number):
        game, movers, idlers, bots, options = self.tables[number]
        players, random = self._players[number][: movers + idlers], Random(f"{self.seed}/{number}")
        table = {
            "game": game,
            "seats": [{"player": p.name} for p in players] + [{"bot": bot} for bot in bots],
            "options": {"bot_delay_ms": 0, **options},
        }
        while not self._last_round.is_set():
            game_id = ok(self.post(players[0], "/v1/games", table), 201)["id"]
            self.games.append(game_id)
            self._tasks.append(self._threads.submit(self._listen, game_id))
            try:
                for player in players:
                    shown = self._clients[player].join(game_id)
                while not shown["result"]:
                    shown = self._take_turn(shown, dict(enumerate(players[:movers])), random)
            except (AssertionError, Mismatch, Refused) as refusal:
                self.problems.append(f"game {game_id}: its players had to stop: {refusal}")
                self._abandoned.add(game_id)

    def _play_ladder(self, games):
        client, random = self.entrant, Random(self.seed)
        ladder = client.create_ladder("Gale", "piou-piou", 2, bots=["heuristic"], games=games)["id"]
        self.ladders.append(ladder)
        self.entered.append(ladder)
        client.enter_ladder(ladder)
        while client.ladder(ladder)["status"] == "running" and time.monotonic() < self._give_up:
            for shown in client.me()["games"]:
                if shown["legal"]:
                    self._take_turn(shown, {shown["you"]: self._entrant}, random)
            time.sleep(0.05)
        client.check_ladder(ladder)
        self._entering.release()

    def _take_turn(self, shown, players, random):
        game_id, path = shown["id"], f"/v1/games/{shown['id']}"
        awaited = [players[seat] for seat in shown["awaiting"] if seat in players]
        if not awaited:
            return self.get(path, after=shown["seq"], wait=2)
        player = random.choice(awaited)
        if not (shown := self.get(path, player))["legal"]:
            return shown
        client, move = self._clients[player], random.choice(shown["legal"])
        try:
            if random.random() < 0.5:
                answer = client.move(shown, move)
            elif isinstance(answer := client.move_many([(shown, move)]).answers[0], Refused):
                raise answer
        except Refused as refusal:
            if refusal.status != 409:
                raise
            return self.get(path)
        self.moves[game_id].append(answer["events"][0])
        time.sleep(0.02)
        return answer

    def _listen(self, game_id):
        heard = self.heard[game_id]
        for node in self._nodes_in_turn():
            resume = {"Last-Event-ID": str(heard[-1][0])} if heard else {}
            with (
                suppress(httpx.TransportError),
                node.stream("GET", f"/v1/games/{game_id}/stream", headers=resume) as stream,
            ):
                if stream.status_code == 204:
                    return
                assert stream.status_code in (200, 503), stream.read()
                for frame in frames(stream.iter_lines()):
                    if frame:
                        heard.append((frame[0], frame[1]["hash"]))
                    elif game_id in self._abandoned:
                        return
                    elif time.monotonic() > self._give_up:
                        break
            time.sleep(0.1)
        raise TimeoutError(f"the stream of {game_id} did not end")

    def _read_feed(self, way, caller, path, cursor=""):
        is_last = False
        while not is_last:
            is_last = self._is_feed_whole.is_set()
            page = self.get(path, caller, cursor=cursor, wait=0 if is_last else 1, limit=5)
            for entry in page["entries"]:
                self.fed[way, entry["game"]["id"]].append(entry["type"])
            cursor, is_last = page["next"], is_last and not page["more"]

    def _stream_feed(self):
        cursor = ""
        for node in self._nodes_in_turn():
            with (
                suppress(httpx.TransportError),
                node.stream("GET", "/v1/feed/stream", params={"cursor": cursor}) as stream,
            ):
                assert stream.status_code in (200, 503), stream.read()
                for frame in frames(stream.iter_lines()):
                    if frame:
                        cursor, entry = frame
                        self.fed["stream", entry["game"]["id"]].append(entry["type"])
                    if self._is_feed_whole.is_set():
                        break
            if self._is_feed_whole.wait(0.1):
                return self._read_feed("stream", Caller(None), "/v1/feed", cursor)
        raise TimeoutError("the feed's stream did not end")


def _is_unavailable(response):
    is_batch = response.url.path == "/v1/commands" and response.is_success
    results = response.json()["results"] if is_batch else []
    return 503 in (response.status_code, *(result["status"] for result in results))


def _events_in(answer):
    """The events that a command made, whether it was sent alone or in a batch of one."""
    if "results" in answer:
        answer = answer["results"][0].get("answer", {})
    return answer.get("events")

"""`Client`, which has one method for each route.

A method that is one request makes it here. `Seats` signs, `Batches` moves in many games at once,
`Entrant` joins and checks ladders' games, and `AnswerChecker` checks what the server answers.
"""

import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self, Unpack, cast

import httpx

from roost.client import _folders, _quick_match, _streams, shapes
from roost.client._batches import Batches, Choice, EventKeeper, Played
from roost.client._checker import AnswerChecker
from roost.client._connection import Connection
from roost.client._entrant import Entrant
from roost.client._home import Home
from roost.client._ladder_log import fetch_checkpoint
from roost.client._records import GameRecords
from roost.client._requests import (
    filter_query,
    game_path,
    ladder_path,
    player_path,
    submissions_path,
    token_path,
    without_none,
)
from roost.client._seats import Seats
from roost.client.shapes import Event, Ladder, Ruling, Snapshot
from roost.home import home_folder


class Client:
    """A player or, with no token, a spectator. Threads may share one.

    A call is tried again for `patience` seconds (`math.inf` for ever), and a connection counts as
    dead after `timeout` seconds of silence. Every receipt is appended to `receipt_file`.
    Your key and your games' evidence are kept in the folder `home`: see docs/spec/evidence.md.
    With `entrant`, a ladder's id and a name, a hosted ladder's creator acts for that entrant.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        token: str | None = None,
        *,
        receipt_file: str | os.PathLike[str] | None = None,
        home: str | os.PathLike[str] | None = None,
        patience: float = 30,
        timeout: float = 15,
        transport: httpx.BaseTransport | None = None,
        entrant: tuple[str, str] | None = None,
    ) -> None:
        self.token = token
        self.invites: dict[str, str] = {}
        """By game id: put a private game's invite here to see or join it."""
        files = Home(home_folder() if home is None else Path(home).expanduser().absolute())
        # Release 1.0 had no `home`, so a program that gives one knows that its seats sign.
        self._has_home = home is not None
        self._records = GameRecords(files, receipt_file, sends_everything=self._has_home)
        self.receipts: dict[str, shapes.Receipt] = self._records.receipts
        """By game id, the newest receipt."""
        self._connection = Connection(url, self, patience, timeout, transport, entrant)
        self._checker = AnswerChecker(self._connection, files)
        self._seats = Seats(self._connection, self._checker, self._records)
        self._entrant = Entrant(self._connection, self._checker, self._seats)
        self._batches = Batches(self._connection, self._seats, self._entrant)

    @property
    def url(self) -> str:
        return self._connection.url

    @property
    def pins_file(self) -> Path:
        """The file of the server's pinned keys, for `roost verify --public-key`."""
        return self._checker.pins.file

    def record_file(self, game_id: str) -> Path:
        """The file of what was sent and got in a game, for `roost verify --receipt`."""
        return self._checker.home.record_file(game_id)

    def close(self) -> None:
        """Close the connections. Raise a ladder's `Mismatch` if no other call has."""
        self._entrant.close()
        self._connection.close()
        self._entrant.raise_unseen_mismatch()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Players

    def register(
        self, name: str, *, bot: bool = False, code: str | None = None, key: str | None = None
    ) -> str:
        """Become a new player. Save the token that this returns: it is given only once.

        `code` is the server's registration code, if it has one. A later call with the same `key`,
        a random secret, gives the same token until that is first used.
        """
        self.token, body = None, without_none(name=name, bot=bot, code=code)
        self.token = str(self._connection.call("POST", "/v1/players", body, key=key)["token"])
        return self.token

    def renew_token(self) -> str:
        """Replace this client's token, and return it. The old one ends with the next call."""
        old, self.token = self.token, str(self._connection.call("POST", "/v1/me/token")["token"])
        self._entrant.note_renewal(old, self.token)
        return self.token

    def create_token(self, label: str, scope: Literal["full", "read"] = "full") -> shapes.NewToken:
        """Make another token, for a program or a device. Its `token` is given only once."""
        body = {"label": label, "scope": scope}
        return cast(shapes.NewToken, self._connection.call("POST", "/v1/me/tokens", body))

    def tokens(self) -> list[shapes.Token]:
        """Your tokens, oldest first, without their secrets."""
        return list(self._connection.call("GET", "/v1/me/tokens")["tokens"])

    def revoke_token(self, token_id: str) -> shapes.Token:
        """End one of your tokens, by its `id`."""
        return cast(shapes.Token, self._connection.call("DELETE", token_path(token_id)))

    def me(self) -> shapes.Player:
        """Who you are, and your unfinished games."""
        player: shapes.Player = self._connection.call("GET", "/v1/me")
        player["games"] = list(map(self._checked, player["games"]))
        return player

    def close_account(self) -> str:
        """Close your account: all your tokens end. Return the alias that replaces your name."""
        return str(self._connection.call("DELETE", "/v1/me")["alias"])

    def aliases(self) -> dict[str, str]:
        """What to show for each banned name in a signed log, by the name's SHA-256 in hex."""
        aliases: dict[str, str] = self._connection.call("GET", "/v1/aliases")["aliases"]
        return aliases

    # Tables

    def rules(self) -> dict[str, shapes.Rules]:
        """The games that are played here, by name."""
        return {game["name"]: game for game in self._connection.call("GET", "/v1/rules")["games"]}

    def create_game(
        self, game: str, seats: Sequence[Mapping[str, str]], **options: object
    ) -> Snapshot:
        """Create a game. Each seat is `{}`, `{"player": NAME}` or `{"bot": NAME}`.

        Creating a game does not seat you: call `join`.
        """
        body = {"game": game, "seats": list(map(dict, seats)), "options": options}
        return cast(Snapshot, self._connection.call("POST", "/v1/games", body))

    def join(
        self,
        game_id: str,
        *,
        seat: int | None = None,
        entropy: str | None = None,
        sign: bool | None = None,
    ) -> Snapshot:
        """Take a seat, once the server has signed its commitment. It is safe to repeat.

        The seat gets your key and random entropy, which goes into every shuffle. If you give
        `entropy`, it is logged as it is, which leaves no room for a key; with `sign=True` it is
        mixed in instead. With `sign=False` the seat has no key. Only with `sign=True` does the
        seat refuse commands that are sent unsigned, by other means than this client.
        No entropy is sent to a table twice: the second time, your own is mixed with random digits.
        """
        return self._seats.join(game_id, seat, entropy, sign)

    def leave(self, game_id: str) -> Snapshot:
        """Give your seat back, while the game is waiting."""
        return self._seats.leave(game_id)

    def cancel(self, game_id: str) -> Snapshot:
        """Cancel a waiting game that you created."""
        return cast(Snapshot, self._connection.call("DELETE", game_path(game_id)))

    def decline(self, game_id: str) -> Snapshot:
        """Say no to a seat that is reserved for you. That cancels the table."""
        return cast(Snapshot, self._connection.call("POST", game_path(game_id, "/decline")))

    def rematch(self, game_id: str) -> Snapshot:
        """Create a finished game's rematch, or get the one that exists. Then call `join`."""
        return cast(Snapshot, self._connection.call("POST", game_path(game_id, "/rematch")))

    def quick_match(
        self, game: str, *, house: str | None = None, seconds: float = math.inf
    ) -> Snapshot | None:
        """Sit down with whoever else wants this game, and return the snapshot once it has started.

        If nobody comes within `seconds`, play the house bot `house`; without one, return None.
        """
        started = _quick_match.find_game(self._connection, self.join, game, house, seconds)
        return started and self._seats.note_snapshot(started)

    def cancel_quick_match(self, game: str) -> Snapshot | None:
        """Stop waiting for a quick match. If its game has started already, return that."""
        return _quick_match.cancel(self._connection, game)

    def open_tables(self) -> list[shapes.GameSummary]:
        """The public tables with an open seat at which someone is waiting, newest first."""
        return list(self._connection.call("GET", "/v1/open-tables")["games"])

    # Playing and watching

    def turns(self, *, join: bool = True) -> Iterator[Snapshot]:
        """Yield a snapshot whenever one of your games awaits you or ends. It never stops.

        A turn comes again if the server has lost your move, in a fail-over or a restore.
        A ladder's games are joined for you. With `join=False` they are yielded instead, with
        `join_by`, so that another thread can give them to `join_ladder_game`.
        """
        found = _streams.turns(self._connection, self._seats.answered)
        yield from self._entrant.join_or_check_turns(map(self._seats.note_snapshot, found), join)

    def move(self, snapshot: Mapping[str, Any], move: Mapping[str, Any]) -> Snapshot:
        """Play a move chosen from `snapshot`. It is refused as stale if that step has passed."""
        return self._seats.move(snapshot, move)

    def move_many(
        self,
        moves: Iterable[Choice] = (),
        *,
        wait: float = 0,
        join: bool = True,
        events: EventKeeper | None = None,
    ) -> Played:
        """Play each `(snapshot, move)` as `move` does, in one request, and get your next turns.

        A refusal is returned, not raised, and does not affect the other moves. Each turn is given
        once, and again if its move is refused or lost. If there is no turn, the server waits up to
        `wait` seconds for one. `join` is as for `turns`. `events` is given those that lead to each
        turn, which saves a request for each; it needs a server later than release 1.1.
        """
        self._batches.event_keeper = events
        self._records.mark_all_complete()
        return self._batches.play(list(moves), wait, join)

    def hint(self, game_id: str) -> shapes.Hint:
        """The evaluator's best move for you now, and why. Only in a game against house bots."""
        return cast(shapes.Hint, self._connection.call("GET", game_path(game_id, "/hint")))

    def resign(self, game_id: str) -> Snapshot:
        """Leave a running game. It need not be your turn."""
        return self._seats.resign(game_id)

    def game(self, game_id: str, *, at: int | None = None) -> Snapshot:
        """The game as you may see it: now, or just after the event of seq `at`."""
        snapshot = self._connection.game(game_id, at=at)
        return self._checked(snapshot) if at is None else snapshot

    def wait(self, game_id: str, after: int, *, seconds: float = 30) -> Snapshot:
        """Wait up to `seconds` for an event newer than `after`, and return the snapshot."""
        snapshot = self._connection.game(game_id, after=after, wait=seconds, held_for=seconds)
        return self._checked(snapshot)

    def _checked(self, snapshot: Snapshot) -> Snapshot:
        return self._entrant.join_or_check(self._seats.note_snapshot(snapshot))

    def events(self, game_id: str, *, after: int = 0) -> list[Event]:
        """The log so far, as you may see it."""
        path = game_path(game_id, "/events")
        return list(self._connection.pages(path, "events", "after", after=after, limit=1000))

    def follow(self, game_id: str, *, after: int = 0) -> Iterator[Event]:
        """Yield each event once and in order, as it happens, until the game ends.

        If the server's log goes back, in a fail-over or a restore, the events begin again at seq 1.
        """
        return _streams.events(self._connection, game_path(game_id, "/stream"), after)

    def follow_hosted(self) -> Iterator[Snapshot]:
        """Yield a snapshot of each unfinished table that you created, and again when it changes.

        It never stops, and takes in your new tables. Quick changes may come as one snapshot.
        """
        yield from _streams.hosted_tables(
            self._connection, self._connection.call("GET", "/v1/me")["name"]
        )

    def hands(self, game_id: str, *, at: int | None = None) -> list[dict[str, Any]]:
        """Each seat's own view, in a finished game or at a table of house bots alone."""
        return list(self._connection.call("GET", game_path(game_id, "/hands"), at=at)["views"])

    def analysis(self, game_id: str) -> shapes.Analysis:
        """An estimate of the luck and the mistakes in a finished game. The call waits for it."""
        path = game_path(game_id, "/analysis")
        return cast(shapes.Analysis, self._connection.call("GET", path, held_for=3))

    # The feed. With `mine`, it has your own games, private ones too, and your disputes' rulings.

    def feed(
        self, cursor: str | None = None, *, mine: bool = False, wait: float = 0, limit: int = 200
    ) -> shapes.FeedPage:
        """What has happened to games since `cursor`, which may be "now", or None for all.

        If nothing has, wait up to `wait` seconds. Keep the page's `next` for your next call.
        """
        path, query = "/v1/me/feed" if mine else "/v1/feed", {"cursor": cursor, "limit": limit}
        page = self._connection.call("GET", path, wait=wait or None, held_for=wait, **query)
        return cast(shapes.FeedPage, page)

    def follow_feed(
        self, cursor: str | None = None, *, mine: bool = False
    ) -> Iterator[shapes.FeedEntry]:
        """Yield each entry after `cursor` once, as it happens. It never stops."""
        path = "/v1/me/feed/stream" if mine else "/v1/feed/stream"
        return _streams.feed_entries(self._connection, path, cursor)

    # Finding games

    def games(self, **filters: Unpack[shapes.Filters]) -> Iterator[shapes.GameSummary]:
        """Games that are not private, newest first."""
        return self._connection.pages(
            "/v1/games", "games", "cursor", limit=200, **filter_query(filters)
        )

    def my_games(self, **filters: Unpack[shapes.Filters]) -> Iterator[shapes.GameSummary]:
        """The games in which you have a seat, private ones too, newest first."""
        return self._connection.pages(
            "/v1/me/games", "games", "cursor", limit=200, **filter_query(filters)
        )

    def replays(
        self, *, evidence: bool = False, **filters: Unpack[shapes.Filters]
    ) -> Iterator[dict[str, Any]]:
        """The replays of the public, finished games that match, newest first.

        With `evidence`, a game's evidence file comes before its replay, if it has one. A broken
        download is resumed. A game that the server cannot read has only `id` and `error`.
        """
        query = filter_query(filters) | {"evidence": evidence}
        files = {}  # by format: after a break, the evidence may come again
        for document in self._connection.lines("/v1/replays", lambda: query):
            files[document.get("format")] = document
            if document.get("format") != "roost-evidence":
                query["cursor"] = document["id"]
                yield from files.values()
                files.clear()

    def my_disputes(self) -> Iterator[shapes.DisputeSummary]:
        """The disputes that you have filed, with their rulings."""
        return self._connection.pages("/v1/me/disputes", "disputes", "cursor", limit=200)

    def profile(self, name: str) -> shapes.Profile:
        """A player's record in public games, and their ladders."""
        return cast(shapes.Profile, self._connection.call("GET", player_path(name)))

    # Audits

    def replay(self, game_id: str) -> dict[str, Any]:
        """A finished game's whole log. Saved as JSON, it is what `roost verify` reads."""
        return cast(dict[str, Any], self._connection.call("GET", game_path(game_id, "/replay")))

    def evidence(self, game_id: str) -> dict[str, Any]:
        """A finished game's signatures. Save them beside replay NAME.json as NAME.evidence.json."""
        return cast(dict[str, Any], self._connection.call("GET", game_path(game_id, "/evidence")))

    def verify(self, replay: Mapping[str, Any]) -> shapes.Report:
        """Ask the server to audit a replay. To audit without trusting it, run `roost verify`."""
        return cast(
            shapes.Report, self._connection.call("POST", "/v1/replays/verify", dict(replay))
        )

    def public_keys(self) -> list[shapes.PublicKey]:
        """The keys that sign receipts and replays."""
        return list(self._connection.call("GET", "/v1/keys")["keys"])

    def dispute(self, game_id: str, reason: str, *, seq: int | None = None) -> shapes.Dispute:
        """Dispute an event (the newest, unless given) of a game in which you have a seat."""
        body = without_none(reason=reason, seq=seq)
        return cast(
            shapes.Dispute, self._connection.call("POST", game_path(game_id, "/disputes"), body)
        )

    def disputes(self, game_id: str) -> list[shapes.Dispute]:
        """The disputes that were filed about a game."""
        return list(self._connection.call("GET", game_path(game_id, "/disputes"))["disputes"])

    # Ladders

    def create_ladder(self, name: str, game: str, players: int, **terms: object) -> Ladder:
        """Create a ladder with `players` seats in each game.

        docs/reference/ladders.md lists the `terms`.
        """
        body = {"name": name, "game": game, "players": players, **terms}
        return cast(Ladder, self._connection.call("POST", "/v1/ladders", body))

    def edit_ladder(self, ladder_id: str, **terms: object) -> Ladder:
        """Change the terms of a ladder that you created, such as `allowed` or `paused`."""
        return cast(Ladder, self._connection.call("PATCH", ladder_path(ladder_id), terms))

    def stop_ladder(self, ladder_id: str) -> Ladder:
        """Stop a ladder that you created."""
        return cast(Ladder, self._connection.call("DELETE", ladder_path(ladder_id)))

    def remove_entrant(self, ladder_id: str, name: str) -> None:
        """Remove an entrant permanently from a ladder that you created."""
        self._connection.call("DELETE", ladder_path(ladder_id, "/entries"), name=name)

    def ladders(self) -> Iterator[shapes.LadderSummary]:
        """All public ladders, newest first."""
        return self._connection.pages("/v1/ladders", "ladders", "cursor", limit=200)

    def my_ladders(self) -> Iterator[shapes.LadderSummary]:
        """The ladders that you created, private ones too, newest first."""
        return self._connection.pages("/v1/me/ladders", "ladders", "cursor", limit=200)

    def ladder(self, ladder_id: str, *, as_of: str | None = None, brief: bool = False) -> Ladder:
        """A ladder with its standings, now or `as_of` a time in ISO 8601.

        With `brief`, its `head_to_head` and its `history` are empty.
        """
        path = ladder_path(ladder_id)
        return cast(Ladder, self._connection.call("GET", path, as_of=as_of, brief=brief or None))

    def ladder_events(self, ladder_id: str, *, after: int = 0) -> list[dict[str, Any]]:
        """The ladder's log, from which its standings are computed."""
        path = ladder_path(ladder_id, "/events")
        return list(self._connection.pages(path, "events", "after", after=after, limit=1000))

    def ladder_evidence(self, ladder_id: str, *, after: int = 0) -> list[dict[str, Any]]:
        """The signed entries and the proofs of entropy that go beside the ladder's log."""
        path = ladder_path(ladder_id, "/evidence")
        return list(self._connection.pages(path, "evidence", "after", after=after, limit=1000))

    def standings_csv(self, ladder_id: str, *, as_of: str | None = None) -> bytes:
        """A ladder's standings as a CSV file. Its creator's has the student ids."""
        path = ladder_path(ladder_id, "/standings.csv")
        return self._connection.send("GET", path, as_of=as_of).content

    def games_csv(self, ladder_id: str, *, as_of: str | None = None) -> bytes:
        """A ladder's games as a CSV file, with a row for each seat."""
        path = ladder_path(ladder_id, "/games.csv")
        return self._connection.send("GET", path, as_of=as_of, held_for=60).content

    def read_class_list(
        self, text: str, *, name_column: str | None = None, id_column: str | None = None
    ) -> shapes.ClassList:
        """Find the `names` and `student_ids` in a list or a CSV file, for `create_ladder`."""
        body = without_none(text=text, name_column=name_column, id_column=id_column)
        return cast(shapes.ClassList, self._connection.call("POST", "/v1/class-lists", body))

    def invitations_csv(self, ladder_id: str) -> bytes:
        """The personal invitations to a ladder that you created, as a CSV file."""
        return self._connection.send("GET", ladder_path(ladder_id, "/invitations.csv")).content

    def ladder_disputes(self, ladder_id: str) -> Iterator[shapes.Dispute]:
        """The disputes over the games of a ladder that you created, newest game first."""
        return self._connection.pages(ladder_path(ladder_id, "/disputes"), "disputes", "cursor")

    def rule_on_dispute(
        self, ladder_id: str, dispute_id: str, status: Literal["upheld", "rejected"], ruling: str
    ) -> Ruling:
        """Close a dispute on a ladder that you created. Upholding it voids the game."""
        body = {"dispute": dispute_id, "status": status, "ruling": ruling}
        return cast(Ruling, self._connection.call("POST", ladder_path(ladder_id, "/rulings"), body))

    def rulings(self, ladder_id: str) -> list[Ruling]:
        """The rulings on a ladder's disputes, oldest first."""
        answer = self._connection.call("GET", ladder_path(ladder_id, "/rulings"))
        return cast(list[Ruling], answer["rulings"])

    # Hosted ladders. `code` is the entry code or your invitation, until you have handed in once.

    def submit(
        self,
        ladder_id: str,
        path: str | os.PathLike[str],
        *,
        code: str | None = None,
        name: str | None = None,
    ) -> shapes.Submission:
        """Hand in a file, a folder or a zip. With `name`, the host hands it in for that entrant."""
        file, route = ("bot.zip", _folders.packed(Path(path))), submissions_path(ladder_id)
        answer = self._connection.send("POST", route, file=file, code=code, name=name, held_for=60)
        return cast(shapes.Submission, answer.json())

    def submissions(self, ladder_id: str, *, code: str | None = None) -> shapes.Submissions:
        """Your submissions, or as the host everyone's, and whether the runner is there."""
        answer = self._connection.call("GET", submissions_path(ladder_id), code=code)
        return cast(shapes.Submissions, answer)

    def submission(
        self, ladder_id: str, submission_id: str, *, code: str | None = None
    ) -> shapes.Submission:
        """A submission, with its `errors`."""
        path = submissions_path(ladder_id, submission_id)
        return cast(shapes.Submission, self._connection.call("GET", path, code=code))

    def submission_zip(
        self, ladder_id: str, submission_id: str, *, code: str | None = None
    ) -> bytes:
        """A submission's files. Their SHA-256 is its `digest`."""
        path = f"{submissions_path(ladder_id, submission_id)}/zip"
        return self._connection.send("GET", path, code=code).content

    def report_on_submission(self, ladder_id: str, submission_id: str, **report: object) -> None:
        """As the host, record a submission's `trial` or its `errors`."""
        self._connection.call("PATCH", submissions_path(ladder_id, submission_id), report)

    def call_in_as_runner(
        self, ladder_id: str, runner: str, *, stopping: bool = False
    ) -> shapes.RunnerNews:
        """As the host, say that the runner of this name is playing the ladder's bots."""
        path, body = ladder_path(ladder_id, "/runner"), {"runner": runner, "stopping": stopping}
        return cast(shapes.RunnerNews, self._connection.call("POST", path, body))

    # A ladder's entrant

    def enter_ladder(
        self,
        ladder_id: str,
        *,
        version: str | None = None,
        code: str | None = None,
        joins: bool | None = None,
    ) -> None:
        """Enter a ladder, with your signature on its terms. Its games then appear in `turns`.

        Each `version` has its own row in the standings. `code` is the ladder's entry code.
        `turns`, `move_many`, `me`, `game` and `wait` join each game with your entropy, and check
        the ladder's log. With `joins=False` the ladder seats you, and you trust it for the deals.
        A program that plays by other means has its games joined by a thread while it runs, and is
        seated by the ladder after that, unless it gave `joins`, `version`, `code` or a `home`.
        """
        # Release 1.0 had none of these, so a program that gives one knows that it must join.
        may_be_seated = (joins, version, code) == (None, None, None) and not self._has_home
        self._entrant.enter(ladder_id, version, code, joins is None or joins, may_be_seated)

    def leave_ladder(self, ladder_id: str) -> None:
        """Leave a ladder. Your rating stays, and your unfinished games still count."""
        self._entrant.entries.withdraw(ladder_id)

    def player_key(self) -> str:
        """Your public key on this device, in hex. A ladder's verdict shows how it begins."""
        return self._entrant.entries.key().key

    def join_ladder_game(self, snapshot: Snapshot) -> Snapshot:
        """Join the game of a snapshot that has `join_by`. If it is too late, warn and return it."""
        return self._entrant.join(snapshot)

    def report_fault(self, snapshot: shapes.Snapshot) -> None:
        """Tell a game's ladder that your bot failed on this snapshot. Do so before you move."""
        path = game_path(snapshot["id"], "/faults")
        self._connection.call("POST", path, {"step": snapshot["step"]})

    def check_ladder(self, ladder_id: str) -> None:
        """Check now that a ladder's log extends the last that you saw, and has your games."""
        self._entrant.check(ladder_id)

    def ladder_file(self, ladder_id: str) -> Path:
        """The file of a ladder's checkpoints and your games, for `roost verify --checkpoint`."""
        return self._checker.home.ladder_file(ladder_id)

    def checkpoint(self, ladder_id: str) -> str:
        """A ladder's checkpoint, unchecked. `check_ladder` checks it, and keeps it."""
        return fetch_checkpoint(self._connection, ladder_id)

    def checkpoint_keys(self, ladder_id: str) -> list[str]:
        """The server's keys, as other tools for signed notes need them for this ladder."""
        return self._connection.send("GET", ladder_path(ladder_id, "/checkpoint/keys")).text.split()

"""A model of quick match: who waits, who has a table, and who has let a partner down."""

from domain.log.timestamps import to_millis
from tests.everything.limits import LIMITS

_PRESENT = 10
_TO_JOIN = 20
_KEPT_APART = 300
_SAME_TABLE = 23 * 3600


class MatchQueue:
    """Sends quick match's requests, and checks each answer against all the earlier ones."""

    def __init__(self, run):
        self._run = run
        self._asked = {}  # (game, name): when they were last told to wait
        self._maybe_gone = set()  # those of them whose later request was refused
        self._tables = {}  # (game, name): their newest table
        self._made = []
        self._let_down = {}  # (game, both names): when their time to join ran out

    def forget(self, name):
        self._asked = {key: at for key, at in self._asked.items() if key[1] != name}

    def ask(self, name, kind, house=None):
        """Ask for a table, and return the game if there is one."""
        run, body = self._run, {"game": kind, **({"house": house} if house else {})}
        known, earlier = set(run.model.games), self._tables.get((kind, name))
        overdue = self._overdue(kind)
        answer = run.act(name, "POST /v1/quick-match", body=body)
        self._note_no_shows(kind, overdue)
        if not answer.ok:
            self._maybe_gone.add((kind, name))
            return None
        game = answer.json["table"] and run.model.games[answer.json["table"]["id"]]
        if earlier and not earlier.table.result and self._age(earlier) < _SAME_TABLE:
            run.expect(game is earlier, "quick match forgets a table that has not ended")
        if game is None:
            self._check_nobody_else_waits(name, kind)
            self._asked[kind, name] = run.time.now()
            self._maybe_gone.discard((kind, name))
            return None
        run.expect(not game.table.result, "quick match gives a table that has ended")
        if set(game.names("reserved")) - {name}:
            is_in_time = self._age(game) < _TO_JOIN + 0.1
            run.expect(is_in_time, "quick match waits too long for a partner to join")
        if game.id not in known:
            self._check_pairing(name, kind, house, game)
        else:
            run.expect(game is earlier, "quick match gives an old table")
        return game

    def withdraw(self, name, kind, request):
        run, known = self._run, set(self._run.model.games)
        answer = run.insist(name, request)
        if not answer.ok:
            return
        self._asked.pop((kind, name), None)
        run.expect(known == set(run.model.games), "withdrawing from quick match makes a table")
        if (game := self._tables.get((kind, name))) and self._age(game) < _SAME_TABLE:
            run.expect(game.table.status != "waiting", "withdrawing leaves a table waiting")
            wanted = None if game.table.result else game.id
            found = answer.json["table"] and answer.json["table"]["id"]
            run.expect(found == wanted, "withdrawing gives the wrong table", found)

    def _check_pairing(self, name, kind, house, game):
        run, now = self._run, self._run.time.now()
        names = game.names("player", "reserved")
        run.findings.reached["a quick match"] += 1
        is_wanted = game.names("bot") in ([], [house])
        run.expect(is_wanted, "quick match gives a house bot that was not asked for")
        for partner in set(names) - {name}:
            if run.expect(partner not in run.model.banned, "quick match pairs a banned player"):
                is_present = now - self._asked.get((kind, partner), 0) < _PRESENT + 0.1
                run.expect(is_present, "quick match pairs a player who is not waiting", partner)
            since = now - self._let_down.get((kind, frozenset(names)), 0)
            run.expect(since >= _KEPT_APART, "quick match pairs again with one who did not join")
        self._made.append(game)
        for each in names:
            self._tables[kind, each] = game
            self._asked.pop((kind, each), None)

    def _check_nobody_else_waits(self, name, kind):
        run, model = self._run, self._run.model
        for (other_kind, other), at in self._asked.items():
            could_play = (
                other_kind == kind
                and other != name
                and run.time.now() - at < _PRESENT - 0.1
                and (kind, other) not in self._maybe_gone
                and not self._may_be_apart(kind, name, at)
                and not self._may_be_apart(kind, other, at)
                and model.count_unfinished(other, created=False) < LIMITS["open_games"]
            )
            run.expect(not could_play, "quick match leaves two players waiting", other)

    def _may_be_apart(self, kind, name, at):
        """Say whether a player had a partner to be kept from. If that one waited, they did not."""
        return any(
            game.table.game.name == kind
            and name in game.names("player", "reserved")
            and game.names("reserved")
            and (ended := to_millis(game.table.at)) - to_millis(game.table.created_at) >= 10_000
            and at - ended / 1000 < _KEPT_APART + 0.1
            for game in self._made
        )

    def _overdue(self, kind):
        """Return the tables that still wait though the time to join has run out."""
        return [
            game
            for (each, _), game in self._tables.items()
            if each == kind and game.table.status == "waiting" and self._age(game) >= _TO_JOIN
        ]

    def _note_no_shows(self, kind, overdue):
        for game in overdue:
            if game.table.result:
                names = frozenset(game.names("player", "reserved"))
                self._let_down[kind, names] = self._run.time.now() - self._age(game) + _TO_JOIN
                self._run.findings.reached["a partner who did not join"] += 1

    def _age(self, game):
        return self._run.time.now() - to_millis(game.table.created_at) / 1000

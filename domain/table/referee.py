"""Check each request against the rules, and turn it into events or refuse it.

The server, the arena and the auditor all use the referee, so they cannot disagree.
"""

from domain.errors import RuleViolation, invalid
from domain.games.interface import Move
from domain.games.playing import play_on
from domain.log.chain import Event, Fact, to_event
from domain.log.events import Mover
from domain.log.randomness import CommittedRandomness
from domain.log.timestamps import Timestamp, add_millis, to_millis
from domain.table.results import desertion, result
from domain.table.state import Table, begin, evolve
from domain.text import join_words

TIMEOUTS_TO_LEAVE = 3
EXPIRY_MS = 30 * 24 * 3600 * 1000
MAX_LOBBY_EVENTS = 1000
"""The limit on events before the start. Without it, joining and leaving could fill the store."""


class Referee:
    """Applies requests to a table. `events` collects the new events; `table` is the new state.

    A request that is not allowed raises `RuleViolation`.
    """

    def __init__(self, table: Table, seed: bytes, now: Timestamp) -> None:
        self.table = table
        self.events: list[Event] = []
        self._seed = seed
        self._now = max(now, table.at)

    @classmethod
    def for_new_game(cls, created: Event, seed: bytes) -> "Referee":
        """The referee of a new game, which starts at once if every seat is a house bot's."""
        referee = cls(begin(created), seed, created["at"])
        referee.events.append(created)
        referee._start_if_full()
        return referee

    def set_clock(self, now: Timestamp) -> None:
        """Set the time of the next request. An earlier time is ignored."""
        self._now = max(now, self._now)

    def join(self, name: str, seat: int | None = None, entropy: str | None = None) -> None:
        """Seat a player, and start the game if it is full. Joining twice changes nothing."""
        if seat is not None and not 0 <= seat < len(self.table.seats):
            raise invalid("seat", f"this table's seats are 0 to {len(self.table.seats) - 1}")
        if self.table.seat_of(name) is not None:
            return
        self._require_unfinished()
        seat = self._seat_for(name, seat)
        if self.table.seq >= MAX_LOBBY_EVENTS:
            raise RuleViolation(
                "forbidden", "this table has changed seats too often; create a new game"
            )
        self._record({"type": "joined", "seat": seat, "name": name, "entropy": entropy})
        self._start_if_full()

    def unseat(self, seat: int) -> None:
        """Free a player's seat before the start."""
        self._require_waiting("a seat cannot be given back; resign to leave it")
        self._record({"type": "unseated", "seat": seat})

    def cancel(self) -> None:
        """End a game that has not started."""
        self._require_waiting("it cannot be cancelled; its players may resign")
        self._finish("cancelled")

    def check_guards(self, step: int | None, expected_seq: int | None) -> None:
        """Refuse a command as stale if its sender chose it for an earlier step or seq."""
        self._require_running()
        table = self.table
        for name, sent, now in (("step", step, table.wait.step), ("seq", expected_seq, table.seq)):
            if sent is not None and sent != now:
                detail = f"the game is at {name} {now}, not {sent}; read it again, then choose"
                raise RuleViolation("stale", detail)

    def require_awaited(self, seat: int) -> None:
        """Refuse a seat that may not move now."""
        self._require_running()
        table = self.table
        if seat not in table.wait.seats:
            if table.seats[seat].left_at is not None:
                raise RuleViolation(
                    "not_your_turn", "you have left this game; you can only watch it"
                )
            awaited = join_words(f"seat {other}" for other in table.wait.seats)
            raise RuleViolation(
                "not_your_turn", f"the game awaits {awaited}; wait until it awaits you"
            )

    def move(self, seat: int, move: Move) -> None:
        """Play a player's or a house bot's move. A late move counts if no timeout came first."""
        self.require_awaited(seat)
        table, game = self.table, self.table.game
        if game.without_optional_fields(move) not in game.legal_moves(table.state, seat):
            raise RuleViolation("illegal_move", game.explain_illegal(table.state, seat, move))
        self._record_move(seat, "bot" if table.seats[seat].kind == "bot" else "player", move)
        self._carry_on()

    def resign(self, seat: int) -> None:
        """Let a seat leave a running game. From then on, its default moves are played for it."""
        self._require_running()
        if self.table.seats[seat].left_at is not None:
            raise RuleViolation(
                "illegal_move", "you have already left this game; you can only watch it"
            )
        self._leave([seat], "resigned")
        self._carry_on()

    def time_out(self) -> None:
        """Play the default move for each player who is still awaited at the deadline."""
        self._require_running()
        deadline = self.table.deadline
        if deadline is None or self._now < deadline:
            raise RuleViolation("illegal_move", f"the deadline is {deadline or 'not set'}")
        late = self.table.awaited("player")
        for seat in late:
            self._record_default_move(seat, "timeout")
        self._deal()
        gone = [seat for seat in late if self.table.seats[seat].timeouts >= TIMEOUTS_TO_LEAVE]
        if gone and not self.table.result:
            self._leave(gone, "timeouts")
        self._carry_on()

    def excuse_outage(self, since: Timestamp, until: Timestamp) -> None:
        """Extend the deadline by the time lost to an outage. No moment is counted twice."""
        deadline, since = self.table.deadline, max(since, self.table.wait.extended_until)
        if deadline and since <= deadline and since < until <= self._now:
            deadline = add_millis(deadline, to_millis(until) - to_millis(since))
            self._record({"type": "extended", "since": since, "until": until, "deadline": deadline})

    def expire(self) -> None:
        """End a game that has had no event for `EXPIRY_MS`."""
        self._require_unfinished()
        if self._now < expiry(self.table):
            raise RuleViolation(
                "illegal_move", f"the game does not expire until {expiry(self.table)}"
            )
        self._finish("expired")

    def _seat_for(self, name: str, asked: int | None) -> int:
        seats, own = self.table.seats, self.table.seat_of(name, "reserved")
        if own is not None and asked not in (None, own):
            raise RuleViolation("seat_taken", f"seat {own} is reserved for you; join that one")
        free = [own] if own is not None else [n for n, s in enumerate(seats) if s.kind == "open"]
        if not free:
            raise RuleViolation("seat_taken", "every seat is taken or reserved; join another game")
        if asked is not None and asked not in free:
            held = "reserved" if seats[asked].kind == "reserved" else "taken"
            raise RuleViolation(
                "seat_taken", f"seat {asked} is {held}; take seat {join_words(free, 'or')}"
            )
        return free[0] if asked is None else asked

    def _start_if_full(self) -> None:
        if all(seat.kind in ("player", "bot") for seat in self.table.seats):
            self._record({"type": "started"})
            self._carry_on()

    def _carry_on(self) -> None:
        """Go on until someone must move: deal, begin waits, and move for seats that have left."""
        self._deal()
        while not self.table.result:
            if not self.table.wait.seats:
                self._begin_wait()
            seats = self.table.seats
            absent = [seat for seat in self.table.wait.seats if seats[seat].left_at is not None]
            if not absent:
                return
            self._record_default_move(absent[0], "absence")
            self._deal()

    def _deal(self) -> None:
        """Record the game's facts until it needs a move, and finish it if it is over."""
        game = self.table.game
        if self.table.result or game.awaited(self.table.state):
            return
        randomness = CommittedRandomness(self._seed, [seat.entropy for seat in self.table.seats])
        play_on(game, self.table.state, randomness, [], evolve=self._record_dealt)
        if reason := game.ending(self.table.state):
            self._finish(reason)

    def _begin_wait(self) -> None:
        table = self.table
        seats, seconds = table.game.awaited(table.state), table.options["move_seconds"]
        clocked = seconds and any(table.seats[seat].kind == "player" for seat in seats)
        self._record(
            {
                "type": "awaited",
                "step": table.wait.step + 1,
                "turn": table.game.turn(table.state),
                "seats": list(seats),
                "deadline": add_millis(self._now, seconds * 1000) if clocked else None,
            }
        )

    def _leave(self, seats: list[int], reason: str) -> None:
        self._record({"type": "left", "seats": seats, "reason": reason})
        if ending := desertion(self.table):
            self._finish(ending)

    def _finish(self, reason: str) -> None:
        self._record({"type": "finished", **result(self.table, reason), "seed": self._seed.hex()})

    def _record_default_move(self, seat: int, by: Mover) -> None:
        self._record_move(seat, by, self.table.game.default_move(self.table.state, seat))

    def _record_move(self, seat: int, by: Mover, move: Move) -> None:
        whole = self.table.game.with_optional_fields(move)
        self._record({"type": "moved", "seat": seat, "by": by, "move": whole})

    def _record_dealt(self, _: object, fact: Fact) -> object:
        """Record one of the game's own facts, and return the game's state after it."""
        self._record(fact)
        return self.table.state

    def _record(self, fact: Fact) -> None:
        event = to_event(fact, self._seed, self.table.hash, self.table.seq + 1, self._now)
        self.events.append(event)
        self.table = evolve(self.table, event)

    def _require_unfinished(self) -> None:
        if self.table.result:
            reason = self.table.result["reason"]
            raise RuleViolation(
                "not_running", f"the game is over ({reason}); create or join another"
            )

    def _require_running(self) -> None:
        self._require_unfinished()
        if self.table.state is None:
            raise RuleViolation(
                "not_running", "the game has not started; it waits for its last seat"
            )

    def _require_waiting(self, otherwise: str) -> None:
        self._require_unfinished()
        if self.table.state is not None:
            raise RuleViolation("illegal_move", f"the game has started, so {otherwise}")


def expiry(table: Table) -> Timestamp:
    """When a game expires if no event comes first."""
    return add_millis(table.at, EXPIRY_MS)

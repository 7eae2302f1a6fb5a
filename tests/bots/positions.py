"""Tables in the middle of random games, and the positions that their seats get."""

from random import Random

from domain.games.interface import Position
from domain.games.registry import GAMES
from domain.log.timestamps import timestamp
from domain.table.creation import created_event
from domain.table.referee import Referee
from domain.table.views import redact_event, snapshot

NOW = timestamp(0)

TABLES = [
    *(("piou-piou", seats, None) for seats in GAMES["piou-piou"].seats),
    *(("cluk-cluk", n, how) for n in GAMES["cluk-cluk"].seats for how in ("race", "ordered")),
]


def opened(name, seats, scramble=None, seed=0):
    secret = Random(seed).randbytes(32)
    options = {"scramble": scramble} if scramble else {"first_seat": 0, "max_turns": 120}
    places = [{"kind": "bot", "name": "random"}] * seats
    return Referee.for_new_game(
        created_event("g", GAMES[name], places, options, secret, NOW), secret
    )


def position(referee, seat, seed=0):
    events = [redact_event(referee.table.game, event, seat) for event in referee.events]
    return Position(snapshot(referee.table, seat, NOW), events, Random(seed))


def moments(name, seats, scramble, seed=0):
    """(referee, an awaited seat) before each move. Of three seats or more, one resigns midway."""
    referee, random = opened(name, seats, scramble, seed), Random(seed)
    game = referee.table.game
    while not referee.table.result:
        table = referee.table
        seat = random.choice(table.wait.seats)
        yield referee, seat
        if seats > 2 and game.turn(table.state) >= 7 and not any(s.left_at for s in table.seats):
            referee.resign(seat)
        else:
            referee.move(seat, random.choice(game.legal_moves(table.state, seat)))


def staged(name, seats, scramble, change):
    """Seat 0's position at the start of a game, once `change` has set the scene."""
    referee = opened(name, seats, scramble)
    referee.table = referee.table._replace(state=change(referee.table.state))
    return position(referee, 0)

"""Long logs, written straight through the referee."""

from domain.table.referee import Referee
from service.games.planner import plan
from service.storage.games import GameChange


def stall(service, game_id, turns):
    """Play so many turns of Piou Piou in which everyone only discards."""
    log = service.store.games.load(game_id)
    for done in range(0, turns, 500):
        before = log.table
        referee = Referee(before, log.secrets.seed, service.store.clock.now())
        for _ in range(min(500, turns - done)):
            [seat] = referee.table.wait.seats
            referee.move(seat, before.game.default_move(referee.table.state, seat))
        change = GameChange(log, before, referee.events, referee.table)
        assert service.store.games.append([change], plan) != [0]

"""Who meets whom next, and in which seats."""

from collections import Counter
from random import Random

from service.ladders.ladder import Entrant, Ladder


def next_table(ladder: Ladder, random: Random) -> list[str] | None:
    """The entrants of one more game, in seat order; None if no further game may start now."""
    terms = ladder.terms
    if ladder.status != "running" or len(ladder.results) + len(ladder.playing) >= terms["games"]:
        return None
    entered = [entrant for entrant in ladder.entrants.values() if entrant.status == "entered"]
    busy = Counter(name for game in ladder.playing.values() for name in game.seats)
    free = [entrant for entrant in entered if busy[entrant.name] < terms["concurrency"]]
    if len(free) < terms["players"]:
        return None
    random.shuffle(free)  # every tie below falls by lot
    players = [entrant for entrant in free if entrant.kind == "player"]
    # House bots alone would use up the ladder's games in seconds, so they keep a player's pace.
    paced = terms["wait_for_player"] or any(entrant.kind == "player" for entrant in entered)
    bots = [entrant for entrant in free if entrant.kind == "bot"]
    house_is_owed = ladder.house_games * 2 < ladder.player_games
    if len(bots) >= terms["players"] and (house_is_owed or not paced):
        table = _gather(bots, bots, terms["players"])
    elif players:
        table = _gather(players, free, terms["players"])
    else:
        return None
    return _seated(table, random)


def _gather(hosts: list[Entrant], guests: list[Entrant], size: int) -> list[Entrant]:
    """The host with the fewest games, and those whom the table has met least."""
    table = [min(hosts, key=lambda entrant: entrant.seats.total())]
    while len(table) < size:
        others = (entrant for entrant in guests if all(entrant is not sat for sat in table))
        table.append(min(others, key=lambda other: sum(sat.met[other.name] for sat in table)))
    return table


def _seated(table: list[Entrant], random: Random) -> list[str]:
    """Of the rotations of a random order, the one whose seats its entrants have had least."""
    random.shuffle(table)
    rotations = (table[turn:] + table[:turn] for turn in range(len(table)))
    best = min(rotations, key=lambda order: sum(e.seats[seat] for seat, e in enumerate(order)))
    return [entrant.name for entrant in best]

"""Who meets whom next, and in which seats."""

from collections import Counter
from itertools import permutations
from random import Random

from service.ladders.ladder import Entrant, Ladder


def next_table(ladder: Ladder, random: Random, *, impatient: bool = False) -> list[str] | None:
    """The entrants of one more game, in seat order; None if no further game may start now.

    An entrant waits for one of those it has met least. Otherwise the two whom a game's end sets
    free would meet again for ever, and the quickest would use up the ladder's games. `impatient`
    lets players take whoever is free, so that one slow entrant cannot hold up the rest.
    """
    terms = ladder.terms
    if ladder.status != "running" or len(ladder.results) + len(ladder.playing) >= terms["games"]:
        return None
    entered = [entrant for entrant in ladder.entrants.values() if entrant.status == "entered"]
    if terms["wait_for_player"] and all(entrant.kind == "bot" for entrant in entered):
        return None
    busy = Counter(name for game in ladder.playing.values() for name in game.seats)
    free = [entrant for entrant in entered if busy[entrant.name] < terms["concurrency"]]
    if len(free) < terms["players"]:
        return None
    random.shuffle(free)  # every tie below falls by lot
    for host in sorted(free, key=lambda entrant: entrant.seats.total()):
        table = _gather(host, free, terms["players"])
        fewest = min(host.met[other.name] for other in entered if other is not host)
        if host.met[table[1].name] == fewest or (impatient and host.kind == "player"):
            return _seated(table, random)
    return None


def _gather(host: Entrant, free: list[Entrant], size: int) -> list[Entrant]:
    """The host, and then each time the one whom the table has met least."""
    table = [host]
    while len(table) < size:
        others = (entrant for entrant in free if all(entrant is not sat for sat in table))
        table.append(min(others, key=lambda other: sum(sat.met[other.name] for sat in table)))
    return table


def _seated(table: list[Entrant], random: Random) -> list[str]:
    """Of the rotations of a random order, the one whose seats its entrants have had least.

    Seats had against these same opponents count first, to keep head-to-head scores fair.
    """

    def wear(order: list[Entrant]) -> tuple[int, int]:
        pairs = permutations(enumerate(order), 2)
        return (
            sum(entrant.seats_against[other.name, seat] for (seat, entrant), (_, other) in pairs),
            sum(entrant.seats[seat] for seat, entrant in enumerate(order)),
        )

    random.shuffle(table)
    rotations = (table[turn:] + table[:turn] for turn in range(len(table)))
    return [entrant.name for entrant in min(rotations, key=wear)]

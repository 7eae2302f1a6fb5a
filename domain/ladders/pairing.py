"""Who meets whom next on an open ladder, and in which seats."""

from itertools import permutations
from typing import Protocol

from domain.ladders.entries import Entrant
from domain.ladders.state import Ladder


class Shuffler(Protocol):
    """What breaks ties: a `Random`, or the verifier's stand-in that favours the logged table."""

    def shuffle(self, entrants: list[Entrant], /) -> None: ...


def next_table(
    ladder: Ladder, random: Shuffler, *, impatient: bool = False, with_bots: bool = True
) -> list[str] | None:
    """Choose the entrants of one more game, in seat order; None if no further game may start now.

    An entrant waits for an opponent that it has met least. Otherwise the two who have just ended a
    game would meet again for ever, and the quickest would use up the ladder's games. With
    `impatient`, players take whoever is free, so that one slow entrant cannot hold up the rest.
    """
    terms = ladder.terms
    if ladder.status != "running" or len(ladder.results) + len(ladder.playing) >= terms["games"]:
        return None
    entered = [each for each in ladder.entered() if with_bots or each.kind == "player"]
    if terms["wait_for_player"] and all(entrant.kind == "bot" for entrant in entered):
        return None
    busy = ladder.busy()
    free = [entrant for entrant in entered if entrant.name not in busy]
    if len(free) < terms["players"]:
        return None
    random.shuffle(free)  # so every tie below is broken at random
    for host in sorted(free, key=lambda entrant: entrant.seats.total()):
        table = _choose_opponents(host, free, terms["players"])
        fewest = min(host.met[other.name] for other in entered if other is not host)
        if host.met[table[1].name] == fewest or (impatient and host.kind == "player"):
            return _seat_order(table, random)
    return None


def _choose_opponents(host: Entrant, free: list[Entrant], size: int) -> list[Entrant]:
    """Fill a table around `host`, each time with the entrant whom the table has met least."""
    table = [host]
    while len(table) < size:
        others = (entrant for entrant in free if all(entrant is not sat for sat in table))
        table.append(min(others, key=lambda other: sum(sat.met[other.name] for sat in table)))
    return table


def _seat_order(table: list[Entrant], random: Shuffler) -> list[str]:
    """Choose the rotation of a random order that gives the entrants the seats they had least.

    Seats had against these same opponents count first, to keep head-to-head scores fair.
    """

    def repeats(order: list[Entrant]) -> tuple[int, int]:
        pairs = permutations(enumerate(order), 2)
        return (
            sum(entrant.seats_against[other.name, seat] for (seat, entrant), (_, other) in pairs),
            sum(entrant.seats[seat] for seat, entrant in enumerate(order)),
        )

    random.shuffle(table)
    rotations = (table[turn:] + table[:turn] for turn in range(len(table)))
    return [entrant.name for entrant in min(rotations, key=repeats)]

"""Who meets whom next on an open ladder, and in which seats."""

from collections import Counter, defaultdict
from itertools import permutations
from typing import Protocol

from domain.ladders.entries import Entrant
from domain.ladders.state import Ladder


class Shuffler(Protocol):
    """What breaks ties: a `Random`, or the verifier's stand-in that favours the logged table."""

    def shuffle(self, entrants: list[Entrant], /) -> None: ...


def next_table(
    ladder: Ladder,
    random: Shuffler,
    *,
    impatient: bool = False,
    with_bots: bool = True,
    keeps_places: bool = True,
) -> list[str] | None:
    """Choose the entrants of one more game, in seat order; None if no further game may start now.

    An entrant waits for an opponent that it has met least. Otherwise the two who have just ended a
    game would meet again for ever, and the quickest would use up the ladder's games. With
    `impatient`, players take whoever is free, so that one slow entrant cannot hold up the rest.
    Releases up to 1.1 did not keep places (see `_crowding`), so their logs are checked without.
    """
    terms = ladder.terms
    if ladder.status != "running" or ladder.games_played + len(ladder.playing) >= terms["games"]:
        return None
    entered = [each for each in ladder.entered() if with_bots or each.kind == "player"]
    if terms["wait_for_player"] and all(entrant.kind == "bot" for entrant in entered):
        return None
    busy = ladder.busy()
    free = [entrant for entrant in entered if entrant.name not in busy]
    if len(free) < terms["players"]:
        return None
    random.shuffle(free)  # so every tie below is broken at random
    crowding = _crowding(ladder) if keeps_places else {}
    for host in sorted(free, key=lambda entrant: entrant.seats.total()):
        table = _choose_opponents(host, free, terms["players"])
        names = {entrant.name for entrant in table}
        if any(names - {name} <= crowding.get(name, set()) for name in names):
            continue
        fewest = min(host.met[other.name] for other in entered if other is not host)
        if host.met[table[1].name] == fewest or (impatient and host.kind == "player"):
            return _seat_order(table, random)
    return None


def _crowding(ladder: Ladder) -> dict[str, set[str]]:
    """Return the entrants who have only their last places left, and who holds many of the rest.

    A player who never moves would otherwise take all of an entrant's places. So the last quarter
    of them is for tables with some other opponent, unless nobody else could come.
    """
    terms, allowed = ladder.terms, ladder.terms["allowed"]
    if allowed is not None and len(allowed) + len(terms["bots"]) <= terms["players"]:
        return {}
    games = [game.seats for game in ladder.playing.values()]
    taken = Counter(name for seats in games for name in seats)
    shared, crowding = terms["concurrency"] - terms["concurrency"] // 4, defaultdict(set)
    for (name, other), count in Counter(it for g in games for it in permutations(g, 2)).items():
        if taken[name] >= shared and 2 * count >= shared:
            crowding[name].add(other)
    players = {entrant.name for entrant in ladder.entrants.values() if entrant.kind == "player"}
    return {name: others for name, others in crowding.items() if others & players}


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

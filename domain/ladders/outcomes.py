"""What a ladder records when one of its games ends or is voided."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from domain.ladders.entries import LadderGame
from domain.ladders.records import Rated, Record, SeatFigures, Voided
from domain.ladders.state import Ladder
from domain.log.events import Result
from domain.table.state import Table

FORFEITS_TO_BENCH = 2
VOIDED_BY_DECISION = ("dispute_upheld", "discarded")
"""The reasons for voiding a game that do not follow from its own log."""


class Ending(NamedTuple):
    """A finished game, with each seat's figures and the proof of its entropy, if it gave one."""

    table: Table
    figures: list[SeatFigures]
    proofs: list[str | None]


def ending_record(
    table: Table, result: Result, figures: list[SeatFigures], *, hosted: bool = False
) -> Rated | Voided:
    """Return the record that counts a finished game, or says why it does not count.

    To miss a game is to lose it. If it were dealt again instead, an operator could pick deals by
    ignoring the joins that it did not like. But a `hosted` ladder's runner joins and moves in time
    whatever a bot does. If it has not, it was away, and the game counts against nobody.
    """
    seats, ranks, reason = range(len(table.seats)), result["ranks"], result["reason"]
    counts, is_unplayed = bool(result["winners"]), reason == "cancelled"
    if is_unplayed:
        left = [seat for seat in seats if table.seats[seat].kind == "reserved"]
        present = len(seats) - len(left)
        ranks = [present + 1 if seat in left else 1 for seat in seats]
        counts, reason = present > 0, "abandoned"
    else:
        # The last seat at an abandoned table never moved either: it merely was not asked first.
        left = [n for n in seats if reason == "abandoned" or table.seats[n].left_at is not None]
    if hosted and (is_unplayed or any(seat["timeouts"] for seat in figures)):
        counts, reason, left = False, "abandoned", []
    record: Rated | Voided
    if counts:
        record = {"type": "rated", "game": table.id, "ranks": ranks, "left": left}
    else:
        record = {"type": "voided", "game": table.id, "reason": reason, "left": left}
    record["figures"], record["hash"] = figures, table.hash
    if is_unplayed:
        record["unplayed"] = True
    return record


def records_for_ending(ladder: Ladder, ending: Ending) -> list[Record]:
    """Count a finished game, and bench entrants who keep forfeiting. A repeat gives no records."""
    table = ending.table
    if not table.result or table.id not in ladder.playing:
        return []
    record = ending_record(table, table.result, ending.figures, hosted=ladder.terms["hosted"])
    if needs_proofs(ladder.games[table.id], record):
        record["proofs"] = ending.proofs
    return [record, *benching_records(ladder, record)]


def needs_proofs(game: LadderGame, ending: Rated | Voided) -> bool:
    """Say whether a game was dealt with a seat whose entropy an entry's key should have fixed."""
    return bool(game.keys) and "unplayed" not in ending


def benching_records(ladder: Ladder, ending: Rated | Voided) -> list[Record]:
    """Return the records that follow a game's, for those who have forfeited too many in a row."""
    records = list[Record]()
    names, paired_at = ladder.playing[ending["game"]]
    for seat in () if ladder.terms["hosted"] else ending["left"]:
        entrant = ladder.entrants[names[seat]]
        is_current = entrant.status == "entered" and paired_at > entrant.entered_at
        if is_current and entrant.forfeits + 1 >= FORFEITS_TO_BENCH:
            records.append({"type": "withdrew", "name": entrant.name, "reason": "benched"})
    return records


def records_for_endings(ladder: Ladder, endings: Sequence[Ending]) -> list[Record]:
    """Do `records_for_ending` for one of the `independent_groups`."""
    return [record for ending in endings for record in records_for_ending(ladder, ending)]


def independent_groups(endings: Sequence[Ending]) -> Iterator[list[Ending]]:
    """Split endings, in order, into groups that can each be counted in one append.

    A game that someone left is alone: whether they are benched depends on the games before it.
    """

    def own_group(ending: Ending) -> str | None:
        table, figures, _ = ending
        was_left = table.result and ending_record(table, table.result, figures)["left"]
        return table.id if was_left else None

    return (list(group) for _, group in groupby(endings, own_group))


def records_for_upheld_dispute(ladder: Ladder, game_id: str, head: str) -> list[Record]:
    """Void a game, whether or not it has been counted yet. A repeat gives no records."""
    if game_id not in ladder.playing and not ladder.counts(game_id):
        return []
    return [_voided(game_id, head, "dispute_upheld")]


def records_for_discard(ladder: Ladder, game_id: str, head: str) -> list[Record]:
    """Void a game that is being removed, if its entrants bring entropy.

    They would refuse a second seed under its id. Any other game is dealt again.
    """
    if game_id not in ladder.playing or not ladder.games[game_id].joining:
        return []
    return [_voided(game_id, head, "discarded")]


def _voided(game_id: str, head: str, reason: str) -> Voided:
    return {"type": "voided", "game": game_id, "reason": reason, "left": [], "hash": head}

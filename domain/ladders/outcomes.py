"""What a ladder records when one of its games ends or is voided."""

from domain.ladders.records import Record, SeatFigures
from domain.ladders.state import Ladder
from domain.table.state import Table

FORFEITS_TO_BENCH = 2


def records_for_ending(ladder: Ladder, table: Table, figures: list[SeatFigures]) -> list[Record]:
    """Count a finished game, and bench entrants who keep forfeiting. A repeat gives no records."""
    result = table.result
    if not result or table.id not in ladder.playing:
        return []
    # The last seat at an abandoned table never moved either: it merely was not asked first.
    abandoned = result["reason"] == "abandoned"
    left = [n for n, seat in enumerate(table.seats) if abandoned or seat.left_at is not None]
    game, ranks, reason = table.id, result["ranks"], result["reason"]
    records: list[Record] = [
        {"type": "rated", "game": game, "ranks": ranks, "left": left, "figures": figures}
        if result["winners"]
        else {"type": "voided", "game": game, "reason": reason, "left": left, "figures": figures}
    ]
    names, paired_at = ladder.playing[table.id]
    for entrant in (ladder.entrants[names[seat]] for seat in left):
        is_current = entrant.status == "entered" and paired_at > entrant.entered_at
        if is_current and entrant.forfeits + 1 >= FORFEITS_TO_BENCH:
            records.append({"type": "withdrew", "name": entrant.name, "reason": "benched"})
    return records


def records_for_upheld_dispute(ladder: Ladder, game_id: str) -> list[Record]:
    """Void a game, whether or not it has been counted yet. A repeat gives no records."""
    if game_id not in ladder.playing and game_id not in ladder.results:
        return []
    return [{"type": "voided", "game": game_id, "reason": "dispute_upheld", "left": []}]

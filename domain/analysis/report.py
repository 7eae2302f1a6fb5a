"""Analyse a finished game: the chances after each event, each move's cost and each draw's luck."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from domain.analysis.chances import chances, evaluator_of, move_values
from domain.analysis.luck import luck_of_events, seats_that_left, sum_by_seat, tables_of
from domain.analysis.shapes import AnalysedDecision, AnalysedDraw, Analysis, Chances, SeatAnalysis
from domain.log.chain import Event
from domain.table.results import desertion, result, share_of_win
from domain.table.state import Table
from domain.text import count_of

_NOTABLE_LUCK = 0.1
"""The luck, in one draw or in a whole game, from which a seat is called lucky or unlucky."""


def analyse(events: Sequence[Event]) -> Analysis:
    """Analyse the whole log of a finished game. Raise `ValueError` if its game has no evaluator.

    A game that never started has no chances, decisions or draws.
    """
    tables = tables_of(events)
    last = tables[-1]
    noise = evaluator_of(last.game).noise
    draws = list(luck_of_events(tables, events))
    decisions = list(_decisions(tables, events, noise))
    luck = sum_by_seat((luck for _, luck in draws), len(last.seats))
    seats = [_seat(last, seat, own, decisions) for seat, own in enumerate(luck)]
    return {
        "id": last.id,
        "game": last.game.name,
        "summary": _summary(last, seats),
        "noise": noise,
        "seats": seats,
        "chances": list(_chances(tables)),
        "decisions": decisions,
        "draws": [_draw(seq, luck) for seq, luck in draws],
    }


def _chances(tables: Sequence[Table]) -> Iterator[Chances]:
    state, shares = None, [0.0]
    for table in tables:
        if table.state is None:
            continue
        left, deserted = seats_that_left(table), desertion(table)
        if ending := table.result or (deserted and result(table, deserted)):
            shares = [share_of_win(ending, seat) for seat in range(len(table.seats))]
        elif table.state is not state or left:
            state, shares = table.state, chances(table.game, table.state, left)
        yield {"seq": table.seq, "seats": [*map(_rounded, shares)]}


def _decisions(
    tables: Sequence[Table], events: Sequence[Event], noise: float
) -> Iterator[AnalysedDecision]:
    """Judge each move, except those that the table made for a seat that had left."""
    for table, event in zip(tables, events[1:], strict=False):
        data: Any = event["data"]
        if event["type"] != "moved" or data["by"] == "absence":
            continue
        game, seat = table.game, data["seat"]
        legal = list(game.legal_moves(table.state, seat))
        values = move_values(game, table.state, seat, legal, seats_that_left(table))
        made = legal.index(game.without_optional_fields(data["move"]))
        cost = _rounded(max(values) - values[made])
        yield {
            "seq": table.seq,
            "turn": game.turn(table.state),
            "seat": seat,
            "by": data["by"],
            "choices": len(legal),
            "move": dict(legal[made]),
            "best": dict(legal[values.index(max(values)) if cost else made]),
            "chance": _rounded(max(values)),
            "cost": cost,
            "mistake": cost > noise,
        }


def _draw(seq: int, luck: Sequence[float]) -> AnalysedDraw:
    notable = max(map(abs, luck)) >= _NOTABLE_LUCK
    return {"seq": seq, "luck": [*map(_rounded, luck)], "notable": notable}


def _seat(
    last: Table, seat: int, luck: float, decisions: Sequence[AnalysedDecision]
) -> SeatAnalysis:
    own = [decision for decision in decisions if decision["seat"] == seat]
    cost = sum(decision["cost"] for decision in own)
    fortune: Literal["lucky", "unlucky", "even"] = "even"
    if abs(luck) >= _NOTABLE_LUCK:
        fortune = "lucky" if luck > 0 else "unlucky"
    said = "had ordinary luck" if fortune == "even" else f"was {fortune}"
    if last.seats[seat].left_at is not None:
        said = f"left the game, and {said}"
    points = f"{count_of(round(100 * abs(luck)), 'point')} of winning chance"
    cards, choices = ("cost", "choices") if luck < 0 else ("gave", "choices cost it")
    return {
        "seat": seat,
        "luck": _rounded(luck),
        "cost": _rounded(cost),
        "decisions": len(own),
        "mistakes": sum(decision["mistake"] for decision in own),
        "fortune": fortune,
        "summary": f"seat {seat} {said}: the cards {cards} it {points}, "
        f"and its {choices} {round(100 * cost)}",
    }


def _summary(last: Table, seats: Sequence[SeatAnalysis]) -> str:
    """Tell of the seat that lost most, to the cards and by its choices, among those that lost."""
    if last.state is None:
        return "the game never started"
    winners = last.result["winners"] if last.result else []
    losers = [seat for seat in seats if seat["seat"] not in winners] or seats
    return min(losers, key=lambda seat: seat["luck"] - seat["cost"])["summary"]


def _rounded(chance: float) -> float:
    return round(chance, 4) + 0.0  # adding zero turns -0.0 into 0.0

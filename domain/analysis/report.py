"""Analyse a finished game: the chances after each event, each move's cost and each draw's luck."""

from collections.abc import Iterator, Sequence
from typing import Any

from domain.analysis.chances import chances, evaluator_of, is_mistake, move_values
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
    decisions = list(_decisions(tables, events))
    luck = sum_by_seat((luck for _, luck in draws), len(last.seats))
    graph = list(_chances(tables))
    seats = [_seat(last, seat, own, decisions, graph) for seat, own in enumerate(luck)]
    told = _worst_off(last, seats) if graph else None
    return {
        "id": last.id,
        "game": last.game.name,
        "summary": told["summary"] if told else "the game never started",
        "summary_seat": told["seat"] if told else None,
        "noise": noise,
        "seats": seats,
        "chances": graph,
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


def _decisions(tables: Sequence[Table], events: Sequence[Event]) -> Iterator[AnalysedDecision]:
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
            "mistake": is_mistake(game, table.state, cost),
        }


def _draw(seq: int, luck: Sequence[float]) -> AnalysedDraw:
    notable = max(map(abs, luck)) >= _NOTABLE_LUCK
    return {"seq": seq, "luck": [*map(_rounded, luck)], "notable": notable}


def _seat(
    last: Table,
    seat: int,
    luck: float,
    decisions: Sequence[AnalysedDecision],
    graph: Sequence[Chances],
) -> SeatAnalysis:
    own = [decision for decision in decisions if decision["seat"] == seat]
    luck, cost = _rounded(luck), _rounded(sum(decision["cost"] for decision in own))
    change = graph[-1]["seats"][seat] - graph[0]["seats"][seat] if graph else 0.0
    figures: SeatAnalysis = {
        "seat": seat,
        "luck": luck,
        "cost": cost,
        "rest": _rounded(change - luck + cost),
        "decisions": len(own),
        "mistakes": sum(decision["mistake"] for decision in own),
        "fortune": "even" if abs(luck) < _NOTABLE_LUCK else "lucky" if luck > 0 else "unlucky",
        "summary": "",
    }
    return {**figures, "summary": _sentence(figures, seat in seats_that_left(last))}


def _sentence(seat: SeatAnalysis, has_left: bool) -> str:
    """Tell of a seat's luck and choices, and of the rest if that mattered more than either."""
    luck, cost, rest = seat["luck"], seat["cost"], seat["rest"]
    said = "had ordinary luck" if seat["fortune"] == "even" else f"was {seat['fortune']}"
    cards, choices = ("cost", "choices") if luck < 0 else ("gave", "choices cost it")
    sentence = (
        f"seat {seat['seat']} {'left the game, and ' * has_left}{said}: "
        f"the cards {cards} it {count_of(round(100 * abs(luck)), 'point')} of winning chance, "
        f"and its {choices} {round(100 * cost)}"
    )
    if abs(rest) > max(abs(luck), cost) and not has_left:
        others = f"{'cost' if rest < 0 else 'gave'} it {round(100 * abs(rest))}"
        sentence += f"; the others' moves and hidden cards {others}"
    return sentence


def _worst_off(last: Table, seats: Sequence[SeatAnalysis]) -> SeatAnalysis:
    """Return the loser who lost most, to the cards and by its choices."""
    winners = last.result["winners"] if last.result else []
    losers = [seat for seat in seats if seat["seat"] not in winners] or seats
    return min(losers, key=lambda seat: seat["luck"] - seat["cost"])


def _rounded(chance: float) -> float:
    return round(chance, 4) + 0.0  # adding zero turns -0.0 into 0.0

"""One position of a finished game: the values of its legal moves, and a bot's choice there."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import Any

import click

from domain.analysis.chances import is_mistake
from domain.table.state import Table, fold
from domain.text import join_words
from roost import sim
from roost.analysis.games import AnalysedGame
from roost.analysis.text import columns, points


class Moment:
    """The position of an awaited seat after event `seq`. Without `seat`, it is the next to move."""

    def __init__(self, game: AnalysedGame, seq: int, seat: int | None, seed: int) -> None:
        self.game, self.table = game, fold(game.events[:seq])
        decision = next((it for it in game.analysis["decisions"] if it["seq"] == seq), None)
        awaited = _awaited(self.table)
        if not awaited:
            raise click.BadParameter(_no_decision(game, seq, seat), param_hint="--at")
        if seat is None:
            seat = decision["seat"] if decision else awaited[0]
        elif seat not in awaited:
            seats = join_words(f"seat {other}" for other in awaited)
            problem = f"at seq {seq} the game awaits {seats}; {_nearest(game, seq, seat)}"
            raise click.BadParameter(problem, param_hint="--seat")
        self.seat = seat
        self.played = decision["move"] if decision and decision["seat"] == seat else None
        self.position = sim.Replay(game.events).position(seq, seat, seed=seed)
        self._values = sim.move_values(self.position)

    def as_json(self, answer: Mapping[str, Any] | None) -> dict[str, Any]:
        """Describe the position and its moves. `answer` is a bot's move there, if one was run."""
        return {
            "seq": self.table.seq,
            "seat": self.seat,
            "moves": list(self._moves()),
            "played": self.played,
            "bot_move": answer,
        }

    def move_lines(self, bot: str | None, answer: Mapping[str, Any] | None) -> Iterator[str]:
        """List the legal moves, best first, and mark the one played and the bot's."""
        rows = [["chance", "cost", f"{self.game.names[self.seat]}, in seat {self.seat}:"]]
        for it in self._moves():
            marks = ["a mistake"] * it["mistake"] + ["played"] * (it["move"] == self.played)
            marks += [f"chosen by {bot}"] * bool(answer and it["move"].items() <= answer.items())
            text = f"{it['text']}  [{'; '.join(marks)}]" if marks else it["text"]
            rows.append([f"{points(it['chance'])}%", points(it["cost"]), text])
        if answer and answer["type"] == "resign":
            rows.append(["0.0%", points(self._values[0].chance), f"resigns  [chosen by {bot}]"])
        return columns(rows)

    def _moves(self) -> Iterator[dict[str, Any]]:
        for move, chance in self._values:
            cost = round(self._values[0].chance - chance, 4)
            yield {
                "move": move,
                "text": self.game.describe(move, self.seat),
                "chance": round(chance, 4),
                "cost": cost,
                "mistake": is_mistake(self.table.game, self.table.state, cost),
            }


def _awaited(table: Table) -> list[int]:
    return [seat for seat in table.wait.seats if table.seats[seat].left_at is None]


def _no_decision(game: AnalysedGame, seq: int, seat: int | None) -> str:
    last = len(game.events)
    cause = f"the log ends at seq {last}" if seq > last else f"nobody is to move at seq {seq}"
    return f"{cause}; {_nearest(game, seq, seat)}"


def _nearest(game: AnalysedGame, seq: int, seat: int | None) -> str:
    """Name the decisions before and after a seq, of one seat or of any."""
    own = [it for it in game.analysis["decisions"] if seat in (None, it["seat"])]
    place = bisect_left(own, seq, key=lambda it: it["seq"])
    near = [f"{it['seq']} (seat {it['seat']})" for it in own[max(place - 1, 0) : place + 1]]
    if not near:
        return f"{'the game has' if seat is None else f'seat {seat} made'} no decision"
    return f"the nearest {'decisions are' if near[1:] else 'decision is'} at {join_words(near)}"

"""A game that was read from a file, and the words for its moves."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from domain.analysis.shapes import AnalysedDecision, Analysis
from domain.log.chain import Event
from domain.table.narration import distinct_names
from domain.table.state import Table, fold


class Place(NamedTuple):
    """Where a replay is. `line` is its place in JSON Lines."""

    file: str
    line: int | None


@dataclass
class AnalysedGame:
    """A sound game and its analysis. `renamed` has the names that a ladder's standings use."""

    place: Place
    events: list[Event]
    analysis: Analysis
    renamed: Mapping[str, str] = field(default_factory=dict)
    is_rated: bool = True  # false only for a downloaded ladder's game that it does not count

    @cached_property
    def table(self) -> Table:
        """The table at the end of the game."""
        return fold(self.events)

    @cached_property
    def names(self) -> list[str]:
        return [self.shown(seat.name or "?") for seat in self.table.seats]

    def shown(self, name: str) -> str:
        return self.renamed.get(name, name)

    def describe(self, move: Mapping[str, Any], seat: int) -> str:
        """Put a move in the narration's words, as a phrase that follows the seat's name."""
        game = self.table.game
        whole = game.with_optional_fields(move)
        return game.narration.move(whole, seat, distinct_names(self.names))

    def record_of(self, decision: AnalysedDecision) -> dict[str, Any]:
        """Return a decision with all that is needed to read it apart from its game."""
        seat = decision["seat"]
        return {
            "id": self.analysis["id"],
            "game": self.analysis["game"],
            "name": self.names[seat],
            "kind": self.table.seats[seat].kind,
            **decision,
            "move_text": self.describe(decision["move"], seat),
            "best_text": self.describe(decision["best"], seat),
            **self.place._asdict(),
        }

    def command_for(self, seq: int) -> str:
        """Return the command that opens the position after an event."""
        file, line = self.place
        path = f"./{file}" if file.startswith("-") and file != "-" else file
        return f"roost analyse {shlex.quote(path)}{f' --line {line}' if line else ''} --at {seq}"

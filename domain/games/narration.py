"""How a game puts its own rules, moves, facts and endings into words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


def _plain_move(move: Mapping[str, Any], seat: int, names: Sequence[str]) -> str:
    return f"plays {_describe(move)}"


def _plain_fact(fact: Mapping[str, Any], names: Sequence[str]) -> str:
    return f"The table records {_describe(fact)}."


def _describe(fields: Mapping[str, Any]) -> str:
    """Give the type and the visible fields, such as `bid (amount: 3)`."""
    shown = [f"{k}: {v}" for k, v in fields.items() if k != "type" and v is not None]
    kind = str(fields["type"]).replace("_", " ")
    return f"{kind} ({', '.join(shown)})" if shown else kind


@dataclass(frozen=True, kw_only=True)
class Narration:
    """A game's wording. The defaults only list the fields of each move and fact."""

    move: Callable[[Any, int, Sequence[str]], str] = _plain_move
    """(move, seat, names) → what the seat did, as a phrase that follows its name."""
    fact: Callable[[Any, Sequence[str]], str] = _plain_fact
    """(fact, whole or redacted; names) → a sentence."""
    endings: Mapping[str, str] = field(default_factory=dict)
    """For each reason that `Game.ending` gives, the words that follow "Ada wins"."""
    rules: str = ""
    """The rules in brief, for a language model. They follow the game's `summary`."""

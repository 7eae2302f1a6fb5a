"""Finds the legal moves that a number, a JSON object or some words stand for."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple, get_args, get_origin

from domain.games.interface import Move
from domain.log.schema import by_type, fields_of, validation_error
from domain.text import join_words
from roost.llm._positions import Snapshot, game_of, phrase_of, quoted

_MOST_QUOTED = 80
_SEAT = re.compile(r"(?:\b(from|to|onto) )?\b(?:seat|player)[ _]?(\d+)")
_OWN_SEAT = re.compile(r"\b(?:(?:my|their|your)(?: own)? plate|myself)\b")
_FILLERS = re.compile(r"\b(?:a|an|the|will) ")


class Choice(NamedTuple):
    """Something that a reply names: a legal move, or else the reason why it is none."""

    move: Move | None
    problem: str = ""


class Choices:
    """One snapshot's legal moves, by number, as JSON and in words. Words are in lower case."""

    def __init__(self, snapshot: Snapshot) -> None:
        game = self._game = game_of(snapshot)
        self._legal: list[Move] = snapshot["legal"]
        self._you, self._shapes = snapshot["you"], by_type(game.shapes.move)
        self._phrases = [self._plain(phrase_of(game, snapshot, it).lower()) for it in self._legal]
        # A move is named by its type, or by how its phrase begins, as in "send fox".
        self._kinds = {_any_form(kind): kind for kind in self._shapes}
        for move, phrase in zip(self._legal, self._phrases, strict=True):
            verb, _, rest = phrase.partition(" ")
            if not re.search(_any_form(move["type"]), verb):
                after = re.escape(rest.partition(" ")[0])
                self._kinds[f"{_any_form(verb.removesuffix('s'))} {after}"] = move["type"]
        self._verbs = re.compile("|".join(f"({pattern})" for pattern in self._kinds))

    def number_of(self, move: Move) -> int:
        return self._legal.index(self._game.without_optional_fields(move)) + 1

    def numbered(self, digits: str) -> Choice:
        """The move with this number in the list."""
        numbers = {str(number): move for number, move in enumerate(self._legal, 1)}
        if move := numbers.get(digits):
            return Choice(move)
        return Choice(None, f"There is no move {digits[:9]}: the moves are 1 to {len(numbers)}.")

    def from_json(self, fields: Mapping[str, Any]) -> Choice:
        """The move that an object such as `{"type": "lay"}` is. Unknown fields are dropped."""
        kind = str(fields["type"]).lower()
        if kind not in self._shapes:
            return _not_legal(kind)
        known = fields_of(self._shapes[kind])
        move = {name: value for name, value in fields.items() if name in known} | {"type": kind}
        if reason := validation_error(move, self._shapes[kind], kind):
            return Choice(None, f"That is not a valid move: {reason}.")
        if self._game.without_optional_fields(move) not in self._legal:
            return _not_legal(" ".join(map(str, move.values())))
        return Choice(move)

    def begins_with_move(self, clause: str) -> bool:
        return bool(self._verbs.match(self._plain(clause)))

    def in_words(self, clause: str, among: Move | None = None) -> Iterator[Choice]:
        """Yield a choice for each verb of a move. Words that fit several moves mean `among`."""
        clause = self._plain(clause)
        verbs, kinds = list(self._verbs.finditer(clause)), list(self._kinds.values())
        for verb, following in zip(verbs, [*verbs[1:], None], strict=False):
            kind = kinds[(verb.lastindex or 1) - 1]
            words = clause[verb.start() : following.start() if following else None].strip()
            fitting = [
                move
                for move, phrase in zip(self._legal, self._phrases, strict=True)
                if move["type"] == kind and self._fits(words, move, phrase)
            ]
            if among in fitting or len(fitting) == 1:
                yield Choice(among if among in fitting else fitting[0])
            elif fitting:
                numbers = join_words(map(self.number_of, fitting), "or")
                yield Choice(None, f"{quoted(words[:_MOST_QUOTED])} could be move {numbers}.")
            else:
                yield _not_legal(words)

    def _fits(self, words: str, move: Move, phrase: str) -> bool:
        """Say whether every card, amount and seat in the words is the move's."""
        for name, shape in fields_of(self._shapes[move["type"]]).items():
            if name != "type" and get_origin(shape) is Literal:
                others = (str(value) for value in get_args(shape) if value != move[name])
                if any(re.search(_any_form(value), words) for value in others):
                    return False
        own = _seats_in(phrase)
        seats = [seat for _, seat in own]
        return all(
            (side, seat) in own if side and len(own) > 1 else seat in seats
            for side, seat in _seats_in(words)
        )

    def _plain(self, words: str) -> str:
        return _FILLERS.sub("", _OWN_SEAT.sub(f"seat {self._you}", words)).strip()


def _any_form(word: str) -> str:
    """Make a pattern for a word with its usual endings: take, takes and taking."""
    return rf"\b(?:{re.escape(word)}(?:e?s)?|{re.escape(word.removesuffix('e'))}ing)\b"


def _seats_in(words: str) -> list[tuple[str, str]]:
    """Find each seat that is named, with the `from` or `to` before it."""
    return [(side.removeprefix("on"), seat) for side, seat in _SEAT.findall(words)]


def _not_legal(words: str) -> Choice:
    return Choice(None, f"{quoted(words[:_MOST_QUOTED])} is not a legal move now.")

"""Reads a language model's reply as a move. It refuses when in doubt, as a retry costs little."""

import json
import re
from collections.abc import Iterator
from typing import Any

from domain.text import join_words
from roost.llm._choices import Choice, Choices
from roost.llm._positions import HOW_TO_ANSWER, Snapshot

_MOST_READ, _MOST_DECISIONS = 20_000, 10
_ANSWER_KEYS = ("final_answer", "answer", "move", "move_number", "choice", "action", "number")

_THINKING_END = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
_THINKING = re.compile(r"<think(?:ing)?>.*", re.IGNORECASE | re.DOTALL)
_OBJECT_START = re.compile(r'\{\s*"')
_PYTHON_DICT = re.compile(r"\{\s*'[^{}\"]*\}")
_ANSWER_TAG = re.compile(r"<(?:answer|move)>|\\boxed")
_MARKUP = re.compile(r"```\w*|</?\w+>|\\text|[*`\"“”$\\{}\[\]#>]|(?<!\w)_+|(?<!_)_++\b")

# The patterns below read text in lower case with no markup, in which \0N stands for object N.
_NAMED = r"(?:move|option|number|choice|action)(?: number)?"
_ANSWER = re.compile(
    r"(?:\banswer|(?:^|(?<=[.!] )|\b(?:my|final|best|chosen) )(?:move|choice|action))"
    r"(?: is:?| ?[:=])\s*(?=(.{1,300}))",
    re.MULTILINE,
)
_ANSWER_LINE = re.compile(r"^(?:final )?answer ?[:=]\s*", re.MULTILINE)
_DECISION = re.compile(
    r"(?:^|[.!,:] |\bso )(?:i(?: will|'ll| would|'d)?|let's) "
    r"(?:choose|pick|select|play|go with|go for):?\s+(?=(.{1,300}))",
    re.MULTILINE,
)
_ALONE = r"(?![.,]?\d)(?= ?(?:$|[-\u2013\u2014.,:;!()/\n]|(?:because|since|as|or|and)\b))"
_OPENING = re.compile(rf"(?:- )?\(?(?:{_NAMED} ?)?(-?\d+){_ALONE}[-\u2013\u2014 .,:;!()/]*")
_DOUBTS = "actually|wait|instead|rather|however|maybe|perhaps|or"
_NUMBER = re.compile(
    rf"\b{_NAMED} ?(\d+)\b|(?:^|\b(?:{_DOUBTS}|and),? )(\d+){_ALONE}", re.MULTILINE
)
_NUMBER_LINE = re.compile(rf"^(?:{_NAMED} ?)?(\d+)[.!]?$", re.MULTILINE)
_CLAUSE_END = re.compile(r"[,;:!()\n]|\.(?!\d)|(?<=\?)|\b(?:because|since|so|but)\b")
_SENTENCE_END = re.compile(r"(?<!\d)[.!]|\b(?:because|since|so that)\b")
_DENIAL = re.compile(r"(?:\b(?:not|no|never|cannot|avoid|instead of|rather than)\b|n't\b).*")
_DOUBT = re.compile(rf"\b(?:{_DOUBTS})\b|\?")
_COMMENT = re.compile(r"\b(?:if|would|could|might|can|is(?! (?:the )?best))\b|\?")


class BadReply(ValueError):
    """A reply does not name exactly one legal move. The message can be sent back to the model.

    `problem` is the message without its last sentence, which says how to answer.
    """

    def __init__(self, problem: str) -> None:
        super().__init__(problem)
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.problem} {HOW_TO_ANSWER}"


def read_move(snapshot: Snapshot, reply: str) -> dict[str, Any]:
    """Return the legal move that a reply to `describe(snapshot)` names, or raise `BadReply`."""
    choices = Choices(snapshot)
    if not isinstance(reply, str):
        raise TypeError(f"expected the reply's text, not a {type(reply).__name__}")
    if not snapshot["legal"]:
        raise ValueError("this snapshot has no legal moves: the game does not await its seat")
    found = _Reply(choices, reply).answer()
    if problem := next((choice.problem for choice in found if choice.problem), None):
        raise BadReply(problem)
    # Of two choices of one move, the one with optional fields counts.
    moves = sorted((choice.move for choice in found if choice.move), key=len)
    numbers = sorted(set(map(choices.number_of, moves)))
    if len(numbers) > 1:
        raise BadReply(f"Your reply names more than one move: {join_words(numbers)}.")
    if not moves:
        raise BadReply("Your reply chooses no move.")
    return dict(moves[-1])


class _Reply:
    """A reply's prose and its JSON objects."""

    def __init__(self, choices: Choices, reply: str) -> None:
        self._choices = choices
        self._objects: list[list[Choice]] = []
        text = _THINKING.sub("", _THINKING_END.split(reply)[-1])[-_MOST_READ:].replace("\0", "")
        text = _PYTHON_DICT.sub(lambda found: found[0].replace("'", '"'), text)
        text = _ANSWER_TAG.sub("\nanswer: ", self._without_objects(text).lower())
        lines = _MARKUP.sub("", text).replace("\u2019", "'").splitlines()
        self._text = "\n".join(" ".join(line.split()) for line in lines if line.strip())

    def answer(self) -> list[Choice]:
        """Return what the reply chooses. The clearest form of answer that it has counts."""
        return (
            self._marked()
            or self._last_line()
            or self._decisions(self._text)
            or [choice for choices in self._objects for choice in choices]
            or self._opening(self._text)
            or self._stated()
        )

    def _marked(self) -> list[Choice]:
        """Read the last line that begins with "Answer:", or else the last mark of an answer.

        A later mark with a number counts too, as does any change of mind, so two moves are refused.
        """
        if not (marks := list(_ANSWER.finditer(self._text))):
            return []
        ends = {line.end() for line in _ANSWER_LINE.finditer(self._text)}
        lines = [number for number, mark in enumerate(marks) if mark.end() in ends]
        first, *later = marks[lines[-1] if lines else -1 :][:_MOST_DECISIONS]
        numbers = (re.match(rf"(?:{_NAMED} ?)?(\d+)\b", mark[1]) for mark in later)
        others = [self._choices.numbered(number[1]) for number in numbers if number]
        return self._in_answer(first[1]) + others + self._decisions(self._text[first.end() :])

    def _decisions(self, text: str) -> list[Choice]:
        """Read what follows words such as "I choose"."""
        passages = _DECISION.findall(text)[-_MOST_DECISIONS:]
        return [choice for passage in passages for choice in self._in_answer(passage)]

    def _stated(self) -> list[Choice]:
        """Read every move in the prose, unless it only comments on them, as in "if I hatch"."""
        stated = (it for it in _CLAUSE_END.split(self._text) if not _COMMENT.search(it))
        return list(self._all_in(self._text)) if any(self._all_in("\n".join(stated))) else []

    def _in_answer(self, passage: str) -> list[Choice]:
        """Read the rest of a line after words such as "Answer:"."""
        sentence = passage if _DOUBT.search(passage) else _SENTENCE_END.split(passage)[0]
        return self._opening(passage) or list(self._all_in(sentence))

    def _last_line(self) -> list[Choice]:
        """If the last line is only a number, read every such line."""
        if not _NUMBER_LINE.match(self._text.rpartition("\n")[2]):
            return []
        return [self._choices.numbered(digits) for digits in _NUMBER_LINE.findall(self._text)]

    def _opening(self, passage: str) -> list[Choice]:
        """Read a number that comes first. The move's words may follow it, and then reasons."""
        if not (opening := _OPENING.match(passage)):
            return []
        chosen, rest = self._choices.numbered(opening[1]), passage[opening.end() :]
        found, label = [chosen, *self._numbers_in(rest)], _CLAUSE_END.split(rest)[0]
        if _DOUBT.search(rest):
            found += self._all_in(rest)
        elif self._choices.begins_with_move(label):
            found.append(next(self._choices.in_words(label, among=chosen.move)))
        return found

    def _all_in(self, passage: str) -> Iterator[Choice]:
        """Yield every move that a passage names, except after a word such as "not"."""
        for clause in _CLAUSE_END.split(passage):
            affirmed = _DENIAL.sub("", clause).strip()
            yield from self._numbers_in(affirmed)
            yield from self._choices.in_words(affirmed)

    def _numbers_in(self, passage: str) -> Iterator[Choice]:
        for named, bare in _NUMBER.findall(passage):
            yield self._choices.numbered(named or bare)
        for index in re.findall(r"\0(\d+)", passage):
            yield from self._objects[int(index)]

    def _without_objects(self, text: str) -> str:
        """Read the JSON objects in a text, and return it with a mark in place of each."""
        prose, done, decoder = "", 0, json.JSONDecoder()
        for start in _OBJECT_START.finditer(text):
            if start.start() < done:
                continue
            try:
                value, end = decoder.raw_decode(text, start.start())
                self._objects.append(self._in_json(value))
            except (ValueError, RecursionError):
                continue
            prose, done = f"{prose}{text[done : start.start()]}\0{len(self._objects) - 1} ", end
        return prose + text[done:]

    def _in_json(self, value: object) -> list[Choice]:
        if not isinstance(value, dict):
            return _Reply(self._choices, str(value)).answer()
        fields = {name.lower(): item for name, item in value.items()}
        if "type" in fields:
            return [self._choices.from_json(fields)]
        return [it for key in _ANSWER_KEYS if key in fields for it in self._in_json(fields[key])]

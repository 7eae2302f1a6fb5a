"""Helpers that build English text for errors and narration."""

from collections.abc import Iterable


def join_words(items: Iterable[object], last: str = "and") -> str:
    """Join items as in `a, b and c`."""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def count_of(number: int, noun: str) -> str:
    """Give a number with its noun, as in `1 egg` or `2 eggs`."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def escape_controls(text: str) -> str:
    """Escape control and direction characters, so that users' text cannot control a terminal."""
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else ascii(c)[1:-1] for c in text)

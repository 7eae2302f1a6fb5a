"""How an event differs from the one that the rules give, in plain words."""

from typing import Any

from domain.games.interface import Game
from domain.log.chain import Event
from domain.text import join_words
from roost.evidence.protocol.canonical import canonical

_TABLE_MESSAGES = {
    "created": "the table is not set up as the rules require",
    "awaited": "the wait is not the one that the rules give",
    "moved": "the move is not the one that the rules give",
    "extended": "the clock did not get back exactly the time lost",
    "finished": "the result is wrong",
}


def describe(event: Event) -> str:
    """Name an event in a few words, without its secrets."""
    data = event["data"]
    if event["type"] == "moved":
        return f"the move {quoted(data['move'])} of seat {data['seat']} (by {data['by']})"
    return f"an event of type {event['type']}"


def difference(game: Game[Any], expected: Event, found: Event, hide_secrets: bool) -> str | None:
    """Say how an event differs from the expected one, or return None. Hashes are not compared.

    Data is compared as canonical bytes, because in Python `True == 1`.
    """
    if expected["type"] != found["type"]:
        return f"expected an event of type {expected['type']}, found {describe(found)}"
    if canonical(expected["data"]) != canonical(found["data"]):
        messages = {**game.audit_messages, **_TABLE_MESSAGES}
        meaning = messages.get(found["type"], "the event is not what the rules give")
        if hide_secrets:
            return f"{meaning}; the values stay secret until the game ends"
        return f"{meaning}: {_expected_and_found(expected['data'], found['data'])}"
    if expected["at"] != found["at"]:
        return f"expected the time of the event's cause, {expected['at']}; found {found['at']}"
    return None


def first_difference(expected: Any, found: Any, path: str) -> tuple[str, Any, Any]:
    """Narrow two unequal values down to the first part that differs: its path, and both sides."""
    if isinstance(expected, dict) and isinstance(found, dict) and expected.keys() == found.keys():
        for key in expected:
            if canonical(expected[key]) != canonical(found[key]):
                return first_difference(expected[key], found[key], f"{path}.{key}")
    # Keep a short list, such as one item per seat, whole. Of a deck, give only the wrong card.
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found) > 6:
        for index, pair in enumerate(zip(expected, found, strict=True)):
            if canonical(pair[0]) != canonical(pair[1]):
                return first_difference(*pair, f"{path}[{index}]")
    return path, expected, found


def quoted(value: object) -> str:
    """Write a value as JSON, shortened if it is long."""
    text = canonical(value).decode()
    return text if len(text) <= 200 else f"{text[:200]}..."


def _expected_and_found(expected: Any, found: Any) -> str:
    path, expected, found = first_difference(expected, found, "data")
    if path == "data.cards" and all(_are_cards(cards) for cards in (expected, found)):
        return f"expected {join_words(expected)}, found {join_words(found)}"
    return f"expected {path} to be {quoted(expected)}, found {quoted(found)}"


def _are_cards(value: Any) -> bool:
    return isinstance(value, list) and 0 < len(value) <= 6 and all(type(c) is str for c in value)

"""The names that no new player may take, because the server or the web app shows them."""

import re

from domain.bots import HOUSE_BOT_NAMES
from domain.names import is_alias, normalize_name
from service.players.confusables import look_of

WEB_APP_NAMES = ("Silly bot", "Gentle bot", "Clever bot", "Cunning bot", "Expert bot", "Open seat")
"""What the web app calls the house bots and an empty seat."""

# The app adds a seat's number to a repeated name. A single letter may look like a digit.
_SEAT_NUMBER = re.compile(r"\s*#\s*(\d+|\w)\s*$")


def why_reserved(name: str) -> str | None:
    """Say why nobody may register a name, or return None if they may."""
    if is_alias(name):
        return "names of that form stand for banned players"
    if normalize_name(name) in HOUSE_BOT_NAMES:
        return "that name is a house bot's"
    if _looks_like(name, HOUSE_BOT_NAMES):
        return "that name looks like a house bot's"
    spellings = name, normalize_name(name)
    if any(_looks_like(_SEAT_NUMBER.sub("", it), WEB_APP_NAMES) for it in spellings):
        return "the web app shows that name for a house bot or an empty seat"
    return None


def _looks_like(name: str, others: tuple[str, ...]) -> bool:
    """Say whether a name reads as one of some ASCII names. Two different ones of those never do."""
    if name.isascii():
        return normalize_name(name) in map(normalize_name, others)
    skeletons = look_of(name).skeletons
    return any(skeletons & look_of(other).skeletons for other in others)

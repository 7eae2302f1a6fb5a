"""Describe a game's events in sentences, from a whole or a redacted log.

The web app shows the same sentences: see service/web/js/table/narration.js.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from domain.games.interface import Game
from domain.log.chain import Event, fact_of
from domain.log.events import Awaited, Created, Extended, Finished, Left
from domain.log.timestamps import to_millis
from domain.table.versions import rules_of
from domain.text import count_of, escape_controls, join_words

_MOVED_BY = {"timeout": " runs out of time and", "absence": ", who has left,"}
_TABLE_ENDINGS = {"forfeit": "as everyone else has left"}
_NO_WINNER = {
    "cancelled": "The table was cancelled.",
    "expired": "The game expired after 30 quiet days.",
    "abandoned": "The game was abandoned.",
}


class Line(NamedTuple):
    event: Event
    text: str


def narrate(events: Iterable[Event], shown: Callable[[str], str] = str) -> Iterator[Line]:
    """Give one sentence for each event of a log. Control characters in users' text are escaped.

    `shown` gives what to call each player.
    """
    names: list[str] = []
    for event in events:
        fact = fact_of(event)
        match event["type"]:
            case "created":
                game = rules_of(fact)
                names = [shown(place["name"]) if place["name"] else "?" for place in fact["seats"]]
                text = _narrate_creation(fact, game.title, shown)
            case "joined":
                names[fact["seat"]] = shown(fact["name"])
                text = f"{names[fact['seat']]} takes a seat."
            case "unseated":
                text = f"{names[fact['seat']]} gives their seat back."
            case "started":
                names = distinct_names(names)
                text = f"The game starts between {join_words(names)}."
            case _:
                text = narrate_play(game, fact, names)
        yield Line(event, escape_controls(text))


def narrate_play(game: Game[Any], fact: Any, names: Sequence[str]) -> str:
    """Give the sentence for an event that comes after the seating. It escapes nothing."""
    match fact["type"]:
        case "awaited":
            return _narrate_wait(fact, names)
        case "moved":
            action = game.narration.move(fact["move"], fact["seat"], names)
            return f"{names[fact['seat']]}{_MOVED_BY.get(fact['by'], '')} {action}."
        case "extended":
            return _narrate_outage(fact)
        case "left":
            return _narrate_leaving(fact, names)
        case "finished":
            return _narrate_ending(fact, names, {**game.narration.endings, **_TABLE_ENDINGS})
        case _:
            return game.narration.fact(fact, names)


def distinct_names(names: list[str]) -> list[str]:
    """Add the seat's number to a repeated name, since one house bot may fill several seats."""
    return [f"{name} #{seat}" if names.count(name) > 1 else name for seat, name in enumerate(names)]


def _narrate_creation(fact: Created, title: str, shown: Callable[[str], str]) -> str:
    origin = "A ladder" if fact["ladder"] else "The house"
    creator = shown(fact["creator"]) if fact["creator"] else origin
    return f"{creator} creates a table of {title} for {len(fact['seats'])}."


def _narrate_wait(fact: Awaited, names: Sequence[str]) -> str:
    until = f" until {fact['deadline']}" if fact["deadline"] else ""
    return f"The game awaits {join_words(names[seat] for seat in fact['seats'])}{until}."


def _narrate_outage(fact: Extended) -> str:
    seconds = math.ceil((to_millis(fact["until"]) - to_millis(fact["since"])) / 1000)
    outage = f"The server was down for {count_of(seconds, 'second')}"
    return f"{outage}, so the clock gives that time back."


def _narrate_leaving(fact: Left, names: Sequence[str]) -> str:
    how = "resigned" if fact["reason"] == "resigned" else "left after three timeouts in a row"
    return f"{join_words(names[seat] for seat in fact['seats'])} {how}."


def _narrate_ending(fact: Finished, names: Sequence[str], endings: Mapping[str, str]) -> str:
    winners = [names[seat] for seat in fact["winners"]]
    if not winners:
        return _NO_WINNER.get(fact["reason"], "Nobody wins.")
    verb = "wins" if len(winners) == 1 else "share the win"
    return f"{join_words(winners)} {verb} {endings.get(fact['reason'], 'the game')}."

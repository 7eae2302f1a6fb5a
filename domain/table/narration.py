"""A game in sentences, from whole or from redacted events."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from domain.log.chain import Event, fact_of
from domain.log.events import Awaited, Created, Finished
from domain.table.versions import rules_of
from domain.text import escape_controls, join_words

_HOW = {"timeout": " runs out of time and", "absence": ", who has left,"}
_TABLE_ENDINGS = {"forfeit": "as everyone else has left"}


class Line(NamedTuple):
    event: Event
    text: str


def narrate(events: Iterable[Event]) -> Iterator[Line]:
    """One sentence for each event of a log, from its first. Users' text is made harmless."""
    names: list[str] = []
    for event in events:
        fact = fact_of(event)
        match event["type"]:
            case "created":
                game = rules_of(fact)
                names = [place["name"] or "?" for place in fact["seats"]]
                text = _tell_opening(fact, game.title)
            case "joined":
                names[fact["seat"]] = fact["name"]
                entropy = ", adding entropy" if fact["entropy"] else ""
                text = f"{fact['name']} takes seat {fact['seat']}{entropy}."
            case "unseated":
                text = f"{names[fact['seat']]} gives seat {fact['seat']} back."
            case "started":
                names = distinct(names)
                text = f"The game starts between {join_words(names)}."
            case "awaited":
                text = _tell_wait(fact, names)
            case "moved":
                deed = game.narration.move(fact["move"], fact["seat"], names)
                text = f"{names[fact['seat']]}{_HOW.get(fact['by'], '')} {deed}."
            case "extended":
                outage = f"The service was down from {fact['since']} until {fact['until']}"
                text = f"{outage}, so the deadline moves to {fact['deadline']}."
            case "left":
                why = "by resigning" if fact["reason"] == "resigned" else "after three timeouts"
                text = f"{join_words(names[seat] for seat in fact['seats'])} left the game {why}."
            case "finished":
                text = _tell_ending(fact, names, {**game.narration.endings, **_TABLE_ENDINGS})
            case _:
                text = game.narration.fact(fact, names)
        yield Line(event, escape_controls(text))


def distinct(names: list[str]) -> list[str]:
    """Names that tell seats apart, since one house bot may fill several."""
    return [f"{name} (seat {n})" if names.count(name) > 1 else name for n, name in enumerate(names)]


def _tell_opening(fact: Created, title: str) -> str:
    host = fact["creator"] or ("A ladder" if fact["ladder"] else "The house")
    return f"{host} lays a table of {title} for {len(fact['seats'])}, and the seed is committed."


def _tell_wait(fact: Awaited, names: list[str]) -> str:
    until = f" until {fact['deadline']}" if fact["deadline"] else ""
    return f"The game awaits {join_words(names[seat] for seat in fact['seats'])}{until}."


def _tell_ending(fact: Finished, names: list[str], endings: dict[str, str]) -> str:
    winners = [names[seat] for seat in fact["winners"]]
    if not winners:
        return f"The game is over, with no winner: {fact['reason']}."
    verb = "wins" if len(winners) == 1 else "share the win"
    return f"{join_words(winners)} {verb} {endings.get(fact['reason'], 'the game')}."

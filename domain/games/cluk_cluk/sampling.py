"""Random full states of Cluk Cluk that fit what one seat knows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import compress, islice
from operator import not_
from typing import TypeVar

from domain.games.cluk_cluk.state import Action, Day, Feed, State, Yard, setup
from domain.games.interface import Position, without
from domain.log.chain import Event
from domain.log.randomness import PlayoutRandomness

C = TypeVar("C")


@dataclass
class _SeenCards:
    """The cards whose faces everyone has seen, and the action cards played this round."""

    feed: list[Feed] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    days: list[Day] = field(default_factory=list)
    played: dict[int, Action] = field(default_factory=dict)


def sample_states(position: Position) -> Iterator[State]:
    """Yield states in which unseen cards are spread at random over decks, hands and stashes."""
    snapshot, randomness = position.snapshot, PlayoutRandomness(position.random)
    view, you, seats = snapshot["view"], snapshot["you"], len(snapshot["seats"])
    seen, fresh = _seen_cards(position.events), setup(seats, snapshot["options"]).yard
    unseen_feed = without(fresh.feed_deck, *seen.feed, *view["stash"])
    unseen_actions = without(fresh.action_deck, *seen.actions, *view["hand"])
    unseen_days = without(fresh.day_deck, *seen.days)
    while True:
        feed = iter(randomness.shuffle("feed", unseen_feed))
        actions = iter(randomness.shuffle("action", unseen_actions))
        stashes = _deal_out(feed, view["stash_sizes"], you, view["stash"])
        hands = _deal_out(actions, view["hand_sizes"], you, view["hand"])
        yard = Yard(
            feed_deck=tuple(feed),
            action_deck=tuple(actions),
            day_deck=tuple(randomness.shuffle("event", unseen_days)),
            eggs=tuple(view["eggs"]),
            stashed=tuple(view["stashed"]),
            round=snapshot["turn"],
            day=view["event"],
            ordered=fresh.ordered,
        )
        yield State(
            phase="scramble",
            yard=yard,
            plates=tuple(map(tuple, view["plates"])),
            hands=hands,
            stashes=stashes,
            played=tuple(map(seen.played.get, range(seats))),
            passed=tuple(view["passed"]),
            awaited=tuple(snapshot["awaiting"]),
        )


def _seen_cards(events: Iterable[Event]) -> _SeenCards:
    seen = _SeenCards()
    for event in events:
        data = event["data"]
        match event["type"]:
            case "farmer_kept_away":
                seen.days.append("farmer")
            case "round_began":
                seen.days.append(data["event"])
                seen.played.clear()
            case "fed":
                seen.feed += compress(data["cards"], map(not_, data["stashed"]))
            case "moved" if data["move"]["type"] == "eat":
                seen.feed.append(data["move"]["card"])
            case "moved" if data["move"]["type"] != "pass":
                seen.played[data["seat"]] = data["move"]["type"]
                seen.actions.append(data["move"]["type"])
    return seen


def _deal_out(
    cards: Iterator[C], sizes: list[int], you: int, own: list[C]
) -> tuple[tuple[C, ...], ...]:
    return tuple([tuple(own if seat == you else islice(cards, n)) for seat, n in enumerate(sizes)])

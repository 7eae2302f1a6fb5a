"""A game of Cluk Cluk that is set out from one seat's hand and the score.

A seat counts the cards that are gone from its events. So the earlier rounds are made up: their
cards add up, but they do not explain the score.
"""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, NotRequired, TypedDict

from domain.games.cluk_cluk.moves import PASS, play, seats_to_await
from domain.games.cluk_cluk.state import ROUNDS, Action, Day, Feed, State
from domain.games.interface import Arranger, put
from domain.games.situations import for_each_seat, rest_of_deck
from domain.log.chain import Fact
from domain.log.randomness import Randomness
from domain.log.schema import Between

_MOST_EGGS_A_ROUND = 4  # three laid on a great day


class Situation(TypedDict):
    """What a seat sees before anyone has played a card this round. `feed` is on the plates."""

    hand: Annotated[list[Action], Between(1, ROUNDS)]
    eggs: NotRequired[list[Annotated[int, Between(0, _MOST_EGGS_A_ROUND * ROUNDS)]]]
    round: NotRequired[Annotated[int, Between(1, ROUNDS)]]
    event: NotRequired[Day]
    feed: NotRequired[list[Feed]]
    stash: NotRequired[list[Feed]]


def _arrange(
    new: State, seat: int, situation: Situation, randomness: Randomness
) -> tuple[State, list[Fact]]:
    seats, hand, stash = len(new.plates), situation["hand"], situation.get("stash", [])
    eggs = for_each_seat("eggs", situation.get("eggs", new.yard.eggs), seats)
    round_, day = situation.get("round", len(hand)), situation.get("event", "ordinary_day")
    _check_round(round_, hand, stash, eggs)
    played = round_ - len(hand)  # each seat played its card in each of so many first rounds
    own_actions = {**dict.fromkeys(range(len(stash)), "hoard"), **dict(enumerate(hand, played))}
    given_actions = {(number, seat): card for number, card in own_actions.items()}
    given_feed = {(number, seat): card for number, card in enumerate(stash, 1)}
    if "feed" in situation:
        plates = for_each_seat("feed", situation["feed"], seats)
        given_feed |= {(round_ - 1, other): card for other, card in enumerate(plates)}
    actions, action_deck = _deal(new.yard.action_deck, given_actions, round_, seats, randomness)
    feed, feed_deck = _deal(new.yard.feed_deck, given_feed, round_, seats, randomness)
    days, day_deck = _deal(new.yard.day_deck, {(round_ - 1, 0): day}, round_, 1, randomness)
    facts: list[Fact] = []
    for number in range(round_):
        stashed = [other == seat and 1 <= number <= len(stash) for other in range(seats)]
        facts += [
            {"type": "round_began", "round": number + 1, "event": days[number][0]},
            {"type": "fed", "cards": feed[number], "stashed": stashed},
            {"type": "dealt", "cards": actions[number]},
            *(_moves(actions[number], feed[number]) if number < played else ()),
        ]
    yard = new.yard._replace(feed_deck=feed_deck, action_deck=action_deck, day_deck=day_deck)
    yard = yard._replace(eggs=eggs, round=round_, day=day)
    stashes = put(new.stashes, seat, tuple(stash))
    state = new._replace(
        phase="scramble",
        yard=yard,
        plates=tuple(zip(feed[-1])),
        hands=tuple(zip(*actions[played:], strict=True)),
        stashes=stashes,
        awaited=seats_to_await(yard, stashes, new.played, new.passed, (round_ - 1) % seats),
    )
    while seat not in state.awaited:  # in an ordered scramble, the seats before it pass
        facts.append(_moved(state.awaited[0], PASS))
        state = play(state, state.awaited[0], PASS)
    return state, facts


def _check_round(
    round_: int, hand: Sequence[Action], stash: Sequence[Feed], eggs: Sequence[int]
) -> None:
    """Refuse a hand, a stash or a score that nobody can have so early in the game."""
    needs = {
        f"a hand of {len(hand)}": len(hand),
        # Each stashed card took a `hoard` card, and may be eaten two rounds after that.
        f"a stash of {len(stash)} with this hand": len(stash) + max(len(hand), 2) if stash else 1,
        f"a score of {max(eggs)}": 1 - max(eggs) // -_MOST_EGGS_A_ROUND,
    }
    what, first = max(needs.items(), key=lambda need: need[1])
    if first > ROUNDS:
        raise ValueError(f"{what} is not possible in the game's {ROUNDS} rounds")
    if first > round_:
        raise ValueError(f"{what} is not possible in round {round_}; give a `round` from {first}")


def _deal(
    deck: tuple[Any, ...],
    given: dict[tuple[int, int], Any],
    rounds: int,
    seats: int,
    randomness: Randomness,
) -> tuple[list[list[Any]], tuple[Any, ...]]:
    """Return the cards by round and by seat, of which some are given, and the rest of the deck."""
    rest = iter(rest_of_deck(deck, [*given.values()], randomness))
    dealt = [
        [given.get((number, seat)) or next(rest) for seat in range(seats)]
        for number in range(rounds)
    ]
    return dealt, tuple(rest)


def _moves(actions: Sequence[Action], feed: Sequence[Feed]) -> Iterator[Fact]:
    """Yield a move by each seat that uses up its action card."""
    for seat, action in enumerate(actions):
        other = (seat + 1) % len(actions)
        fields = {
            "take": {"source": other, "card": feed[other]},
            "shove": {"source": seat, "target": other, "card": feed[seat]},
        }
        yield _moved(seat, {"type": action, **fields.get(action, {})})


def _moved(seat: int, move: Fact) -> Fact:
    return {"type": "moved", "seat": seat, "by": "player", "move": dict(move)}


ARRANGER = Arranger[State](situation=Situation, arrange=_arrange)

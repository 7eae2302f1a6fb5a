"""A state of Cluk Cluk as the evaluator's inputs. Changing them means training it again."""

from collections.abc import Sequence
from functools import lru_cache
from math import sqrt

from domain.games.cluk_cluk.scoring import laying, sizes_of, strike
from domain.games.cluk_cluk.state import (
    ACTIONS_A_SEAT,
    DAYS,
    ROUNDS,
    WEIGHTS,
    Action,
    Day,
    Feed,
    Piles,
    Played,
    State,
)
from domain.games.interface import Inputs, put

_PHASES = {"feed": 1, "deal": 2, "scramble": 3}  # and 0 between rounds
_DAYS = {day: number for number, day in enumerate(DAYS)}
_PLAYED = {None: 0, "take": 1, "shove": 1, "hoard": 2, "hide": 3}
_RACING, _PASSED, _DONE = 6, 7, 8  # in place of a place in the order of acting

TABLE_INPUTS = {
    "seats": 7,
    "hands are open": 2,
    "phase": 1 + len(_PHASES),
    "rounds left": ROUNDS + 1,
    "event": len(DAYS) + 1,
    "farmers left": DAYS["farmer"] + 1,
    "seats that may still play a card": 7,
    **{f"share of {action} among the unseen cards": 11 for action in ("take", "shove", "hide")},
}
SEAT_INPUTS = {
    # If the scramble ended now.
    "eggs after this round": 28,
    "lead after this round": 25,
    "that lead, for the rounds left": 31,
    "eggs lost to the farmer": 9,
    "eggs at stake with the farmer": 10,
    "eggs laid": 4,
    "eggs laid if it takes the heaviest card": 4,
    "eggs laid if it loses its heaviest card": 4,
    "size": 7,
    "lead in size": 9,
    "heaviest card on its plate": 4,
    "heaviest card on another plate": 4,
    # What it can still do.
    "place in the order of acting": 9,
    "card played": 4,
    "cards in hand": 9,
    **{f"{action} cards": 4 for action in ACTIONS_A_SEAT},
    "cards that it can play now": 9,
    "cards that it may eat": 4,
    "weight that it may eat": 8,
    "heaviest card that it may eat": 4,
    "card stashed this round": 6,
    "waits for a card": 2,
}


def inputs(state: State, viewer: int | None) -> Inputs:
    """Describe a state, which may be in the middle of a deal."""
    phase, yard, plates, hands, stashes, played, _, _ = state
    seats, rounds_left, in_round = len(plates), ROUNDS - yard.round, phase in _PHASES
    unseen = yard.action_deck
    if viewer is not None:
        unseen += sum(hands[:viewer] + hands[viewer + 1 :], ())
    keeps_farmer_away = yard.day == "storm" and not yard.storm_spent
    table = (
        seats,
        viewer is None,
        _PHASES.get(phase, 0),
        rounds_left,
        _DAYS[yard.day] if yard.day and (in_round or keeps_farmer_away) else len(DAYS),
        yard.day_deck.count("farmer"),
        played.count(None) if in_round else 0,
        *_shares(len(unseen), unseen.count("take"), unseen.count("shove"), unseen.count("hide")),
    )
    day = yard.day if in_round else None
    eggs = _eggs(day, sizes_of(plates), yard.eggs, played if day == "farmer" else (), rounds_left)
    served = seats
    if phase in ("feed", "deal"):
        served = -len(yard.feed_deck if phase == "feed" else yard.action_deck) % seats
    rows = []
    for seat, (feed, place) in enumerate(zip(_feed(plates), _places(state), strict=True)):
        hand, stash, is_known = hands[seat], stashes[seat], viewer in (None, seat)
        will_stash = phase == "feed" and seat >= served and yard.stashed[seat]
        has_stashed = in_round and yard.stashed[seat] and not will_stash
        card = played[seat] if in_round or played[seat] == "hoard" else None
        rows.append(
            (
                *eggs[seat],
                *feed,
                place,
                _PLAYED["hoard" if will_stash else card],
                *_hand(hand if is_known else len(hand), in_round and not card),
                *_stash(stash if is_known else len(stash), has_stashed),
                seat >= served,
            )
        )
    return table, rows


def _places(state: State) -> list[int]:
    """Number the seats in the order in which they will act, in this scramble or else the next."""
    phase, yard, _, _, stashes, played, passed, awaited = state
    seats = len(played)
    first = awaited[0] if awaited else yard.round - (phase in _PHASES)
    places, ahead = [_RACING] * seats, 0
    for turn in range(first, first + seats):
        seat = turn % seats
        if awaited and played[seat] and len(stashes[seat]) == yard.stashed[seat]:
            places[seat] = _DONE
        elif awaited and passed[seat]:
            places[seat] = _PASSED
        elif yard.ordered:
            places[seat], ahead = ahead, ahead + 1
    return places


@lru_cache(maxsize=4096)
def _shares(total: int, *counts: int) -> tuple[int, ...]:
    return tuple(min(round(16 * count / max(total, 1)), 10) for count in counts)


@lru_cache(maxsize=4096)
def _eggs(
    day: Day | None, sizes: tuple[int, ...], eggs: tuple[int, ...], played: Played, rounds_left: int
) -> list[tuple[int, ...]]:
    """Describe the eggs that each seat would have if the scramble ended now."""
    struck = strike(day, sizes, eggs, played)
    laid = laying(sizes) if day else (0,) * len(eggs)
    totals = [*map(sum, zip(eggs, struck, laid, strict=True))]
    scale, is_farmer = 3 / sqrt(rounds_left + 0.5), day == "farmer"
    return [
        (
            min(totals[seat], 27),
            _centred(totals[seat] - rival, 12),
            _centred(round(scale * (totals[seat] - rival)), 15),
            min(-struck[seat], 8) if is_farmer else 0,
            min((eggs[seat] + 1) // 2, 9) if is_farmer and played[seat] != "hide" else 0,
        )
        for seat, rival in enumerate(_best_of_others(totals))
    ]


@lru_cache(maxsize=16384)
def _feed(plates: Piles) -> Sequence[tuple[int, ...]]:
    """Describe each seat's plate beside the others."""
    sizes, rows = sizes_of(plates), []
    heaviest = [max(map(WEIGHTS.__getitem__, plate), default=0) for plate in plates]
    for seat, rival in enumerate(_best_of_others(sizes)):
        prize, _, source = max((card, sizes[n], n) for n, card in enumerate(heaviest) if n != seat)
        taken = put(put(sizes, source, sizes[source] - prize), seat, sizes[seat] + prize)
        lost = put(sizes, seat, sizes[seat] - heaviest[seat])
        laid = (laying(sizes)[seat], laying(taken)[seat], laying(lost)[seat])
        size, lead = min(sizes[seat], 6), _centred(sizes[seat] - rival, 4)
        rows.append((*laid, size, lead, heaviest[seat], prize))
    return rows


@lru_cache(maxsize=16384)
def _hand(hand: tuple[Action, ...] | int, may_play: bool) -> tuple[int, ...]:
    """Describe a hand. Of a hidden one, only the size is given."""
    if isinstance(hand, int):
        return min(hand, 8), *[0] * len(ACTIONS_A_SEAT), 8 * may_play
    playable = 4 * ("take" in hand) + 2 * ("shove" in hand) + ("hide" in hand)
    counts = (min(hand.count(action), 3) for action in ACTIONS_A_SEAT)
    return min(len(hand), 8), *counts, playable * may_play


@lru_cache(maxsize=4096)
def _stash(stash: tuple[Feed, ...] | int, has_stashed: bool) -> tuple[int, ...]:
    """Describe a stash. Of a hidden one, only the size is given."""
    if isinstance(stash, int):
        return min(stash - has_stashed, 3), 7 * (stash > has_stashed), 0, 5 * has_stashed
    weights = [WEIGHTS[card] for card in stash]
    newest = 1 + weights.pop() if has_stashed else 0
    return min(len(weights), 3), min(sum(weights), 6), max(weights, default=0), newest


def _best_of_others(values: Sequence[int]) -> list[int]:
    *_, second, best = sorted(values)
    return [second if value == best else best for value in values]


def _centred(value: int, most: int) -> int:
    """Limit a number to `most` either way, and shift it so that it is not negative."""
    return most + max(-most, min(value, most))

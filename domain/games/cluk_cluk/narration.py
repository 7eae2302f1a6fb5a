"""Cluk Cluk in sentences. The web app has the same ones in js/games/cluk-cluk/narration.js."""

from collections.abc import Sequence
from typing import assert_never

from domain.games.cluk_cluk.dealer import Fact, Fed, Struck
from domain.games.cluk_cluk.moves import Move
from domain.games.narration import Narration
from domain.text import count_of, join_words

_RULES = """\
Each round (or turn) shows an event. Each seat then gets a feed card on its plate and a secret \
action card, which it keeps until played.
Feed weighs: slim 0, regular 1, double 2, hormones 3. Your size is the weight on your plate.
In the scramble you may play one action card a round:
- take: move a feed card from another plate to yours.
- shove: move a feed card from any plate to another seat's.
- hide: the farmer cannot find you this round.
- hoard: your next round's feed card goes to your secret stash, and not to your plate.
You may also eat stashed cards, from the round after they came: they go to your plate.
Any move but a pass lets those who passed move again. The scramble ends when all who can act \
have passed. If it is ordered, seats move in turn; in a race, whoever is first.
Then the event strikes. Farmer: the largest chickens not hiding lose half their eggs, rounded up. \
Weasel: all lose an egg. Great day: all gain one. Storm: a farmer who comes next is skipped.
Then all lay. The largest lays 3 eggs, or 2 if tied. Of the others, the smallest lay 0, the second \
largest lay 2, the third largest 1, and the rest 0. Plates are then cleared."""

_DAYS = {
    "farmer": "the farmer is coming",
    "weasel": "a weasel is about",
    "great_day": "a great day",
    "ordinary_day": "an ordinary day",
    "storm": "a storm",
}


def narrate_move(move: Move, seat: int, names: Sequence[str]) -> str:
    match move["type"]:
        case "hoard":
            return "will hoard the next feed card"
        case "take":
            return f"takes the {move['card']} feed from {names[move['source']]}"
        case "shove":
            source = "their own plate" if move["source"] == seat else names[move["source"]]
            return f"shoves the {move['card']} feed from {source} to {names[move['target']]}"
        case "hide":
            return "hides from the farmer"
        case "eat":
            return f"eats the {move['card']} feed from their stash"
        case "pass":
            return "passes"
        case _:
            assert_never(move)


def narrate_fact(fact: Fact, names: Sequence[str]) -> str:
    match fact["type"]:
        case "shuffled":
            order = f": {', '.join(fact['cards'])}" if fact["cards"] else ""
            return f"The {fact['deck']} deck of {fact['count']} cards is shuffled{order}."
        case "farmer_kept_away":
            return "The storm keeps the farmer at home."
        case "round_began":
            return f"Round {fact['round']}: {_DAYS[fact['event']]}."
        case "fed":
            return (
                f"Feeding time: {join_words(_portion(fact, *seat) for seat in enumerate(names))}."
            )
        case "dealt":
            known = [f"{names[s]} gets {card}" for s, card in enumerate(fact["cards"]) if card]
            return f"Everyone draws an action card{': ' if known else ''}{join_words(known)}."
        case "struck":
            return _narrate_strike(fact, names)
        case "laid":
            layers = zip(names, fact["sizes"], fact["eggs"], strict=True)
            laid = (
                f"{name} (size {size}) lays {count_of(n, 'egg')}" for name, size, n in layers if n
            )
            return f"{join_words(laid)}."
        case _:
            assert_never(fact)


def _portion(fact: Fed, seat: int, name: str) -> str:
    return (
        f"{name} {'stashes' if fact['stashed'][seat] else 'gets'} {fact['cards'][seat] or 'a card'}"
    )


def _narrate_strike(fact: Struck, names: Sequence[str]) -> str:
    if fact["event"] == "great_day":
        return "Everyone gains an egg."
    if fact["event"] not in ("farmer", "weasel"):
        return "The scramble is over."
    if fact["event"] == "weasel" and all(fact["eggs"]):
        return "The weasel takes an egg from everyone."
    losses = [f"{count_of(-n, 'egg')} from {names[s]}" for s, n in enumerate(fact["eggs"]) if n]
    return f"The {fact['event']} takes {join_words(losses) or 'nothing'}."


NARRATION = Narration(
    move=narrate_move,
    fact=narrate_fact,
    endings={"feed_gone": "with the most eggs"},
    rules=_RULES,
)

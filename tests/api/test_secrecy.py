"""Two games that differ only in cards a viewer has not seen look the same to that viewer."""

import json
import re
from random import Random

import pytest

from domain.games.registry import GAMES
from domain.log.chain import salt_of
from domain.log.randomness import CommittedRandomness
from domain.log.schema import by_type
from tests.support.api import frames, ok

NOISE = re.compile(r"\b[0-9a-f]{24,}\b|\d{4}-\d\d-\d\dT[\d:.]+Z")
GUESSES = {
    "piou-piou": [{"card": card} for card in ("fox", "hen", "rooster", "nest")] + [{"target": 1}],
    "cluk-cluk": [{"card": "double"}, {"source": 1, "card": "hormones"}],
}
TABLES = [("piou-piou", {"first_seat": 0, "max_turns": 8}), ("cluk-cluk", {"scramble": "race"})]


def twin_deck(name, label, deck, viewer):
    """Differs wherever `viewer` will not look: seat 1's newest cards, and the deck's bottom."""
    deck = list(deck)
    if name == "piou-piou":
        # Four turns each discard the dealt hands; what is drawn after that stays in hand.
        unseen = [i for i in range(8, len(deck)) if not (viewer == 0 and i in (8, 10, 12, 14))]
    elif label == "action":
        unseen = [i for i in range(1, len(deck)) if not (viewer == 0 and i % 2 == 0)][1:]
    elif label == "feed":
        unseen = [3, *range(8, len(deck))]  # the card that seat 1 stashes, and rounds never played
    else:
        unseen = list(range(8, len(deck)))
    cards = [deck[i] for i in unseen]
    for place, card in zip(unseen, cards[::-1], strict=True):
        deck[place] = card
    return deck


def fixed_deck(label, cards):
    deck = sorted(cards)
    Random(label).shuffle(deck)
    if label == "action":
        deck.insert(1, deck.pop(deck.index("hoard")))
    if label == "feed":
        deck.insert(3, deck.pop(deck.index("hormones")))
        deck.append(deck.pop(deck.index("slim")))
    return deck


def script(name, shown):
    """The same moves in both games: the oldest card, or one hoard and then passes."""
    if name == "piou-piou":
        return {"type": "discard", "card": shown["view"]["hand"][0]}
    hoards = shown["you"] == 1 and shown["turn"] == 1 and not shown["view"]["played"][1]
    return {"type": "hoard" if hoards else "pass"}


def everything(world, name, game, viewer):
    """What each route says now, refusals included."""
    shown = viewer.see(game)
    answers = [viewer.get(path) for path in (game, f"{game}/events", "/v1/me", "/v1/games")]
    answers += viewer.get(game, after=0, wait=1), viewer.get(f"{game}/commitment")
    if not shown["result"]:
        answers += viewer.get(f"{game}/replay"), viewer.get(f"{game}/evidence")
        answers += viewer.get(f"{game}/hands"), viewer.get(f"{game}/hands", at=shown["seq"])
        answers += viewer.get("/v1/open-tables"), viewer.get(f"{game}/analysis")
        if shown["step"] in (0, 3):
            answers.append(viewer.post(f"{game}/disputes", {"reason": "show me"}))
        answers.append(viewer.get(f"{game}/disputes"))
        for kind in by_type(GAMES[name].shapes.move):
            moves = ({"type": kind, **fields} for fields in [{}, *GUESSES[name]])
            answers += [viewer.send(game, move) for move in moves if move not in shown["legal"]]
    return [f"{answer.status_code} {answer.text}" for answer in answers]


def check_salts(whole, shown, text):
    """No salt of a partly hidden event was ever given, as it would let the viewer test guesses."""
    seed = bytes.fromhex(whole[-1]["data"]["seed"])
    hidden = {event["seq"] for event, seen in zip(whole, shown, strict=True) if event != seen}
    given = {event["seq"] for event in whole if salt_of(seed, event["seq"]) in text}
    assert hidden
    assert given == set(range(1, max(given) + 1)) - hidden


def transcript(world, monkeypatch, name, options, seat, twin):
    def shuffle(_, label, cards):
        deck = fixed_deck(label, cards)
        return twin_deck(name, label, deck, seat) if twin else deck

    monkeypatch.setattr(CommittedRandomness, "shuffle", shuffle)
    world.db.call("FLUSHALL")
    players = [world.player("ada"), world.player("bo")]
    viewer = world.spectator if seat is None else players[seat]
    game, seen = players[0].create(name, **options), []
    for player in players:
        seen += everything(world, name, game, viewer)
        joined = player.join(game)
        seen += [json.dumps(joined)] if player is viewer else []
    while not (shown := viewer.see(game))["result"]:
        seen += everything(world, name, game, viewer)
        mover = players[shown["awaiting"][0]]
        quits = name == "cluk-cluk" and shown["turn"] == 4
        answer = mover.send(game, {"type": "resign"} if quits else script(name, mover.see(game)))
        seen += [json.dumps(ok(answer))] if mover is viewer and not ok(answer)["result"] else []
    replay = viewer.see(f"{game}/replay")
    assert replay["events"][-1]["data"]["seed"] not in "".join(seen)
    check_salts(replay["events"], viewer.events(game), "".join(seen))
    seen += everything(world, name, game, viewer)
    seen += [viewer.get(game, at=seq).text for seq in range(1, shown["seq"] + 1)]
    seen += [json.dumps(frame) for frame in frames(viewer.get(f"{game}/stream").iter_lines())]
    return [NOISE.sub("*", text) for text in seen], players[1].see(game)["view"]


@pytest.mark.parametrize("seat", [0, None], ids=["player", "spectator"])
@pytest.mark.parametrize(("name", "options"), TABLES)
def test_unseen_cards_change_nothing_on_any_route(real_world, monkeypatch, name, options, seat):
    one, other_seat = transcript(real_world, monkeypatch, name, options, seat, twin=False)
    two, its_twin = transcript(real_world, monkeypatch, name, options, seat, twin=True)
    assert other_seat["hand"] != its_twin["hand"]
    assert name == "piou-piou" or other_seat["stash"] != its_twin["stash"]
    assert one == two


@pytest.mark.parametrize("name", GAMES)
def test_a_spectator_cannot_tell_one_opening_deal_from_another(real_world, monkeypatch, name):
    def opening(deal):
        def shuffle(_, label, cards):
            is_secret = label in ("draw-0", "action")
            return Random(deal if is_secret else 0).sample(sorted(cards), len(cards))

        monkeypatch.setattr(CommittedRandomness, "shuffle", shuffle)
        real_world.db.call("FLUSHALL")
        ada, bo = real_world.player("ada"), real_world.player("bo")
        game = ada.create(name, **dict(TABLES)[name])
        ada.join(game)
        seq, watcher = bo.join(game)["seq"], real_world.spectator
        seen = everything(real_world, name, game, watcher)
        seen += [watcher.get(game, at=at).text for at in range(1, seq + 1)]
        return NOISE.sub("*", "".join(seen)), str([p.see(game)["view"]["hand"] for p in (ada, bo)])

    views, hands = zip(*map(opening, range(4)), strict=True)
    assert len(set(hands)) > 1
    assert len(set(views)) == 1

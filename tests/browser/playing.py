"""Making a move by tapping what a person would."""

from collections import Counter

LABELS = {
    "lay": "Lay an egg",
    "hatch": "Hatch a chick",
    "defend": "Chase the fox off",
    "concede": "Give up an egg",
    "pass": "Pass",
    "hoard": "Hoard next round",
    "hide": "Hide now",
}
PREFERRED = ["hatch", "steal", "lay", "defend", "eat", "hoard", "take", "shove", "hide"]


def choose(snapshot):
    """A move that gets the game on, and that tries every kind of move that the cards allow."""
    for kind in PREFERRED:
        for move in snapshot["legal"]:
            if move["type"] == kind:
                return move
    if snapshot["legal"][0]["type"] != "discard":
        return snapshot["legal"][0]
    spare = Counter(snapshot["view"]["hand"])
    spare.subtract(["hen", "hen", "rooster", "nest"])
    return {"type": "discard", "card": spare.most_common(1)[0][0]}


def tap(visitor, snapshot, move):
    kind, card = move["type"], move.get("card")
    names = [seat["name"] for seat in snapshot["seats"]]

    def pick(name):
        visitor.page.locator(f".dock button[data-card={name}]").first.click()

    def press(label):
        visitor.page.locator(".dock").get_by_text(label, exact=True).click()

    if kind in ("discard", "eat"):
        pick(card)
        press(f"{'Swap' if kind == 'discard' else 'Eat'} the {card}")
    elif kind == "steal":
        press("Send the fox")
        if sum(other["type"] == "steal" for other in snapshot["legal"]) > 1:
            press(f"Fox to {names[move['target']]}")
    elif kind in ("take", "shove"):
        pick(kind)
        owner = "My" if move["source"] == snapshot["you"] else f"{names[move['source']]}'s"
        press(f"{owner} {card}")
        if kind == "shove":
            press(f"To {names[move['target']]}")
    else:
        if kind in ("hoard", "hide"):
            pick(kind)
        press(LABELS[kind])


def play(visitor, snapshot, move):
    """Tap the move in, and check that it is the one that the server logged."""
    visitor.sees(snapshot["seq"])
    with visitor.page.expect_response("**/commands") as answer:
        tap(visitor, snapshot, move)
    assert answer.value.json()["events"][0]["data"]["move"].items() >= move.items()


def await_turn(visitor, game_id):
    """The next snapshot in which the visitor is to move, or the last."""
    snapshot = visitor.snapshot(game_id)
    while not snapshot["legal"] and not snapshot["result"]:
        snapshot = visitor.get(f"/v1/games/{game_id}?after={snapshot['seq']}&wait=20")
    return snapshot


def rush(visitor, game_id, until=lambda snapshot: False):
    """Play against house bots through the API, to the end or until a position comes."""
    while not (snapshot := await_turn(visitor, game_id))["result"] and not until(snapshot):
        visitor.post(f"/v1/games/{game_id}/commands", **choose(snapshot))
    return snapshot

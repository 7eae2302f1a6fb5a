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
    """Choose a move that advances the game. Over a game, this tries every kind of move."""
    for kind in PREFERRED:
        for move in snapshot["legal"]:
            if move["type"] == kind:
                return move
    if snapshot["legal"][0]["type"] != "discard":
        return snapshot["legal"][0]
    spare = Counter(snapshot["view"]["hand"])
    spare.subtract(["hen", "hen", "rooster", "nest"])
    return {"type": "discard", "card": spare.most_common(1)[0][0]}


def tap(user, snapshot, move):
    kind, card = move["type"], move.get("card")
    names = [seat["name"] for seat in snapshot["seats"]]

    def pick(name):
        user.page.locator(f".hand-controls button[data-card={name}]").first.click()

    def press(label):
        user.page.locator(".hand-controls").get_by_text(label, exact=True).click()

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


def play(user, snapshot, move):
    """Make the move by tapping, and check that the server logged the same move."""
    user.wait_for_seq(snapshot["seq"])
    with user.page.expect_response("**/commands") as answer:
        tap(user, snapshot, move)
    assert answer.value.json()["events"][0]["data"]["move"].items() >= move.items()


def wait_for_turn(user, game_id):
    """The next snapshot in which the user is to move, or the last."""
    snapshot = user.snapshot(game_id)
    while not snapshot["legal"] and not snapshot["result"]:
        snapshot = user.get(f"/v1/games/{game_id}?after={snapshot['seq']}&wait=20")
    return snapshot


def play_by_api(user, game_id, until=lambda snapshot: False):
    """Play against house bots through the API, to the end or until `until(snapshot)` holds."""
    while not (snapshot := wait_for_turn(user, game_id))["result"] and not until(snapshot):
        move = choose(snapshot) | {"step": snapshot["step"]}
        answer = user.api.post(f"/v1/games/{game_id}/commands", json=move)
        assert answer.is_success or answer.json()["code"] == "stale", answer.text  # a lost race
    return snapshot

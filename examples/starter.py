"""A bot for both games. See it ranked: roost bot starter:play --game piou-piou"""


def play(position):
    legal = position.snapshot["legal"]
    for kind in ("defend", "hatch", "lay", "steal", "take", "eat"):
        liked = [move for move in legal if move["type"] == kind]
        if liked:
            return position.random.choice(liked)
    return position.random.choice(legal)

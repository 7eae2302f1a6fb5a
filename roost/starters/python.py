"""A Python bot for both games. It needs only the standard library.

Saved as my_bot.py, it runs as a function or as a program:

    roost arena piou-piou my_bot:play heuristic
    roost arena piou-piou "exec:python3 my_bot.py" heuristic

To be told how each game ended, set `play.on_game_end` to a function that takes the final position.
"""

import json
import sys
from random import Random
from types import SimpleNamespace


def play(position):
    legal = position.snapshot["legal"]
    for kind in ("defend", "hatch", "lay", "steal", "take", "eat"):
        liked = [move for move in legal if move["type"] == kind]
        if liked:
            return position.random.choice(liked)
    return position.random.choice(legal)


def main():
    """Read a line for each turn, and answer with a line. Print anything else to sys.stderr."""
    if hasattr(play, "on_game_end"):
        print(json.dumps({"on_game_end": True}), flush=True)
    games = {}  # the events so far, by game id
    for line in sys.stdin.buffer:
        turn = json.loads(line)
        for game in turn["finished"]:
            games.pop(game, None)
        snapshot = turn["snapshot"]
        events = games.setdefault(snapshot["id"], [])
        events += turn["events"]
        position = SimpleNamespace(snapshot=snapshot, events=events, random=Random(turn["seed"]))
        if snapshot["result"]:
            play.on_game_end(position)
        print(json.dumps({} if snapshot["result"] else play(position)), flush=True)


if __name__ == "__main__":
    main()

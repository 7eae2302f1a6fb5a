"""The list of steps, and the choices that steps on several subjects share."""

import re
import unicodedata

STEPS = {}
"""Each step's function and weight, by name. A step that has nothing to act on does nothing."""

GAMES = ("piou-piou", "cluk-cluk")
BOTS = ("random", "heuristic", "expert", "gentle")
NAMES = ("fox", "ada", "zoë", "bob", "hen", "Мира")


def step(weight):
    """Declare a step. One of twice the weight is taken twice as often."""

    def declare(function):
        STEPS[function.__name__] = function, weight
        return function

    return declare


def anyone(run, *likely):
    """Return a player: mostly one of `likely` who is not banned, and now and then any at all."""
    free = run.model.free_players()
    if run.chance(0.07):
        return run.dice.choice(list(run.model.players))
    return run.dice.choice([name for name in likely if name in free] or free)


def any_spelling(run, name):
    """Return a name as it is, in capitals, or in another Unicode form."""
    wide = "".join(chr(ord(it) + 0xFEE0) if it.isascii() else it for it in name)
    return run.dice.choice([name, name.upper(), unicodedata.normalize("NFD", name), wide])


def as_typed(run, name):
    """Return a name as another player might give it: in any spelling, or as its alias."""
    return run.dice.choice([any_spelling(run, name), run.model.shown_name(name)])


FREE_TEXT = re.compile(r"""[^"]+'s cup, [^"]+?ish \([^"]+?\)""")
"""What `any_text` gives, with or without aliases."""


def any_text(run):
    """Return free text that names two players, one of them also inside a longer word."""
    first, second = (run.dice.choice(list(run.model.players)) for _ in range(2))
    return f"{any_spelling(run, first)}'s cup, {second}ish ({second.upper()})"

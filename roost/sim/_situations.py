"""Positions that are made from a hand and a score."""

from typing import Any

import orjson

from domain.log.chain import unhashed_event
from domain.log.randomness import PlayoutRandomness
from domain.log.schema import fields_of, validation_error
from domain.table.state import Wait
from domain.text import join_words
from roost.bots.position import Position
from roost.sim._states import new_table, rules_named, seeded, state_of


def make_position(
    game: str, seats: int = 2, *, seat: int = 0, seed: int | None = None, **given: Any
) -> Position:
    """Make a position in which `seat` is to move, from its `hand`, the score and any options.

    What is not given is dealt at random. Raise `ValueError` if the position is impossible.
    """
    rules, random = rules_named(game), seeded(seed)
    if rules.arranger is None:
        raise ValueError(f"{rules.title} cannot make a position from a description")
    # As JSON, tuples and arrays become lists. Any other type becomes text, which is refused below.
    given = orjson.loads(orjson.dumps(given, repr, orjson.OPT_SERIALIZE_NUMPY))
    fields, option_names = fields_of(rules.arranger.situation), fields_of(rules.shapes.options)
    if unknown := given.keys() - fields.keys() - option_names.keys():
        known = join_words([*fields, *option_names])
        raise ValueError(f"a position of {rules.title} has no {min(unknown)!r}; it has {known}")
    options = {name: given.pop(name) for name in option_names if name in given}
    if reason := validation_error(given, rules.arranger.situation, ""):
        raise ValueError(reason.removeprefix("."))
    table, (created, started, *_) = new_table(rules, seats, options, random)
    if seat not in range(seats):
        raise ValueError(f"this table's seats are 0 to {seats - 1}, not {seat!r}")
    new = rules.setup(seats, table.options)
    state, facts = rules.arranger.arrange(new, int(seat), given, PlayoutRandomness(random))
    wait = Wait(1, rules.awaited(state), table.at)
    awaited = {"step": 1, "turn": rules.turn(state), "seats": [*wait.seats], "deadline": None}
    events = [created, started]
    for fact in (*facts, {"type": "awaited", **awaited}):
        events.append(unhashed_event(fact, len(events) + 1, table.at))
    table = table._replace(state=state, wait=wait, seq=len(events), hash=events[-1]["hash"])
    return state_of(table, events, random).position(int(seat))

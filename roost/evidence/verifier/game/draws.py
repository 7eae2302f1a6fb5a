"""Count the draws of entropy that a player gave the server: rule 11 of docs/spec/evidence.md.

A server that refuses a join has seen its entropy all the same. Only the player's record shows that.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from domain.log.chain import Event
from roost.evidence.verifier.game.acts import Act
from roost.evidence.verifier.game.history import has_event
from roost.evidence.verifier.game.saved import Sent


class DrawFindings(NamedTuple):
    """`sent_once` has the players who sent one join, which is their only one in the log."""

    sent_once: set[str]
    cautions: list[str]


def judge_draws(sent: Sequence[Sent], acts: Sequence[Act], events: Sequence[Event]) -> DrawFindings:
    found = DrawFindings(set(), [])
    joins = [act for act in acts if act.kind == "join"]
    was_dealt = any(event["type"] == "started" for event in events)
    seatings = {act.name: act for act in acts if act.kind in ("join", "leave")}
    for name, join in seatings.items():
        if was_dealt and join.kind == "join":
            draws = _draws(sent, join, events)
            is_only_join = sum(act.name == name for act in joins) == 1
            if is_only_join and [draw["command"] for draw in draws] == [join.command]:
                found.sent_once.add(name)
            found.cautions.extend(_cautions(join, draws, joins))
    return found


def _draws(sent: Sequence[Sent], join: Act, events: Sequence[Event]) -> list[Sent]:
    """Return a player's distinct requests to join, less those made once they had their seat."""
    draws: dict[str | int, Sent] = {}
    for place, item in enumerate(sent):
        seen = item.get("seen")
        was_seated = seen and seen["seq"] >= join.seq and has_event(events, seen)
        if (item["name"], item["command"].get("type")) == (join.name, "join") and not was_seated:
            draws[item.get("signature") or place] = item
    return list(draws.values())


def _cautions(join: Act, draws: Sequence[Sent], joins: Sequence[Act]) -> Iterator[str]:
    name, draws = join.name, [draw for draw in draws if "seen" in draw]
    seqs = [draw["seen"]["seq"] for draw in draws if draw["command"] == join.command]
    others = [act for act in joins if act.name != name]
    if between := [act for act in others if seqs and min(seqs) < act.seq <= max(seqs)]:
        yield (
            f"the record shows that {name} sent the same entropy before and after "
            f"{between[0].name} joined (seq {between[0].seq}), so the deal may have been picked"
        )
    logged = [act.command for act in joins if act.name == name]
    if seqs and any(draw["command"] not in logged for draw in draws):
        yield (
            f"the record shows that {name} sent several draws of entropy, and the log does not "
            "have them all, so the server may have chosen among the deals"
        )

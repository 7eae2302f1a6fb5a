"""Say for each seat what a sound replay proves, and what is still the server's word."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal, TypedDict

from domain.log.chain import Event
from domain.text import count_of, join_words
from roost.evidence.protocol.statements import Statement
from roost.evidence.verifier.game.acts import Act

_Claim = tuple[bool, str]
"""Whether something is proved, and what."""


class SeatVerdict(TypedDict):
    """What is `proved` about one seat, and what is `unproved`: only the server's word.

    `key` is the key bound to the seat. `stand_ins` are the seqs that were sent without it.
    """

    seat: int
    name: str
    kind: Literal["player", "bot"]
    key: str | None
    stand_ins: list[int]
    proved: list[str]
    unproved: list[str]


def seat_verdicts(
    events: Sequence[Event],
    acts: Sequence[Act],
    statements: Mapping[int, Statement],
    recorded: Collection[str],
    sent_once: Collection[str],
) -> list[SeatVerdict]:
    """Return a verdict for each seat that was taken at the end.

    The statements, and the records of the `recorded` players, must have passed their checks.
    `sent_once` are the players whose record shows that they sent their entropy just once.
    """
    joins: dict[int, Act] = {}
    for act in acts:
        if act.kind == "join":
            joins[act.seat] = act
        elif act.kind == "leave":
            del joins[act.seat]
    moves = Counter((e["data"]["seat"], e["data"]["by"]) for e in events if e["type"] == "moved")
    was_dealt = any(event["type"] == "started" for event in events)
    verdicts: list[SeatVerdict] = []
    for seat, place in enumerate(events[0]["data"]["seats"]):
        join = joins.get(seat)
        own = [act for act in acts if join and act.name == join.name]
        if join:
            is_recorded = join.name in recorded
            claims = [
                *_key_claims(join, is_recorded),
                *_command_claims(own, statements, is_recorded),
            ]
            if was_dealt:
                claims += _deal_claims(join, joins, statements, is_recorded, join.name in sent_once)
            if timeouts := moves[seat, "timeout"]:
                claims.append(
                    (False, f"that no move came in time ({count_of(timeouts, 'timeout')})")
                )
        elif place["kind"] == "bot":
            legal = count_of(moves[seat, "bot"], "legal move")
            claims = [(True, legal), (False, "that it saw only its own cards")]
        else:
            continue
        verdicts.append(
            {
                "seat": seat,
                "name": join.name if join else place["name"],
                "kind": "player" if join else "bot",
                "key": join.key if join else None,
                "stand_ins": [
                    act.seq
                    for act in own
                    if act.seq in statements and statements[act.seq]["replaces"]
                ],
                "proved": [text for is_proved, text in claims if is_proved],
                "unproved": [text for is_proved, text in claims if not is_proved],
            }
        )
    return verdicts


def list_seqs(seqs: Sequence[int]) -> str:
    """Name some events, as in `seq 4, 9 and 12`."""
    more = [f"{len(seqs) - 12} more"] if len(seqs) > 12 else []
    return f"seq {join_words([*seqs[:12], *more])}"


def _key_claims(join: Act, is_recorded: bool) -> Iterator[_Claim]:
    if join.key and is_recorded:
        yield True, f"by your record, the seat's key is this player's: {join.key}"
    elif join.key:
        yield False, f"that the seat's key is this player's: {join.key}"


def _command_claims(
    own: Sequence[Act], statements: Mapping[int, Statement], is_recorded: bool
) -> Iterator[_Claim]:
    for kind in ("resignation", "leave", "move"):
        all_seqs = [act.seq for act in own if act.kind == kind]
        unsigned = [seq for seq in all_seqs if seq not in statements]
        overrides = [seq for seq in all_seqs if seq in statements and statements[seq]["replaces"]]
        if signed := len(all_seqs) - len(unsigned) - len(overrides):
            yield True, f"the seat's key signed {count_of(signed, kind)}"
        for seqs, how in ((overrides, " without the seat's key"), (unsigned, "")):
            if seqs:
                where = f" ({list_seqs(seqs)})" if how or kind != "move" else ""
                sent = f"this player sent {count_of(len(seqs), kind)}{how}{where}"
                yield is_recorded, f"by your record, {sent}" if is_recorded else f"that {sent}"


def _deal_claims(
    join: Act,
    joins: Mapping[int, Act],
    statements: Mapping[int, Statement],
    is_recorded: bool,
    was_sent_once: bool,
) -> Iterator[_Claim]:
    if not join.command["entropy"]:
        yield False, "that the deal was not picked: this seat has no entropy"
    elif join.seq not in statements:
        if is_recorded:
            yield True, "by your record, the entropy is this player's"
        whose = "" if is_recorded else "is this player's, and "
        yield False, f"that the entropy {whose}came after the seed was fixed"
    else:
        yield True, "the seat's key signed its entropy after the seed was fixed"
        # A join that the player had not seen may have been chosen with their entropy known.
        seen = statements[join.seq]["seen"]["seq"]
        if later := [other.name for other in joins.values() if other != join and other.seq > seen]:
            names = join_words(later, "or")
            yield False, f"that it did not pick the deal with {names}, whose entropy may be later"
        elif was_sent_once:
            how = "by your record, its entropy was sent once, after all other entropy"
            yield True, f"{how}, so nobody picked the deal against this seat"
        else:
            yield False, "that it did not learn this seat's entropy early, from another join"

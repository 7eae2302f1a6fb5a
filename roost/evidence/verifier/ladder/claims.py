"""Says of a sound ladder what is proved, and what is still the server's word."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from domain.ladders.state import Ladder
from domain.names import player_id
from domain.text import count_of, join_words
from roost.evidence.verifier.ladder.games import CheckedGame

Claim = tuple[bool, str]
"""Whether something is proved, and what."""

_MOST_NAMES = 8


def claims_of(
    ladder: Ladder, records: Sequence[Any], checked: Mapping[str, CheckedGame], checkpoints: int
) -> Iterator[Claim]:
    yield True, f"each of the {len(records)} records is one that the ladder's rules allow there"
    if checked:
        games = count_of(len(checked), "replay")
        yield (
            True,
            f"{games}: each is sound, is the game that was paired, and is recorded as it ended",
        )
    if checkpoints:
        yield True, f"the log extends {count_of(checkpoints, 'saved checkpoint')}"
    else:
        yield False, "that the log was not rewritten: no earlier checkpoint was given"
    yield False, "that no game was offered and then left out, but to those whose files were given"
    if ladder.terms["hosted"]:
        yield from _hosted_claims(ladder, records)
    else:
        yield from _entry_claims(records)
        yield from _deal_claims(checked)
    for entrant in ladder.entrants.values():
        if entrant.listed_as and player_id(entrant.listed_as) != player_id(entrant.name):
            yield False, f"that {entrant.name} had the invitation of {entrant.listed_as}"
    figures = [seat for game in ladder.games.values() for seat in game.figures or ()]
    timeouts, faults = sum(it.timeouts for it in figures), sum(it.faults for it in figures)
    if timeouts:
        yield False, f"that no move came in time ({count_of(timeouts, 'timeout')})"
    if faults:
        yield False, f"that the players reported {count_of(faults, 'fault')}"
    if ladder.status == "stopped":
        yield False, "that the host stopped the ladder, and chose when"
    ties = "" if ladder.roster else "the choice among equally due pairings, "
    yield False, f"all times, {ties}and that nobody saw or showed a hidden card"


def _hosted_claims(ladder: Ladder, records: Sequence[Any]) -> Iterator[Claim]:
    versions = count_of(len({it["digest"] for it in records if "digest" in it}), "submission")
    host = ladder.terms["creator"]
    yield False, f"that the host, {host}, ran the {versions} whose digests are logged, unchanged"
    yield False, "that the host, who held every seat's key and saw its cards, favoured nobody"


def _entry_claims(records: Sequence[Any]) -> Iterator[Claim]:
    acts = [it for it in records if it["type"] == "entered" or it.get("reason") == "left"]
    if signed := sum(bool(it.get("statement")) for it in acts):
        share = f"{signed} of the {len(acts)} entries and withdrawals"
        yield True, f"the keys that are listed signed {share}, with the terms"
        yield False, "that each key is its entrant's: compare the fingerprints with them"
    if names := sorted({it["name"] for it in acts if not it.get("statement")}):
        yield (
            False,
            f"that {_some_of(names)} entered and withdrew as the log says, with no signature",
        )


def _deal_claims(checked: Mapping[str, CheckedGame]) -> Iterator[Claim]:
    deals = [game.deal for game in checked.values() if game.deal]
    if fixed := sum(deal.is_fixed for deal in deals):
        share = f"{fixed} of {count_of(len(deals), 'deal')}"
        yield True, f"nobody could pick {share} without the key of every player at the table"
    if others := len(deals) - fixed:
        yield False, f"that nobody picked {count_of(others, 'deal')} not fixed by entrants' keys"
    keyless = Counter(name for deal in deals for name, key in deal.keys.items() if not key)
    for name, count in sorted(keyless.items()):
        yield False, f"the moves of {name}, who signed no entropy in {count_of(count, 'game')}"


def _some_of(names: Sequence[str]) -> str:
    more = [f"{len(names) - _MOST_NAMES} more"] if len(names) > _MOST_NAMES else []
    return join_words([*names[:_MOST_NAMES], *more])

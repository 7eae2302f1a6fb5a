"""Names what the rules allow, but a dishonest server or host could have used: rule 10."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from domain.ladders.entries import LadderGame
from domain.ladders.state import Ladder
from domain.text import count_of, join_words
from roost.evidence.protocol.entries import fingerprint
from roost.evidence.verifier.ladder.findings import Findings
from roost.evidence.verifier.ladder.games import CheckedGame

_VOIDED_FOR = {
    "dispute_upheld": "it was voided for a dispute",
    "discarded": "the operator discarded it, as after a restore",
}


def note_records(
    ladder: Ladder, records: Sequence[Any], checked: Mapping[str, CheckedGame], found: Findings
) -> None:
    for record in records:
        place = f"record {record['seq']}"
        match record:
            case {"type": "changed", "terms": terms}:
                changes = (
                    f"{name} to {json.dumps(value, ensure_ascii=False)}"
                    for name, value in terms.items()
                )
                found.caution(10, f"{place} changed {join_words(changes):.300}", kind="terms")
            case {"type": "withdrew", "name": name, "reason": "removed"}:
                found.caution(10, f"{place} removed {name} from the ladder", kind="removal")
            case {"type": act, "name": name, "statement": None}:
                detail = f"{name} had signed their entry, but {act} without that key in {place}"
                found.caution(10, detail, kind="key")
            case {"type": "voided" | "rated" | "forfeited" | "paired", "game": game_id}:
                _note_game(ladder.games[game_id], record, checked.get(game_id), found)


def keys_by_name(
    records: Sequence[Any], checked: Mapping[str, CheckedGame], found: Findings
) -> dict[str, list[str]]:
    """Return the keys of each name's entries and seats, and note each name that has several."""
    keys: dict[str, dict[str, None]] = {}
    used = [(it["name"], it["statement"]["key"]) for it in records if it.get("statement")]
    used += (pair for game in checked.values() if game.deal for pair in game.deal.keys.items())
    for name, key in used:
        if key:
            keys.setdefault(name, {})[key] = None
    for name, own in keys.items():
        if len(own) > 1:
            shown = join_words(map(fingerprint, list(own)[:5]))
            why = "Either they changed devices, or someone else used their name"
            found.caution(10, f"{name} has {count_of(len(own), 'key')}: {shown}. {why}", kind="key")
    return {name: list(own) for name, own in sorted(keys.items())}


def _note_game(game: LadderGame, record: Any, checked: CheckedGame | None, found: Findings) -> None:
    """Name each game that was dropped or not played out, as each is a way to pick results."""
    ranks, winners = game.ranks or [], checked.winners if checked else ()
    first = [row for row, rank in zip(game.rows, ranks, strict=False) if rank == 1]
    if record.get("unplayed"):
        seats = [game.rows[seat] for seat in record["left"] if 0 <= seat < len(game.rows)]
        absent = join_words(seats or ["the host's runner"])
        detail = f"it was never played: the server says that {absent} did not join"
        found.caution(4, detail, game.id, "forfeit" if first else "voided", first)
    elif reason := record.get("reason"):
        losers = [row for seat, row in enumerate(game.seated_rows) if seat not in winners]
        detail = _VOIDED_FOR.get(reason, f"it does not count: {reason}")
        found.caution(4, detail, game.id, "voided", losers if winners else ())
    elif "fixture" in record:
        absent = join_words(game.rows[len(game.rows) - game.absent :])
        detail = f"{absent} forfeited it: the log says that they were not entered"
        found.caution(10, detail, game.id, "forfeit", first)
    elif record["type"] == "rated" and checked and checked.timed_out:
        absent = join_words(game.rows[seat] for seat in checked.timed_out)
        detail = f"{absent} forfeited it: the server says that they ran out of time"
        found.caution(10, detail, game.id, "forfeit", first)

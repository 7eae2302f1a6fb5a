"""Checks that each paired game is there and is counted, and that no other game was played."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from domain.ladders.state import Ladder
from domain.ladders.tables import table_places
from domain.log.timestamps import Timestamp, add_millis
from domain.text import count_of, join_words
from roost.evidence.protocol.answers import Contradiction, check_receipt_proof
from roost.evidence.verifier.files.pool import with_progress
from roost.evidence.verifier.game import Saved
from roost.evidence.verifier.ladder.findings import Findings
from roost.evidence.verifier.ladder.folder import Download, Kept
from roost.evidence.verifier.ladder.games import GameToCheck, check_games
from roost.evidence.verifier.ladder.rules import VOIDED_BY_DECISION

_COUNTED_WITHIN_MS = 600_000
_CLOCKS_DIFFER_MS = 5000
_VOIDED_FOR = {
    "dispute_upheld": "it was voided for a dispute",
    "discarded": "the operator discarded it, as after a restore",
}


def check_accounts(
    download: Download,
    ladder: Ladder,
    saved: Mapping[str, Saved],
    keys: frozenset[str],
    jobs: int,
    found: Findings,
) -> int:
    """Check every paired game. Return the number of replays that were audited."""
    endings: dict[str, Any] = {}
    for record in download.records:
        if record["type"] in ("rated", "voided"):
            endings.setdefault(record["game"], record)
            _note_ending(ladder, record, found)
    files = {path.stem: path for path in download.games_folder.glob("[!.]*.json")}
    paired = {r["game"]: r["seats"] for r in download.records if r["type"] == "paired"}
    games = []
    for game_id, names in paired.items():
        ending, places = endings.get(game_id), table_places(ladder, names)
        if path := files.get(game_id):
            joining, own = ladder.games[game_id].joining, saved.get(game_id)
            games.append(
                GameToCheck(game_id, path, ladder.terms, places, joining, ending, own, keys)
            )
        elif ending and ending.get("reason") not in VOIDED_BY_DECISION:
            found.problem(
                4, f"record {ending['seq']} has its result, but its replay is missing", game_id
            )
    for game_id in sorted(files.keys() - paired.keys()):
        if "." not in game_id:
            found.problem(4, "it is among the ladder's games, but the log leaves it out", game_id)
    ended_at: dict[str, Timestamp | None] = {}
    unproved: Counter[str] = Counter()
    for game in with_progress(check_games(games, jobs)):
        found.problems += game.found.problems
        found.cautions += game.found.cautions
        unproved.update(game.unproved)
        if game.id in ladder.playing:
            ended_at[game.id] = game.ended_at
    _check_uncounted(ladder, endings, ended_at, found)
    for name, count in sorted(unproved.items()):
        detail = f"{name} signed no entropy in {count_of(count, 'game')}"
        found.caution(6, f"{detail}, so the server may have picked those deals against them")
    return len(games)


def check_kept_games(ladder: Ladder, kept: Kept, keys: frozenset[str], found: Findings) -> None:
    """Check that the log has each game that the server told a player it had made for it."""
    for game_id, created in dict(_proved_games(kept.games, ladder.id, keys)).items():
        if game_id in ladder.games:
            continue
        if ladder.status != "running" or add_millis(created, _CLOCKS_DIFFER_MS) < ladder.changed_at:
            found.problem(
                7, "the server signed that it made this game, but the log leaves it out", game_id
            )
        else:
            found.caution(7, "it may be newer than this download; download it again", game_id)


def _note_ending(ladder: Ladder, record: Any, found: Findings) -> None:
    """Name each game that was dropped, since to drop games is a way to pick deals."""
    game_id = record["game"]
    if record.get("unplayed"):
        rows = ladder.games[game_id].rows
        absent = join_words(
            [row for seat, row in enumerate(rows) if seat in record["left"]] or ["nobody"]
        )
        found.caution(
            4, f"it was never played: the server says that {absent} did not join", game_id
        )
    elif reason := record.get("reason"):
        found.caution(4, _VOIDED_FOR.get(reason, f"it does not count: {reason}"), game_id)


def _check_uncounted(
    ladder: Ladder,
    endings: Mapping[str, Any],
    ended_at: Mapping[str, Timestamp | None],
    found: Findings,
) -> None:
    newest = max((ladder.games[game_id].paired_at for game_id in endings), default="")
    for game_id in ladder.playing:
        at = ended_at.get(game_id)
        if ladder.status == "finished":
            found.problem(4, "the ladder has finished without counting it", game_id)
        elif at and add_millis(at, _COUNTED_WITHIN_MS) < newest:
            found.problem(
                4, f"it ended at {at} and is not counted, though much later games are", game_id
            )
        else:
            since = f"ended at {at}" if at else f"was paired at {ladder.games[game_id].paired_at}"
            found.caution(4, f"it {since}, and is not counted yet", game_id)


def _proved_games(
    receipt_proofs: Sequence[Any], ladder_id: str, keys: frozenset[str]
) -> Iterator[tuple[str, Timestamp]]:
    """Yield the id and time of each `created` of this ladder that a trusted key signed."""
    for receipt_proof in receipt_proofs:
        with suppress(Contradiction, AttributeError, LookupError, TypeError, ValueError):
            created = receipt_proof["events"][0]
            game_id = created["data"]["id"]
            check_receipt_proof(
                {**receipt_proof, "receipt": receipt_proof["opened"]}, game_id, keys.__contains__
            )
            if created["type"] == "created" and created["data"]["ladder"] == ladder_id:
                yield game_id, add_millis(created["at"], 0)  # it raises if that is no time

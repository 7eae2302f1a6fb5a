"""Checks that each paired game is there and is counted, and that no other game was played."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from domain.ladders.outcomes import VOIDED_BY_DECISION
from domain.ladders.state import Ladder
from domain.ladders.tables import table_places
from domain.log.timestamps import add_millis
from roost.evidence.verifier.files.pool import with_progress
from roost.evidence.verifier.game import Saved
from roost.evidence.verifier.ladder.findings import Findings
from roost.evidence.verifier.ladder.games import CheckedGame, GameToCheck, check_games

_COUNTED_WITHIN_MS = 600_000


def check_accounts(
    folder: Path,
    ladder: Ladder,
    records: Sequence[Any],
    saved: Mapping[str, Saved],
    keys: frozenset[str],
    jobs: int,
    found: Findings,
) -> dict[str, CheckedGame]:
    """Check every paired game against its replay in `folder`. Return those that have one."""
    endings: defaultdict[str, list[Any]] = defaultdict(list)
    for record in records:
        if record["type"] in ("rated", "voided"):
            endings[record["game"]].append(record)
    files = {path.stem: path for path in folder.glob("[!.]*.json")}
    paired = {r["game"]: r["seats"] for r in records if r["type"] == "paired"}
    games = []
    for game_id, names in paired.items():
        game, own_endings = ladder.games[game_id], endings.get(game_id, [])
        if path := files.get(game_id):
            places, own = table_places(ladder, names), saved.get(game_id)
            games.append(GameToCheck(game, path, ladder.terms, places, own_endings, own, keys))
        elif own_endings and (ending := own_endings[0]).get("reason") not in VOIDED_BY_DECISION:
            found.problem(
                4, f"record {ending['seq']} has its result, but its replay is missing", game_id
            )
    for game_id in sorted(files.keys() - paired.keys()):
        if "." not in game_id:
            found.problem(4, "it is among the ladder's games, but the log leaves it out", game_id)
    checked = {game.id: game for game in with_progress(check_games(games, jobs))}
    for each in checked.values():
        found.problems += each.found.problems
        found.cautions += each.found.cautions
    _check_uncounted(ladder, endings, checked, found)
    return checked


def _check_uncounted(
    ladder: Ladder,
    endings: Mapping[str, Any],
    checked: Mapping[str, CheckedGame],
    found: Findings,
) -> None:
    newest = max((ladder.games[game_id].paired_at for game_id in endings), default="")
    for game_id in ladder.playing:
        at = checked[game_id].ended_at if game_id in checked else None
        if ladder.status == "finished":
            found.problem(4, "the ladder has finished without counting it", game_id)
        elif at and add_millis(at, _COUNTED_WITHIN_MS) < newest:
            found.problem(
                4, f"it ended at {at} and is not counted, though much later games are", game_id
            )
        else:
            since = f"ended at {at}" if at else f"was paired at {ladder.games[game_id].paired_at}"
            found.caution(4, f"it {since}, and is not counted yet", game_id, "uncounted")

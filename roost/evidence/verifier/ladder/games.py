"""Audits each game of a ladder, and compares it with the ladder's records."""

import multiprocessing
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from domain.ladders.entries import LadderGame
from domain.ladders.terms import Terms
from domain.log.events import Place
from domain.log.timestamps import Timestamp
from domain.table.state import fold
from roost.evidence.protocol.seat_keys import bound_key
from roost.evidence.verifier.files.report_text import problem_line
from roost.evidence.verifier.files.sources import MAX_BYTES, Unreadable, display_name, read_bytes
from roost.evidence.verifier.game import NotAReplay, Saved, read_evidence, read_replay, verify
from roost.evidence.verifier.ladder.deals import Deal, check_deal
from roost.evidence.verifier.ladder.findings import Findings
from roost.evidence.verifier.ladder.game_rules import game_errors
from roost.processes import tie_to_parent

_FEW_GAMES = 200
"""So few are done sooner here than other processes can start."""


class GameToCheck(NamedTuple):
    """`endings` are the game's `rated` and `voided` records so far, with their evidence."""

    game: LadderGame
    path: Path
    terms: Terms
    places: list[Place]
    endings: list[Any]
    saved: Saved | None
    keys: frozenset[str]


class CheckedGame(NamedTuple):
    """What a game's replay showed. The fields after `found` are empty unless it is sound."""

    id: str
    found: Findings
    ended_at: Timestamp | None = None
    winners: Sequence[int] = ()
    timed_out: Sequence[int] = ()  # the seats that left for their timeouts
    deal: Deal | None = None


def check_games(games: Sequence[GameToCheck], jobs: int) -> Iterator[CheckedGame]:
    if jobs == 1 or len(games) <= _FEW_GAMES:
        yield from map(_check, games)
        return
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), tie_to_parent) as pool:
        yield from pool.map(_check, games, chunksize=32)


def _check(checked: GameToCheck) -> CheckedGame:
    game, found = checked.game, Findings()
    evidence_path = checked.path.with_name(f"{game.id}.evidence.json")
    try:
        replay = read_replay(read_bytes(str(checked.path)), MAX_BYTES)
        evidence = None
        if evidence_path.exists():
            evidence = read_evidence(read_bytes(str(evidence_path)), MAX_BYTES)
    except NotAReplay as error:
        raise Unreadable(f"{display_name(str(checked.path))}, or its evidence: {error}") from None
    report = verify(replay, (), checked.keys, evidence=evidence, saved=checked.saved)
    errors = [problem_line(problem) for problem in report["problems"]]
    if not errors and report["id"] != game.id:
        errors = [f"its file holds another game, {report['id']}"]
    for error_text in errors:
        found.problem(5, error_text, game.id)
    if errors:
        return CheckedGame(game.id, found)
    events, endings = replay["events"], checked.endings
    table = fold(events)
    winners = table.result["winners"] if table.result else []
    mismatches = list(
        game_errors(events, table, checked.terms, checked.places, game.joining, endings)
    )
    gained = [] if mismatches else [game.rows[seat] for seat in winners]
    if any(bound_key(seat.entropy) for seat in table.seats) and not report["signed"]:
        detail = "its players signed, but it has no evidence file by a trusted key"
        found.problem(5, detail, game.id)
    else:
        for caution in report["cautions"]:
            found.caution(5, caution, game.id, "game", gained)
    for error_text in mismatches:
        found.problem(6, error_text, game.id)
    if mismatches:
        return CheckedGame(game.id, found)
    proofs = endings[0].get("proofs", []) if endings else []
    leaves = (event["data"] for event in events if event["type"] == "left")
    timed_out = [seat for it in leaves if it["reason"] == "timeouts" for seat in it["seats"]]
    deal = (
        check_deal(events, table, game, proofs, checked.terms, found)
        if table.state is not None
        else None
    )
    return CheckedGame(game.id, found, table.at, winners, timed_out, deal)

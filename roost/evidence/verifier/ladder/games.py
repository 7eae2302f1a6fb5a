"""Audits each game of a ladder, and compares it with the ladder's records."""

import multiprocessing
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from domain.ladders.terms import Terms
from domain.log.events import Place
from domain.log.timestamps import Timestamp
from roost.evidence.protocol.seat_keys import bound_key
from roost.evidence.verifier.files.report_text import problem_line
from roost.evidence.verifier.files.sources import MAX_BYTES, Unreadable, display_name, read_bytes
from roost.evidence.verifier.game import NotAReplay, Saved, read_evidence, read_replay, verify
from roost.evidence.verifier.ladder.findings import Findings
from roost.evidence.verifier.ladder.rules import game_errors
from roost.processes import tie_to_parent

_FEW_GAMES = 200
"""So few are done sooner here than other processes can start."""


class GameToCheck(NamedTuple):
    """`ending` is the game's first `rated` or `voided` record, if it has one."""

    id: str
    path: Path
    terms: Terms
    places: list[Place]
    joining: tuple[str, ...]
    ending: Any
    saved: Saved | None
    keys: frozenset[str]


class CheckedGame(NamedTuple):
    """`unproved` are the players of a game that was dealt whose own key signed no entropy."""

    id: str
    found: Findings
    ended_at: Timestamp | None = None
    unproved: Sequence[str] = ()


def check_games(games: Sequence[GameToCheck], jobs: int) -> Iterator[CheckedGame]:
    if jobs == 1 or len(games) <= _FEW_GAMES:
        yield from map(_check, games)
        return
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), tie_to_parent) as pool:
        yield from pool.map(_check, games, chunksize=32)


def _check(game: GameToCheck) -> CheckedGame:
    found, evidence_path = Findings(), game.path.with_name(f"{game.id}.evidence.json")
    try:
        replay = read_replay(read_bytes(str(game.path)), MAX_BYTES)
        evidence = None
        if evidence_path.exists():
            evidence = read_evidence(read_bytes(str(evidence_path)), MAX_BYTES)
    except NotAReplay as error:
        raise Unreadable(f"{display_name(str(game.path))}, or its evidence: {error}") from None
    report = verify(replay, (), game.keys, evidence=evidence, saved=game.saved)
    errors = [problem_line(problem) for problem in report["problems"]]
    if not errors and report["id"] != game.id:
        errors = [f"its file holds another game, {report['id']}"]
    for error_text in errors:
        found.problem(5, error_text, game.id)
    if errors:
        return CheckedGame(game.id, found)
    events = replay["events"]
    joins = [event["data"] for event in events if event["type"] == "joined"]
    signers = [join["name"] for join in joins if bound_key(join["entropy"])]
    if signers and not report["signed"]:
        found.problem(
            5, "its players signed, but it has no evidence file by a trusted key", game.id
        )
    else:
        for caution in report["cautions"]:
            found.caution(5, caution, game.id)
    for error_text in game_errors(events, game.terms, game.places, game.joining, game.ending):
        found.problem(6, error_text, game.id)
    was_dealt = any(event["type"] == "started" for event in events)
    unproved = [join["name"] for join in joins if was_dealt and join["name"] not in signers]
    return CheckedGame(game.id, found, events[-1]["at"], unproved)

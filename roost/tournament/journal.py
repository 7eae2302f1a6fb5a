"""The file from which a tournament resumes: its terms and seed, and then a line for each game."""

import fcntl
import hashlib
import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, BinaryIO

from roost.arena.game import Outcome, SeatOutcome
from roost.arena.worker import Setup
from roost.bots.programs import Program
from roost.home import home_folder


class Journal:
    """An open journal. Raise `BlockingIOError` if another process has it."""

    def __init__(self, file: BinaryIO) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        self._file = file
        self.terms: dict[str, Any] = {}
        self.outcomes: list[Outcome] = []
        file.seek(0)
        sound = 0
        for line in file:
            if not self._read(line):
                break
            sound += len(line)
        file.truncate(sound)  # a crash can leave half a line; that game is played again
        file.seek(sound)

    def begin(self, terms: dict[str, Any]) -> None:
        """Drop what the journal holds, and begin another tournament."""
        self._file.seek(0)
        self._file.truncate()
        self.terms, self.outcomes = terms, []
        self._write(terms)

    def add(self, outcome: Outcome) -> None:
        """Record a game, without the long texts that have been saved elsewhere."""
        seats = [
            replace(seat, errors="", first_fault=None, end_problem=None) for seat in outcome.seats
        ]
        self.outcomes.append(Outcome(outcome.number, seats))
        self._write({"number": outcome.number, "seats": list(map(asdict, seats))})

    def _read(self, line: bytes) -> bool:
        try:
            record: Any = json.loads(line) if line.endswith(b"\n") else None
            if not self.terms:
                self.terms = {"seed": int(record["seed"]), **record}
            else:
                seats = [SeatOutcome(**seat) for seat in record["seats"]]
                self.outcomes.append(Outcome(record["number"], seats))
        except (ValueError, TypeError, KeyError):
            return False
        return True

    def _write(self, record: object) -> None:
        self._file.write(json.dumps(record).encode() + b"\n")
        self._file.flush()


def terms_of(setup: Setup) -> dict[str, Any]:
    """All that must be the same for a tournament to be resumed. The keys are shown to the user."""
    match = setup.match
    programs = [bot for bot in setup.bots if isinstance(bot, Program)]
    return {
        "game": match.game,
        "bots": list(match.bots),
        "games": match.games,
        "players": match.seats,
        "move seconds": setup.move_seconds,
        "bots' commands": _digest([(it.original or it).command for it in programs]),
        "bots' code": _digest([_code_of(program) for program in programs]),
        "seed": match.seed,
        "hiding of names": setup.hides_names or None,  # earlier journals do not say
    }


def default_path(terms: dict[str, Any]) -> Path:
    """Where the journal is kept without --out."""
    name = _digest([str(Path.cwd()), terms["game"], terms["bots"], terms["games"]])
    return home_folder() / "tournaments" / f"{name}.jsonl"


def _code_of(program: Program) -> list[str]:
    """Digest a bot's main file and, if it has a folder of its own, the like files beside it."""
    if not (main := program.source):
        return []
    files = [main]
    if main.suffix and main.parent != Path.cwd():
        files = sorted(file for file in main.parent.glob(f"*{main.suffix}") if file.is_file())
    return [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:24]

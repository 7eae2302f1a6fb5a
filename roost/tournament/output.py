"""Where a tournament's files and its bots' errors go."""

import re
from collections import Counter
from pathlib import Path

from domain.ladders.results import GameResult
from domain.ladders.spreadsheets import games_csv, standings_csv
from roost.arena.game import Outcome, save_replay
from roost.arena.progress import say
from roost.arena.schedule import Match
from roost.bots.calling import describe_end_problem
from roost.bots.text import escape_controls
from roost.tournament.page import report_html
from roost.tournament.results import AdjustedRow, Results

JOURNAL = "progress.jsonl"
_LOG_BYTES = 1024 * 1024
_TERMINAL_CHARACTERS = 2000
_FINAL_FILES = ("standings.csv", "games.csv", "report.html")


class Terminal:
    """Without --out: shows the start of each bot's standard error, and keeps no files."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._shown: Counter[int] = Counter()

    def add(self, outcome: Outcome) -> None:
        for seat in outcome.seats:
            room = _TERMINAL_CHARACTERS - self._shown[seat.entrant]
            if seat.errors and room > 0:
                self._shown[seat.entrant] += len(seat.errors)
                lines = seat.errors[:room].splitlines()
                if len(seat.errors) >= room:
                    lines.append("(no more is shown; --out DIR keeps it)")
                say("\n".join(f"{self._match.bots[seat.entrant]} | {line}" for line in lines))


class OutFolder:
    """The folder that --out names."""

    def __init__(self, match: Match, path: Path) -> None:
        self._match, self._path = match, path
        self._replays, self._errors = path / "replays", path / "errors"
        self._replays.mkdir(exist_ok=True)
        self._errors.mkdir(exist_ok=True)
        self._logs = [self._errors / name for name in _log_names(match.bots)]

    def add(self, outcome: Outcome) -> None:
        save_replay(self._match, outcome, self._replays)
        game = self._match.game_id(outcome.number)
        for seat in outcome.seats:
            forfeit = seat.forfeit and f"The bot forfeits. It {seat.forfeit}"
            ending = seat.end_problem and describe_end_problem(game, seat.end_problem)
            texts = seat.errors, seat.first_fault, forfeit, ending
            if parts := [text.rstrip() for text in texts if text]:
                _append(self._logs[seat.entrant], "\n".join([f"== {game}", *parts]))

    def finish(self, results: Results, games: list[GameResult]) -> None:
        texts = _standings_csv(results["standings"]), games_csv(games), report_html(results)
        for name, text in zip(_FINAL_FILES, texts, strict=True):
            (self._path / name).write_text(text, encoding="utf-8", newline="")


def remove_files(path: Path, game: str, bots: list[str]) -> None:
    """Remove the files that an earlier tournament wrote in a folder, and no others."""
    replays = [
        file
        for file in path.glob("replays/*.json")
        if re.fullmatch(rf"{re.escape(game)}-\d+", file.stem)
    ]
    logs = [path / "errors" / name for name in _log_names(bots)]
    for file in (*replays, *logs, *(path / name for name in _FINAL_FILES)):
        file.unlink(missing_ok=True)


def _standings_csv(rows: list[AdjustedRow]) -> str:
    if "adjusted_win_rate" not in rows[0]:
        return standings_csv(rows)
    lines = []
    for row in rows:
        low, high = row["adjusted_interval"] or (None, None)
        lines.append({**row, "adjusted_low": low, "adjusted_high": high})
    return standings_csv(lines, more=("adjusted_win_rate", "adjusted_low", "adjusted_high"))


def _log_names(bots: tuple[str, ...] | list[str]) -> list[str]:
    """A file name for each bot, which differs from the others even where case is ignored."""
    stems = [re.sub(r"[^\w-]+", "_", bot)[-60:].strip("_-") or "bot" for bot in bots]
    uses = Counter(stem.casefold() for stem in stems)
    return [
        f"{stem}.log" if uses[stem.casefold()] == 1 else f"{stem}.{number}.log"
        for number, stem in enumerate(stems, 1)
    ]


def _append(log: Path, text: str) -> None:
    with log.open("a", encoding="utf-8") as file:
        if file.tell() < _LOG_BYTES:
            file.writelines(f"{escape_controls(line.expandtabs())}\n" for line in text.splitlines())
            if file.tell() >= _LOG_BYTES:
                file.write("== This log is full. No more is kept.\n")

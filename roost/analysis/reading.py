"""Reads and analyses the games in a user's files, on all cores, and notes what is left out."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from domain.analysis.report import analyse
from domain.errors import TooNew
from domain.table.versions import rules_of
from roost.analysis.games import AnalysedGame, Place
from roost.analysis.ladders import DownloadedLadder
from roost.evidence.verifier.files.pairing import Pair
from roost.evidence.verifier.files.pool import on_all_cores, with_progress
from roost.evidence.verifier.files.replays import NotSound, is_ladder, replays_in, sound_log
from roost.evidence.verifier.files.sources import MAX_BYTES, Unreadable, display_name
from roost.evidence.verifier.game import NotAReplay, read_replay

NOT_SOUND, UNREADABLE = 1, 2
"""The exit statuses, as `roost verify` has them."""


class Choice(NamedTuple):
    """The game that the user has chosen among the files, by its id or its line. None is any."""

    game_id: str | None = None
    line: int | None = None


class _Failure(NamedTuple):
    message: str
    status: int


class Reader:
    """Reads one run's games. A bad file is told to `report`, and the others are still read.

    `left_out` counts, by reason, what was passed over. `failures` counts bad files by exit status.
    """

    def __init__(self, choice: Choice, jobs: int, report: Callable[[str], object]) -> None:
        self._choice, self._jobs, self._report = choice, jobs, report
        self._ladders: dict[Path, DownloadedLadder | None] = {}
        self.left_out = Counter[str]()
        self.failures = Counter[int]()

    def games(self, paths: Sequence[str]) -> Iterator[AnalysedGame]:
        """Yield each game once, in the order of the files."""
        work, seen = partial(_analyse, self._choice.game_id), set[bytes]()
        # An analysis takes much longer than an audit, so other processes are worth starting sooner.
        outcomes = on_all_cores(work, self._pairs(paths), self._jobs, few_batches=1)
        for outcome in with_progress(outcomes):
            if isinstance(outcome, _Failure):
                self._fail(outcome)
            elif isinstance(outcome, str):
                self.left_out[outcome] += 1
            elif outcome:
                # Not by id: every run of the arena gives its games the same ids.
                last_hash = bytes.fromhex(outcome.events[-1]["hash"])
                if last_hash in seen:
                    self.left_out["duplicate"] += 1
                else:
                    seen.add(last_hash)
                    yield self._as_on_its_ladder(outcome)

    def _pairs(self, paths: Sequence[str]) -> Iterator[Pair]:
        for path in paths:
            for source in replays_in(path, lambda name: self.left_out.update(["other_file"])):
                if self._choice.line in (None, source.line or 1) or source.error:
                    yield Pair(source, None)

    def _as_on_its_ladder(self, game: AnalysedGame) -> AnalysedGame:
        """Add what a downloaded ladder says of a game that lies in its folder of games."""
        folder, game_id = Path(game.place.file).absolute().parent.parent, game.analysis["id"]
        if ladder := self._ladder_in(folder):
            game.renamed, game.is_rated = ladder.names_in(game_id), not ladder.leaves_out(game_id)
        return game

    def _ladder_in(self, folder: Path) -> DownloadedLadder | None:
        if folder not in self._ladders:
            self._ladders[folder] = None
            try:
                self._ladders[folder] = DownloadedLadder(str(folder)) if is_ladder(folder) else None
            except Unreadable as error:
                instead = "its games are analysed without their versions, voided ones too"
                self._fail(_Failure(f"{error.message}; {instead}", UNREADABLE))
        return self._ladders[folder]

    def _fail(self, failure: _Failure) -> None:
        self.failures[failure.status] += 1
        self._report(failure.message)


def _analyse(game_id: str | None, pair: Pair) -> AnalysedGame | _Failure | str | None:
    """Analyse one replay, or give the reason to leave it out. This may run in another process."""
    place = Place(pair.replay.name, pair.replay.line)
    try:
        replay = read_replay(pair.replay.read(), MAX_BYTES)
        if game_id not in (None, replay.get("id")):
            return None
        events = sound_log(replay)
    except NotSound as error:
        return _Failure(f"{display_name(*place)}: {error}", NOT_SOUND)
    except NotAReplay as error:
        kind = "" if isinstance(error, TooNew) else "not a replay: "
        return _Failure(f"{display_name(*place)}: {kind}{error}", UNREADABLE)
    if rules_of(events[0]["data"]).evaluator is None:
        return "no_evaluator"
    return AnalysedGame(place, events, analyse(events))

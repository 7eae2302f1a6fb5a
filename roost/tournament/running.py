"""Plays a tournament, or what is left of one that was interrupted."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from domain.text import join_words
from roost.arena.adjusted import adjusted_rates
from roost.arena.pool import outcomes
from roost.arena.progress import progress, say
from roost.arena.worker import Setup
from roost.tournament.journal import Journal, default_path, terms_of
from roost.tournament.output import JOURNAL, OutFolder, Terminal, remove_files
from roost.tournament.results import Results, game_results, results_of


def run(setup: Setup, jobs: int, out: Path | None, *, any_seed: bool, restart: bool) -> Results:
    """Play the games that the journal lacks. With `any_seed`, a resumed one keeps its own seed."""
    terms = terms_of(setup)
    with _journal(out, terms) as journal:
        if any_seed and journal.terms and not restart:
            kept = {**terms, "seed": journal.terms["seed"]}
            terms = kept if out or kept == journal.terms else terms
        _resume_or_begin(journal, terms, out, restart)
        match = replace(setup.match, seed=terms["seed"])
        output = OutFolder(match, out) if out else Terminal(match)
        done = {outcome.number for outcome in journal.outcomes}
        left = [number for number in range(match.games) if number not in done]
        try:
            with (
                progress(match, faults_shown=1, done=len(done)) as show,
                closing(outcomes(replace(setup, match=match), left, jobs)) as played,
            ):
                for outcome in played:
                    output.add(outcome)
                    journal.add(outcome)
                    show(outcome)
        except KeyboardInterrupt:
            count = f"{len(journal.outcomes):,} of {match.games:,} games"
            again = "again without --restart" if restart else "again"
            say(f"\nStopped after {count}. To resume, run the same command {again}.")
            raise click.exceptions.Exit(1) from None
        games = game_results(match, journal.outcomes)
        adjusted = adjusted_rates(match, journal.outcomes) if setup.measures_luck else []
        results = results_of(match, games, adjusted)
        if isinstance(output, OutFolder):
            output.finish(results, games)
        return results


def _resume_or_begin(
    journal: Journal, terms: dict[str, Any], out: Path | None, restart: bool
) -> None:
    changed = [name for name in terms if terms[name] != journal.terms.get(name)]
    if journal.outcomes and not restart:
        if not changed:
            count = f"{len(journal.outcomes):,} of {terms['games']:,} games are played"
            say(f"Resuming: {count}. --restart begins again.")
            return
        other = f"another tournament, which differs in its {join_words(changed)}"
        if out:
            raise click.UsageError(f"{out} holds {other}; use a new folder, or add --restart")
        say(f"Beginning again: the interrupted run was {other}.")
    if out and journal.terms:
        remove_files(out, journal.terms["game"], journal.terms["bots"])
    journal.begin(terms)


@contextmanager
def _journal(out: Path | None, terms: dict[str, Any]) -> Iterator[Journal]:
    """Open the journal. One that is not in an --out folder is removed when all has gone well."""
    path = out / JOURNAL if out else default_path(terms)
    with ExitStack() as stack:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            journal, is_temporary = Journal(stack.enter_context(path.open("a+b"))), not out
        except OSError as error:
            cause = "another run is using it" if type(error) is BlockingIOError else error.strerror
            if out:
                raise click.ClickException(f"cannot write in {out}: {cause}") from None
            say(f"This run cannot be resumed without --out. It cannot write {path}: {cause}.")
            journal, is_temporary = Journal(stack.enter_context(tempfile.TemporaryFile())), False
        yield journal
        if is_temporary:
            path.unlink(missing_ok=True)

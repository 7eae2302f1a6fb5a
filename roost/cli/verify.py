"""`roost verify`: audit replays, with no store and no network."""

import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, islice
from typing import TypeVar

import click

from domain.text import count_of
from roost.evidence.verifier.files import report_text
from roost.evidence.verifier.files.across import (
    missing_games,
    with_forks_marked,
    with_later_evidence,
)
from roost.evidence.verifier.files.failures import exit_2_on_failure
from roost.evidence.verifier.files.findings import (
    MISSING,
    NOT_A_REPLAY,
    NOT_SOUND,
    SOUND,
    TOO_NEW,
    Audit,
    Finding,
    audit_pair,
)
from roost.evidence.verifier.files.pairing import Pairing
from roost.evidence.verifier.files.pool import on_all_cores, with_progress
from roost.evidence.verifier.files.sources import (
    MAX_BYTES,
    STANDARD_INPUT,
    Unreadable,
    display_name,
    expand_folders,
    read_bytes,
)
from roost.evidence.verifier.game import NotAReplay, Saved, read_keys, read_saved
from roost.machine import cores

T = TypeVar("T")

_EXIT_CODES = {SOUND: 0, NOT_SOUND: 1, MISSING: 1, NOT_A_REPLAY: 2, TOO_NEW: 2}
_COLOURS = {0: "green", 1: "red", 2: "yellow"}


@click.command()
@click.argument("files", nargs=-1, metavar="FILE...")
@click.option(
    "--receipt",
    "receipt_files",
    multiple=True,
    metavar="FILE",
    help="Receipts, saved answers or a client's record, which the log must fit. Repeatable.",
)
@click.option(
    "--public-key",
    "public_keys",
    multiple=True,
    metavar="KEY",
    help="Trust only this signer: a key in hex, or a saved /v1/keys. Repeatable.",
)
@click.option(
    "--ladder", metavar="DIR", help="Audit a ladder, as `roost ladder download` saved it."
)
@click.option(
    "--checkpoint",
    "checkpoint_files",
    multiple=True,
    metavar="FILE",
    help="With --ladder: a saved checkpoint, or a client's file for the ladder. Repeatable.",
)
@click.option("--strict", is_flag=True, help="Exit 1 on any caution too.")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each replay.")
@click.option(
    "--jobs", type=click.IntRange(1, 61), metavar="N", help="Processes to use; one a core if unset."
)
@exit_2_on_failure
def command(
    files: Sequence[str],
    receipt_files: Sequence[str],
    public_keys: Sequence[str],
    ladder: str | None,
    checkpoint_files: Sequence[str],
    strict: bool,
    as_json: bool,
    jobs: int | None,
) -> None:
    """Audit replays, or a ladder, offline.

    FILE is a replay, JSON Lines of them, a folder of such files, or - for standard input.
    A game's evidence file may be named too; NAME.evidence.json is found beside NAME.json.

    Sound means that the files keep the rules and fit each other. It does not mean that the server
    was fair: read the cautions, and docs/spec/trust.md.

    Exit 0: all are sound; 1: one is not sound, has a caution under --strict, or is missing from a
    folder though it has receipts; otherwise 2: one cannot be read, or is too new for this Roost.
    """
    if ladder is not None:
        if files:
            raise click.UsageError("Give either replay files or --ladder, not both.")
        # Imported here: ratings and the client would slow every audit of one game.
        from roost.cli._ladder_verdict import show_verdict
        from roost.evidence.verifier.ladder import verify_ladder

        keys, (saved, _) = _trusted_keys(public_keys), _saved_by_game(receipt_files)
        audit = Audit(saved, keys, is_only_replay=False, as_json=as_json)
        report = verify_ladder(ladder, checkpoint_files, audit, jobs or cores())
        show_verdict(ladder, report, as_json)
        sys.exit(0 if report["valid"] and not (strict and report["cautions"]) else 1)
    if checkpoint_files:
        raise click.UsageError("--checkpoint goes with --ladder.")
    if not files and sys.stdin.isatty():
        raise click.UsageError("Name a replay file, or pipe one in.")
    names = list(expand_folders(files or [STANDARD_INPUT]))
    if [*names, *receipt_files, *public_keys].count(STANDARD_INPUT) > 1:
        raise click.UsageError("Standard input can be read only once.")
    keys = _trusted_keys(public_keys)
    saved, saved_in = _saved_by_game(receipt_files)
    pairing = Pairing(names)
    pairs = pairing.pairs()
    first = list(islice(pairs, 2))
    audit = Audit(saved, keys, is_only_replay=len(first) == 1, as_json=as_json)
    audited = on_all_cores(partial(audit_pair, audit), chain(first, pairs), jobs or cores())
    findings = list(with_progress(audited))
    findings = list(with_later_evidence(findings, audit, pairing.unpaired))
    findings = with_forks_marked(findings, has_trusted_keys=keys is not None)
    unused = saved.keys() - {finding.game_id for finding in findings}
    is_collection = not audit.is_only_replay or any(map(os.path.isdir, files))
    if is_collection:
        findings += list(missing_games(findings, audit, saved_in))
        unused -= {finding.game_id for finding in findings}
    for finding in findings:
        _show(finding, as_json)
    statuses = Counter(finding.status for finding in findings)
    if len(findings) > 1 and not as_json:
        _show_totals(findings, statuses, has_trusted_keys=keys is not None)
    if unused and statuses[SOUND]:
        games = count_of(len(unused), "game")
        click.echo(f"Receipts for {games} with no replay here were not checked.", err=True)
    if strict and any(finding.cautions for finding in findings):
        sys.exit(1)
    sys.exit(min((_EXIT_CODES[status] for status in statuses if status != SOUND), default=0))


def _show(finding: Finding, as_json: bool) -> None:
    if as_json:
        click.echo(finding.json)
        return
    colour = "yellow" if finding.cautions else _COLOURS[_EXIT_CODES[finding.status]]
    headline = click.style(finding.headline, fg=colour)
    click.echo(f"{display_name(finding.name, finding.line)}: {headline}")
    for line in finding.lines:
        click.echo(f"  {line}")


def _show_totals(
    findings: Sequence[Finding], statuses: Counter[str], has_trusted_keys: bool
) -> None:
    listed = [SOUND, NOT_SOUND, NOT_A_REPLAY, *([TOO_NEW] if statuses[TOO_NEW] else [])]
    counts = [f"{statuses[status]} {status}" for status in listed]
    if cautions := [finding.cautions for finding in findings if finding.cautions]:
        counts[0] += f" (with {count_of(sum(cautions), 'caution')} in {len(cautions)} of them)"
    totals = ", ".join(counts)
    if statuses[MISSING]:
        totals += f"; {count_of(statuses[MISSING], 'game')} {MISSING}"
    noun = "replay" if any(finding.line for finding in findings) else "file"
    click.echo(f"\n{count_of(len(findings) - statuses[MISSING], noun)}: {totals}.")
    if statuses[SOUND] and not has_trusted_keys:
        click.echo(report_text.SIGNER_UNCHECKED)


def _trusted_keys(public_keys: Sequence[str]) -> frozenset[str] | None:
    return frozenset(key for given in public_keys for key in _keys(given)) or None


def _keys(given: str) -> list[str]:
    if not re.fullmatch(r"\s*[0-9a-fA-F]{16,}\s*", given):
        return _read("--public-key", given, read_keys)
    if len(given.strip()) != 64:
        raise Unreadable(f"--public-key: a key is 64 hex digits, not {len(given.strip())}")
    return [given.strip().lower()]


def _saved_by_game(names: Sequence[str]) -> tuple[dict[str, Saved], dict[str, str]]:
    """Return what the files hold for each game, and the name of the first file that has it."""
    by_game: dict[str, Saved] = {}
    saved_in: dict[str, str] = {}
    for name in expand_folders(names):
        for game_id, saved in _read("--receipt", name, read_saved).items():
            by_game.setdefault(game_id, Saved()).extend(saved)
            saved_in.setdefault(game_id, name)
    return by_game, saved_in


def _read(option: str, name: str, reader: Callable[[bytes, int], T]) -> T:
    try:
        return reader(read_bytes(name), MAX_BYTES)
    except NotAReplay as error:
        raise Unreadable(f"{option} {display_name(name)}: {error}") from None

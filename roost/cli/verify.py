"""`roost verify`: audit replays, with no store and no network."""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import click

from domain.errors import TooNew
from domain.text import count_of
from roost.audit import report_text
from roost.audit.files import (
    MAX_BYTES,
    STANDARD_INPUT,
    Unreadable,
    display_name,
    expand_folders,
    read_bytes,
)
from service.replays import NotAReplay, read_keys, read_receipts, read_replay, verify
from service.signing import Receipt

T = TypeVar("T")

SOUND, NOT_SOUND, NOT_A_REPLAY, TOO_NEW = "sound", "not sound", "not a replay", "too new"
_EXIT_CODES = {SOUND: 0, NOT_SOUND: 1, NOT_A_REPLAY: 2, TOO_NEW: 2}
_COLOURS = {SOUND: "green", NOT_SOUND: "red", NOT_A_REPLAY: "yellow", TOO_NEW: "yellow"}


class _Finding(NamedTuple):
    status: str
    headline: str
    lines: Iterable[str]
    report: Mapping[str, Any]


@click.command()
@click.argument("files", nargs=-1, metavar="FILE...")
@click.option(
    "--receipt",
    "receipt_files",
    multiple=True,
    metavar="FILE",
    help="Receipts that the log must fit: one, a list, JSON Lines, or saved answers. Repeatable.",
)
@click.option(
    "--public-key",
    "public_keys",
    multiple=True,
    metavar="KEY",
    help="Trust only this signer: a key in hex, or a saved /v1/keys. Repeatable.",
)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each file.")
def command(
    files: Sequence[str], receipt_files: Sequence[str], public_keys: Sequence[str], as_json: bool
) -> None:
    """Audit replays offline.

    FILE is a replay, a folder of them, or - for standard input.

    Exit 0: all are sound; 1: one is not sound; otherwise 2: one is not a replay, or is too
    new for this Roost.
    """
    if not files and sys.stdin.isatty():
        raise click.UsageError("Name a replay file, or pipe one in.")
    names = list(expand_folders(files or [STANDARD_INPUT]))
    if [*names, *receipt_files, *public_keys].count(STANDARD_INPUT) > 1:
        raise click.UsageError("Standard input can be read only once.")
    keys = {key for given in public_keys for key in _keys(given)} or None
    receipts = _receipts_by_game(receipt_files)
    is_only_file = len(names) == 1
    statuses: Counter[str] = Counter()
    unused = set(receipts)
    for name in names:
        finding = _audit_file(name, receipts, keys, is_only_file)
        statuses[finding.status] += 1
        unused -= {finding.report.get("id")}
        if as_json:
            click.echo(json.dumps({"file": name, **finding.report}))
        else:
            _show(name, finding, in_full=is_only_file or finding.status != SOUND)
    if not is_only_file and not as_json:
        _show_totals(statuses, has_trusted_keys=keys is not None)
    if unused and statuses[SOUND]:
        games = count_of(len(unused), "game")
        click.echo(f"Receipts for {games} with no replay here were not checked.", err=True)
        if unused == set(receipts):
            sys.exit(_EXIT_CODES[NOT_SOUND])
    sys.exit(min((_EXIT_CODES[status] for status in statuses if status != SOUND), default=0))


def _audit_file(
    name: str, receipts: Mapping[str, list[Receipt]], keys: set[str] | None, is_only_file: bool
) -> _Finding:
    try:
        replay = read_replay(read_bytes(name), MAX_BYTES)
    except NotAReplay as error:
        problems = [{"seq": None, "detail": str(error)}]
        failure = {"valid": False, "problems": problems, "error": error.kind}
        if isinstance(error, TooNew):
            return _Finding(TOO_NEW, str(error), (), {**failure, "too_new": True})
        return _Finding(NOT_A_REPLAY, f"not a replay: {error}", (), failure)
    own = receipts.get(str(replay.get("id")), [])
    if is_only_file and not own:
        # Otherwise a forger could avoid every receipt by changing the game's id.
        own = next(iter(receipts.values()), [])[:1]
    report = verify(replay, own, keys)
    if report["valid"]:
        return _Finding(SOUND, "sound", report_text.sound_lines(report, replay["events"]), report)
    lines = map(report_text.problem_line, report["problems"])
    return _Finding(NOT_SOUND, report_text.unsound_headline(report["problems"]), lines, report)


def _show(name: str, finding: _Finding, in_full: bool) -> None:
    click.echo(
        f"{display_name(name)}: {click.style(finding.headline, fg=_COLOURS[finding.status])}"
    )
    for line in finding.lines if in_full else ():
        click.echo(f"  {line}")


def _show_totals(statuses: Counter[str], has_trusted_keys: bool) -> None:
    listed = [SOUND, NOT_SOUND, NOT_A_REPLAY, *([TOO_NEW] if statuses[TOO_NEW] else [])]
    totals = ", ".join(f"{statuses[status]} {status}" for status in listed)
    click.echo(f"\n{statuses.total()} files: {totals}.")
    if statuses[SOUND] and not has_trusted_keys:
        click.echo(report_text.SIGNER_UNCHECKED)


def _keys(given: str) -> list[str]:
    if not re.fullmatch(r"\s*[0-9a-fA-F]{16,}\s*", given):
        return _read("--public-key", given, read_keys)
    if len(given.strip()) != 64:
        raise Unreadable(f"--public-key: a key is 64 hex digits, not {len(given.strip())}")
    return [given.strip().lower()]


def _receipts_by_game(names: Sequence[str]) -> dict[str, list[Receipt]]:
    by_game = defaultdict(list)
    for name in expand_folders(names):
        for receipt in _read("--receipt", name, read_receipts):
            by_game[receipt["game"]].append(receipt)
    return dict(by_game)


def _read(option: str, name: str, reader: Callable[[bytes, int], T]) -> T:
    try:
        return reader(read_bytes(name), MAX_BYTES)
    except NotAReplay as error:
        raise Unreadable(f"{option} {display_name(name)}: {error}") from None

"""Runs every check on a ladder, and prints the verdict."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import click

from domain.text import count_of, escape_controls
from roost.audit.files import display_name
from roost.audit.findings import Audit
from roost.audit.ladder.accounting import check_accounts, check_kept_games
from roost.audit.ladder.findings import Finding, Findings
from roost.audit.ladder.folder import read_download, read_kept
from roost.audit.ladder.log import check_checkpoints, fold_records
from roost.runner.standings_text import standings_lines
from service.ladders.detail import detail

_MOST_CAUTIONS_SHOWN = 20
_SIGNER_UNCHECKED = (
    "The signer is unchecked: the keys are the folder's own, and anyone can sign a made-up "
    "ladder. Pass --public-key with the service's saved /v1/keys."
)


def verify_ladder(folder: str, checkpoint_files: Sequence[str], audit: Audit, jobs: int) -> int:
    """Print the verdict on a downloaded ladder, and return the exit code."""
    download, kept, found = read_download(folder), read_kept(checkpoint_files), Findings()
    keys = audit.keys or frozenset(download.keys)
    report: dict[str, Any] = {"id": None, "records": len(download.records), "games": 0}
    report |= {"checkpoints": 0, "standings": None, "verdict": None}
    if ladder := fold_records(download, found):
        report["id"] = ladder.id
        report["checkpoints"] = check_checkpoints(download, ladder.id, kept, keys, found)
        report["games"] = check_accounts(download, ladder, audit.saved, keys, jobs, found)
        check_kept_games(ladder, kept, keys, found)
        if not found.problems:
            own = detail(ladder)
            report |= {"standings": own["standings"], "verdict": own["verdict"]}
    report = {
        "valid": not found.problems,
        "problems": sorted(found.problems, key=lambda problem: problem["game"] is None),
        "cautions": sorted(found.cautions, key=lambda caution: caution["game"] is not None),
        "signer": "trusted" if audit.keys else "unchecked",
        **report,
    }
    if audit.as_json:
        click.echo(json.dumps(report))
    else:
        headline, colour = ("sound", "green") if report["valid"] else ("not sound", "red")
        click.echo(f"{display_name(folder)}: {click.style(headline, fg=colour)}")
        for line in _lines(report):
            click.echo(f"  {escape_controls(line)}".rstrip())
    return 0 if report["valid"] else 1


def _lines(report: dict[str, Any]) -> Iterator[str]:
    yield from map(_sentence, report["problems"])
    cautions = report["cautions"]
    yield from (f"Caution: {_sentence(caution)}." for caution in cautions[:_MOST_CAUTIONS_SHOWN])
    if len(cautions) > _MOST_CAUTIONS_SHOWN:
        yield f"Caution: {len(cautions) - _MOST_CAUTIONS_SHOWN:,} more, which --json lists."
    if not report["valid"]:
        return
    sizes = f"{count_of(report['records'], 'record')} and {count_of(report['games'], 'replay')}"
    yield f"Ladder {report['id']}, {sizes}. Each game is paired once, is sound,"
    yield "has the ladder's options and entrants, and is recorded as its own log says."
    if fitting := report["checkpoints"]:
        yield f"The log extends {count_of(fitting, 'saved checkpoint')}."
    if report["signer"] == "unchecked":
        yield _SIGNER_UNCHECKED
    yield from ("The standings, computed again from the log:", "")
    yield from standings_lines(report["standings"], report["verdict"])


def _sentence(finding: Finding) -> str:
    return f"game {finding['game']}: {finding['detail']}" if finding["game"] else finding["detail"]

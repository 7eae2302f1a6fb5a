"""`roost replay`: narrate a game from its replay."""

import json
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import click

from domain.errors import TooNew
from domain.games.interface import Viewer
from domain.log.chain import Event
from domain.table.narration import Line, narrate
from domain.table.state import fold
from domain.table.text import table_lines
from domain.table.versions import rules_of
from domain.table.views import redact_event, snapshot
from domain.text import escape_controls
from roost.evidence.verifier.files import report_text
from roost.evidence.verifier.files.failures import exit_2_on_failure
from roost.evidence.verifier.files.sources import (
    MAX_BYTES,
    STANDARD_INPUT,
    Unreadable,
    display_name,
    read_bytes,
)
from roost.evidence.verifier.game import NotAReplay, read_replay, verify


@click.command()
@click.argument("file", required=False)
@click.option("--seat", type=click.IntRange(0), metavar="N", help="Only what this seat knew.")
@click.option(
    "--at", type=click.IntRange(1), metavar="SEQ", help="Show the table just after this event."
)
@click.option("--times", is_flag=True, help="Add each event's time, and each wait's deadline.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@exit_2_on_failure
def command(file: str | None, seat: Viewer, at: int | None, times: bool, as_json: bool) -> None:
    """Tell a game move by move.

    FILE is a replay, or - for standard input. One that is not sound is told up to its first
    bad event.

    Exit 0: sound; 1: not sound; 2: not a replay, or too new for this Roost.
    """
    if file is None and sys.stdin.isatty():
        raise click.UsageError("Name a replay file, or pipe one in.")
    file = STANDARD_INPUT if file is None else file
    try:
        replay = read_replay(read_bytes(file), MAX_BYTES)
    except TooNew as error:
        raise Unreadable(f"{display_name(file)}: {error}") from None
    except NotAReplay as error:
        raise Unreadable(f"{display_name(file)}: not a replay: {error}") from None
    if at and at > (last := len(replay["events"])):
        raise click.BadParameter(f"the log's events are 1 to {last}", param_hint="--at")
    problems = verify(replay)["problems"]
    first_bad = problems[0]["seq"] if problems else None
    events = replay["events"][: first_bad - 1] if first_bad else replay["events"]
    try:
        if len(events) >= (at or 1):
            for line in _lines(events[:at], seat, bool(at), times, as_json):
                click.echo(line)
    except (LookupError, TypeError, ValueError):
        # Without its seed a log can be checked only for form, so it may hold impossible events.
        if not problems:
            raise
    if problems:
        click.echo(f"\n{display_name(file)}: {report_text.unsound_headline(problems)}", err=True)
        for problem in problems:
            click.echo(f"  {report_text.problem_line(problem)}", err=True)
        sys.exit(1)


def _lines(
    events: Sequence[Event], seat: Viewer, as_table: bool, times: bool, as_json: bool
) -> Iterator[str]:
    created = events[0]["data"]
    if seat is not None and seat >= len(created["seats"]):
        last = len(created["seats"]) - 1
        raise click.BadParameter(f"this table's seats are 0 to {last}", param_hint="--seat")
    game = rules_of(created)
    narration = narrate(
        events if seat is None else (redact_event(game, event, seat) for event in events)
    )
    if as_table:
        yield from _table(events, list(narration)[-1], seat, as_json)
    elif as_json:
        narrated = [{**event, "text": text} for event, text in narration]
        yield json.dumps({"id": created["id"], "game": game.name, "you": seat, "events": narrated})
    else:
        viewpoint = "" if seat is None else f", as seat {seat} knew it"
        yield f"{game.title} ({escape_controls(created['id'])}){viewpoint}\n"
        width = len(str(len(events)))
        for event, sentence in narration:
            is_seating = event["type"] in ("joined", "unseated")
            text = f"{sentence} (seat {event['data']['seat']})" if is_seating else sentence
            if times:
                yield f"{event['seq']:>{width}}  {event['at']}  {text}"
            elif event["type"] != "awaited":
                yield f"{event['seq']:>{width}}  {text}"


def _table(events: Sequence[Event], last: Line, seat: Viewer, as_json: bool) -> Iterator[str]:
    table = fold(events)
    everyone = range(len(table.seats))
    if as_json:
        output: dict[str, Any] = {**snapshot(table, seat, table.at)}
        if seat is None:
            output["views"] = [snapshot(table, each, table.at)["view"] for each in everyone]
        yield json.dumps(output)
    else:
        yield f"After event {table.seq}, at {table.at}: {last.text}"
        yield from table_lines(table, everyone if seat is None else [seat])

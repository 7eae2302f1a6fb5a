"""`roost ladder download`: saves all that `roost verify --ladder` needs."""

import json
import re
import shlex
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click

from roost.cli._remote import ladder_id_in, uses_server
from roost.client import Client, Refused
from roost.client._home import append_lines
from roost.evidence.protocol.checkpoints import Checkpoint
from roost.runner.output import count_of, say

T = TypeVar("T")

_PROGRESS_EVERY = 500


@click.command()
@click.argument("link", metavar="LADDER")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), metavar="DIR")
@uses_server
def download(client: Client, link: str, folder: Path) -> None:
    """Save a ladder's log, evidence, checkpoint and games in DIR, for `roost verify --ladder DIR`.

    Anyone may. Run it again with the same DIR to add what is new.
    """
    games = download_ladder(client, ladder_id_in(client, link), folder)
    click.echo(f"Saved {count_of(games, 'game')}. To check the ladder:")
    click.echo(f"roost verify --ladder {shlex.quote(click.format_filename(folder))}")


def download_ladder(client: Client, ladder_id: str, folder: Path) -> int:
    """Save a ladder, and return the number of its games that are in the folder.

    The order matters while a ladder runs: the log must be newer than the standings, and must
    have every game that was fetched in bulk.
    """
    ladder = _ask(partial(client.ladder, ladder_id))
    _require_own_folder(folder, ladder_id)
    folder.mkdir(parents=True, exist_ok=True)
    _save(folder / "ladder.json", json.dumps(ladder, indent=2))
    games = _GameFiles(folder / "games")
    if not games.saved:
        _ask_if_there(lambda: games.save_in_bulk(client, ladder_id))
    note = _ask_if_there(partial(client.checkpoint, ladder_id))
    records = _ask(partial(client.ladder_events, ladder_id))
    if note is not None:
        records = records[: Checkpoint.parse(note).size]
    has_evidence = "signed_entries" in ladder  # a server of release 1.1 has neither
    evidence = _ask(partial(client.ladder_evidence, ladder_id)) if has_evidence else []
    evidence = [line for line in evidence if line["seq"] <= len(records)]
    _save(folder / "evidence.jsonl", "\n".join(map(json.dumps, evidence)))
    _save(folder / "events.jsonl", "\n".join(map(json.dumps, records)))
    if note is not None:
        append_lines(folder / "history.jsonl", {"checkpoint": note, "evidence": has_evidence})
        _save(folder / "checkpoint.txt", note.removesuffix("\n"))
    for game_id in (record["game"] for record in records if record["type"] == "paired"):
        if game_id not in games.saved and (
            replay := _ask_if_there(partial(client.replay, game_id))
        ):
            games.save(game_id, replay, _ask_if_there(partial(client.evidence, game_id)))
    _save(folder / "keys.json", json.dumps({"keys": _ask(client.public_keys)}, indent=2))
    return len(games.saved)


class _GameFiles:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self._folder = folder
        self.saved = {path.stem for path in folder.glob("*.json") if "." not in path.stem}

    def save_in_bulk(self, client: Client, ladder_id: str) -> None:
        evidence = None
        for document in client.replays(ladder=ladder_id, evidence=True):
            if document.get("format") == "roost-evidence":
                evidence = document
                continue
            if "error" not in document:
                self.save(document["id"], document, evidence)
            evidence = None

    def save(self, game_id: str, replay: Any, evidence: Any) -> None:
        """Write the replay last, so that a game with a replay is complete."""
        if not re.fullmatch("[0-9a-f]{24}", game_id):  # it must not name another folder
            raise ValueError(f"the server gave {game_id!r} as a game's id")
        if evidence:
            _save(self._folder / f"{game_id}.evidence.json", json.dumps(evidence))
        _save(self._folder / f"{game_id}.json", json.dumps(replay))
        self.saved.add(game_id)
        if len(self.saved) % _PROGRESS_EVERY == 0:
            say(f"{len(self.saved):,} games so far.")


def _require_own_folder(folder: Path, ladder_id: str) -> None:
    if not folder.is_dir() or all(path.name.startswith(".") for path in folder.iterdir()):
        return
    with suppress(OSError, ValueError, LookupError, TypeError):
        if json.loads((folder / "ladder.json").read_bytes())["id"] == ladder_id:
            return
    problem = "it has files that are not this ladder's; name a new folder"
    raise click.BadParameter(problem, param_hint="DIR")


def _ask(call: Callable[[], T]) -> T:
    """Make a call, and wait for as long as the server's rate limit requires."""
    while True:
        try:
            return call()
        except Refused as error:
            if error.code != "rate_limited":
                raise
            time.sleep(error.retry_after or 1)


def _ask_if_there(call: Callable[[], T]) -> T | None:
    """Return None for a game that is unfinished, lost or damaged, or a route of a newer release."""
    try:
        return _ask(call)
    except Refused as error:
        if error.status not in (404, 409, 500):
            raise
        return None


def _save(path: Path, text: str) -> None:
    """Replace a file in one step, so that an interrupted download leaves no half of one."""
    draft = path.with_name(".draft")
    draft.write_bytes(f"{text}\n".encode())
    draft.replace(path)

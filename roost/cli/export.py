"""`roost export`."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from domain.errors import TooNew
from domain.games.registry import GAMES
from domain.text import count_of, join_words
from roost.cli import _store
from roost.evidence.verifier.game import as_text
from service.bootstrap import Service
from service.errors import CorruptLog, RequestError
from service.games.periods import period
from service.ladders.writer import require_ladder
from service.storage.game_search import GameSearch
from service.storage.ids import is_id

Write = Callable[[str, Mapping[str, Any]], object]
"""Saves a document, under a file name if it gets a file of its own."""


@click.command("export")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--game", "games", multiple=True, metavar="GAME", help="A game's id, or its kind.")
@click.option("--player", metavar="NAME", help="Only this player's games.")
@click.option("--opponent", metavar="NAME", help="Only games against this player.")
@click.option("--winner", metavar="NAME", help="Only the games that this player won.")
@click.option("--loser", metavar="NAME", help="Only the games that this player lost.")
@click.option("--ladder", metavar="ID", help="Only this ladder's games.")
@click.option("--since", metavar="TIME", help="Created from this day (UTC) or timestamp on.")
@click.option("--until", metavar="TIME", help="Created up to this day, or before this timestamp.")
@click.option("--jsonl", is_flag=True, help="Make FOLDER one file of JSON Lines; - is stdout.")
@_store.uses_store
@_store.key_file
def command(
    folder: Path,
    games: tuple[str, ...],
    jsonl: bool,
    store: _store.StoreFlags,
    key_file: Path | None,
    **filters: str | None,
) -> None:
    """Write finished games' replays to FOLDER, one file a game, with any evidence beside it.

    A private game is written only when it, or its ladder, is named by its id.
    """
    ids = [game for game in games if game not in GAMES]
    if unknown := [game for game in ids if not is_id(game)]:
        raise click.UsageError(
            f"--game {unknown[0]!r} is no game's id, nor {join_words(GAMES, 'or')}"
        )
    if ids and any(filters.values()):
        raise click.UsageError("give either games' ids, or filters such as --player and --ladder")
    if not jsonl and folder.is_file():
        raise click.UsageError(f"{str(folder)!r} is a file; give a folder, or add --jsonl")
    search = _search([game for game in GAMES if game in games or not games], filters)
    console, failed = Console(stderr=True), 0
    with (
        store.opened(lambda: _store.existing_key(store.data_dir, key_file)) as service,
        Progress(
            *Progress.get_default_columns(),
            MofNCompleteColumn(),
            console=console,
            disable=not console.is_terminal,
            redirect_stdout=False,
        ) as progress,
    ):
        _check_names(service, search)
        search = search.with_names(lambda name: service.accounts.house_bot_meant(name) or name)
        found = service.store.game_index.matching(search) if search.games else ()
        ids += (game["id"] for game in found)
        with _writer(folder, jsonl) as write:
            for game_id in progress.track(ids, description="Exporting"):
                if problem := _export(service, game_id, write):
                    _store.say(f"{game_id!r}: {problem}")
                    failed += 1
    is_piped = jsonl and str(folder) == "-"
    place = "standard output" if is_piped else folder
    click.echo(f"Wrote {count_of(len(ids) - failed, 'sound replay')} to {place}.", err=is_piped)
    if failed:
        raise click.ClickException(f"{count_of(failed, 'game')} gave no sound replay")


def _search(kinds: list[str], filters: Mapping[str, Any]) -> GameSearch:
    try:
        since, until = period(filters["since"], filters["until"])
    except RequestError as error:
        raise click.UsageError(f"--{error.detail}") from None
    given: dict[str, Any] = {name: value or None for name, value in filters.items()}
    given |= {"since": since, "until": until}
    return GameSearch(kinds, "finished", **given)


def _check_names(service: Service, search: GameSearch) -> None:
    """Refuse a mistyped name or ladder, which would look like a search with no match."""
    if search.ladder:
        require_ladder(service.store.ladders, search.ladder)
    for flag in ("player", "opponent", "winner", "loser"):
        if (name := getattr(search, flag)) and not service.accounts.house_bot_meant(name):
            service.accounts.registered_name(name, f"--{flag}")


def _export(service: Service, game_id: str, write: Write) -> str | None:
    try:
        log = service.store.games.load(game_id)
        if not (log and log.table.result):
            return "it is not finished" if log else "there is no such game"
        evidence = service.game_evidence.file_if_any(log)
    except (CorruptLog, TooNew) as error:
        return str(error)
    if evidence:
        write(f"{game_id}.evidence.json", evidence)
    write(f"{game_id}.json", replay := service.game_evidence.replay(log))
    return None if replay["signature"] else "it fails its audit, and was written unsigned"


@contextmanager
def _writer(place: Path, jsonl: bool) -> Iterator[Write]:
    """A file gets its name only when it is whole."""

    def write_file(name: str, document: Mapping[str, Any]) -> None:
        place.mkdir(parents=True, exist_ok=True)
        draft = (place / name).with_suffix(".part")
        draft.write_text(as_text(document))
        draft.replace(place / name)

    if jsonl and str(place) == "-":
        yield lambda _, document: sys.stdout.write(as_text(document))
        return
    try:
        if not jsonl:
            yield write_file
            return
        if place.is_dir():
            raise click.UsageError(f"{str(place)!r} is a folder; with --jsonl, name a file")
        is_special = place.exists() and not place.is_file()  # a pipe or a device
        draft = place if is_special else place.with_name(f"{place.name}.part")
        with draft.open("w") as file:
            yield lambda _, document: file.write(as_text(document))
        if not is_special:
            draft.replace(place)
    except OSError as error:
        raise click.ClickException(f"cannot write to {place}: {error.strerror}") from None

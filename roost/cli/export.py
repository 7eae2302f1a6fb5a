"""`roost export`."""

from pathlib import Path

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from domain.bots import HOUSE_BOTS
from domain.errors import TooNew
from domain.games.registry import GAMES
from domain.text import count_of, join_words
from roost.cli import _store
from service.bootstrap import Service
from service.errors import CorruptLog
from service.replays import as_text
from service.storage.game_search import GameSearch
from service.storage.ids import is_id


@click.command("export")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--game", "games", multiple=True, metavar="GAME", help="A game's id, or its kind.")
@click.option("--player", metavar="NAME", help="Only this player's games.")
@click.option("--ladder", metavar="ID", help="Only this ladder's games.")
@_store.uses_store
@_store.key_file
def command(
    folder: Path,
    games: tuple[str, ...],
    player: str | None,
    ladder: str | None,
    data_dir: Path,
    redis_url: str | None,
    key_file: Path | None,
) -> None:
    """Write finished games' replays to FOLDER, one file a game.

    A private game is written only when it is named by its id.
    """
    ids = [game for game in games if game not in GAMES]
    if unknown := [game for game in ids if not is_id(game)]:
        raise click.UsageError(
            f"--game {unknown[0]!r} is no game's id, nor {join_words(GAMES, 'or')}"
        )
    if ids and (player or ladder):
        raise click.UsageError("give either games' ids, or --player and --ladder")
    kinds = [game for game in GAMES if game in games or not games]
    search = GameSearch(kinds, "finished", player, ladder)
    console, written, failed = Console(stderr=True), 0, 0
    with (
        _store.opened(
            data_dir, redis_url, lambda: _store.existing_key(data_dir, key_file)
        ) as service,
        Progress(
            *Progress.get_default_columns(),
            MofNCompleteColumn(),
            console=console,
            disable=not console.is_terminal,
        ) as progress,
    ):
        if ladder:
            service.ladder_queries.load(ladder)
        if player and player not in HOUSE_BOTS:
            service.accounts.registered_name(player, "--player")
        index = service.store.game_index
        wanted = ids + [game["id"] for game in (index.matching(search) if kinds else ())]
        for game_id in progress.track(wanted, description="Exporting"):
            if problem := _export(service, game_id, folder):
                _store.say(f"{game_id!r}: {problem}")
                failed += 1
            else:
                written += 1
    click.echo(f"Wrote {count_of(written, 'sound replay')} to {folder}.")
    if failed:
        raise click.ClickException(f"{count_of(failed, 'game')} gave no sound replay")


def _export(service: Service, game_id: str, folder: Path) -> str | None:
    try:
        log = service.store.games.load(game_id)
    except (CorruptLog, TooNew) as error:
        return str(error)
    if not (log and log.table.result):
        return "it is not finished" if log else "there is no such game"
    replay = service.game_queries.replay(log)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        draft = folder / f"{game_id}.part"
        draft.write_text(as_text(replay))
        draft.replace(folder / f"{game_id}.json")
    except OSError as error:
        raise click.ClickException(f"cannot write to {folder}: {error.strerror}") from None
    return None if replay["signature"] else "it fails its audit, and was written unsigned"

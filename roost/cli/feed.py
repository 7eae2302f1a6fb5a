"""`roost feed`."""

import hashlib
import json
import time
from functools import partial
from operator import itemgetter
from pathlib import Path

import click

from roost.cli._remote import require_player, uses_server
from roost.client import Client, Refused
from roost.home import home_folder
from roost.runner.outages import Outages

_WAIT_SECONDS = 30
_PAUSE_SECONDS = 1


@click.command()
@click.option("--mine", is_flag=True, help="Your own games, private ones too, and your rulings.")
@click.option("--follow", is_flag=True, help="Go on waiting for entries, until Ctrl-C.")
@click.option(
    "--from",
    "start",
    metavar="oldest|now|CURSOR",
    help="Begin here, and not at the remembered place.",
)
@click.option(
    "--cursor-file",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Remember the place here.  [default: a file in $ROOST_HOME for this server and feed]",
)
@partial(uses_server, needs_token=itemgetter("mine"))
def command(
    client: Client, mine: bool, follow: bool, start: str | None, cursor_file: Path | None
) -> None:
    """Print what has happened to a server's games since the last run, as JSON Lines.

    The first run begins at the oldest entry that is kept.
    """
    if mine:
        require_player(client)
    file = cursor_file or _usual_file(client)
    if not file.parent.is_dir():
        raise click.BadParameter(f"there is no folder {file.parent}", param_hint="--cursor-file")
    if start is None and file.exists():
        start = file.read_text(encoding="utf-8-sig", errors="replace").strip()
    place = _Place(client, mine, None if start == "oldest" else start, file)
    has_more = place.print_page(wait=0)
    while has_more and not follow:
        has_more = place.print_page(wait=0)
    outages = Outages("no entry is lost")
    while follow:
        with outages.tolerated():
            place.print_page(wait=0 if outages.is_down else _WAIT_SECONDS)
        if outages.is_down:
            time.sleep(_PAUSE_SECONDS)


class _Place:
    """A reader's place in a feed, which is saved after each page has been printed."""

    def __init__(self, client: Client, mine: bool, cursor: str | None, file: Path) -> None:
        self._client, self._mine, self._cursor, self._file = client, mine, cursor, file

    def print_page(self, wait: float) -> bool:
        """Print the next entries. Return whether there are more."""
        try:
            page = self._client.feed(self._cursor, mine=self._mine, wait=wait)
        except Refused as error:
            if error.field == "cursor":
                error.detail += ". To begin anew, give `--from oldest` or `--from now`"
            raise
        click.echo("".join(f"{json.dumps(entry)}\n" for entry in page["entries"]), nl=False)
        self._cursor = page["next"]
        with click.open_file(self._file, "w", atomic=True) as file:
            file.write(f"{self._cursor}\n")
        return page["more"]


def _usual_file(client: Client) -> Path:
    player_id = (client.token or "").strip().partition(".")[0]
    folder = home_folder() / "feeds"
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(exist_ok=True)
    return folder / hashlib.sha256(f"{client.url} {player_id}".encode()).hexdigest()[:16]

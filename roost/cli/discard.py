"""`roost discard`."""

import click

from domain.text import count_of, escape_controls
from roost.cli import _store


@click.command("discard")
@click.option("--yes", is_flag=True, help="Remove the games. Without it, they are only listed.")
@_store.uses_store
def command(yes: bool, store: _store.StoreFlags) -> None:
    """After a restore, remove the unfinished games, whose hands may be known.

    A game that ended after the backup has published its seed. A ladder deals its games again.
    """
    with store.opened(discards=yes) as service:
        tables = service.discard.run() if yes else service.discard.unfinished_games()
    for table in tables:
        names = ", ".join(seat.name or "(open)" for seat in table.seats)
        click.echo(escape_controls(f"{table.id}  {table.status:7}  {names}"))
    games = count_of(len(tables), "unfinished game")
    click.echo(f"Discarded {games}." if yes else f"With --yes, {games} would be discarded.")

"""`roost rebuild`."""

import click
from rich.console import Console
from rich.progress import track

from domain.text import count_of, escape_controls
from roost.cli import _store
from roost.evidence.standings.detail import detail
from roost.runner.standings_text import standings_lines


@click.command("rebuild")
@_store.uses_store
def command(store: _store.StoreFlags) -> None:
    """Make lists, summaries and due work again from the logs, and print the ladders' standings."""
    console = Console(stderr=True)
    with store.opened() as service:
        rebuilt = service.rebuild.run(
            lambda ids: track(ids, "Rebuilding", console=console, disable=not console.is_terminal),
        )
        service.sign_ups.index_names()
    for ladder in map(detail, rebuilt.ladders.values()):
        played = count_of(ladder["games_played"], "game")
        click.echo(escape_controls(f"{ladder['name']} ({ladder['id']}), after {played}:"))
        for row in ladder["standings"]:
            click.echo(
                f"  {row['rating']:7.3f} ± {row['uncertainty']:.3f}  {escape_controls(row['name'])}"
            )
        click.echo("\n".join([*standings_lines(ladder["standings"], ladder["verdict"]), ""]))
    games, ladders = count_of(rebuilt.games, "game"), count_of(len(rebuilt.ladders), "ladder")
    click.echo(f"Rebuilt {games} and {ladders} from their logs.")
    if rebuilt.problems:
        raise click.ClickException("\n".join(rebuilt.problems))

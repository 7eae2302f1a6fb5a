"""`roost register`."""

import click

from roost.cli import _remote
from roost.runner import tokens


@click.command()
@click.argument("name")
@click.option("--bot", is_flag=True, help="Mark the player as a program.")
@_remote.url_option
@_remote.code_option
def command(name: str, bot: bool, url: str, registration_code: str | None) -> None:
    """Register a player on a server, save its token, and print it.

    `roost ladder` then acts as this player, and so does `roost bot --name NAME`. If the name's
    token is saved already, it is printed again.
    """
    with _remote.connected(url) as client:
        _remote.sign_in(client, name, bot=bot, code=registration_code, rename="choose another")
        tokens.set_usual_name(client.url, name)
        click.echo(client.token)

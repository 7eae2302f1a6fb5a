"""`roost token`, a group of commands."""

import json

import click

from roost.bots.text import escape_controls
from roost.cli._remote import require_player, uses_server
from roost.client import Client


@click.group()
def command() -> None:
    """Make, list and revoke your tokens. Give each program its own."""


@command.command()
@click.argument("label")
@click.option("--read-only", is_flag=True, help="It sees what you see, and changes nothing.")
@uses_server
def create(client: Client, label: str, read_only: bool) -> None:
    """Make another token and print it. It is not saved, and cannot be shown again."""
    require_player(client)
    made = client.create_token(label, "read" if read_only else "full")
    click.echo(made["token"])
    click.echo(escape_controls(f"`roost token revoke {made['id']}` ends it."), err=True)


@command.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@uses_server
def list_tokens(client: Client, as_json: bool) -> None:
    """List your tokens: id, scope, day made and label."""
    require_player(client)
    tokens = client.tokens()
    if as_json:
        click.echo(json.dumps({"tokens": tokens}, indent=2))
        return
    for token in tokens:
        day, note = (token["created_at"] or "")[:10], " (this one)" * token["current"]
        line = f"{token['id']:12}  {token['scope']:4}  {day:10}  {token['label']}{note}"
        click.echo(escape_controls(line))


@command.command()
@click.argument("name", metavar="ID|LABEL")
@uses_server
def revoke(client: Client, name: str) -> None:
    """End one token. The others go on working."""
    require_player(client)
    tokens = client.tokens()
    found = [it for it in tokens if name in (it["id"], it["label"])]
    if len(found) != 1:
        cause = "several tokens have that name" if found else "no token has that id or label"
        raise click.ClickException(f"{cause}; `roost token list` gives the ids")
    if found[0]["current"]:
        fix = "to end it, run this with another one as --token"
        raise click.ClickException(f"that is the token that you are using; {fix}")
    click.echo(escape_controls(f"Revoked {client.revoke_token(found[0]['id'])['label']}."))

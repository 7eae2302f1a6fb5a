"""The commands that list ladders and show one."""

import json
from itertools import islice

import click

from roost.bots.text import escape_controls
from roost.cli._remote import ladder_id_in, require_player, uses_server
from roost.cli.ladder.options import Time
from roost.client import Client
from roost.client.shapes import Ruling
from roost.runner.output import games_so_far, say, standings_table
from roost.runner.terms import terms_lines

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.command("list")
@click.option("--mine", is_flag=True, help="Those that you created, private ones too.")
@click.option("--limit", type=click.IntRange(1, 10**6), default=50, show_default=True, metavar="N")
@json_option
@uses_server
def list_ladders(client: Client, mine: bool, limit: int, as_json: bool) -> None:
    """List the public ladders, newest first."""
    if mine:
        require_player(client)
    found = list(islice(client.my_ladders() if mine else client.ladders(), limit + 1))
    if as_json:
        click.echo(json.dumps({"ladders": found[:limit]}, indent=2))
        return
    lines = []
    for each in found[:limit]:
        state = each["status"] if each["phase"] in ("playing", "over") else each["phase"]
        about = f"{each['name']}, by {each['creator']}{' (private)' * each['private']}"
        lines.append(
            f"{each['id']}  {state:8}  {each['game']:10} {games_so_far(each):>22}  {about}"
        )
    print_lines(lines or ["There are no ladders."])
    if len(found) > limit:
        say("There are more; --limit shows them.")


@click.command()
@click.argument("link", metavar="LADDER")
@json_option
@click.option(
    "--csv",
    "sheet",
    type=click.Choice(["standings", "games"]),
    help="Print this spreadsheet instead.",
)
@click.option(
    "--as-of", type=Time(may_be_past=True), help="As it stood then, such as '2027-03-01 09:00'."
)
@uses_server
def show(client: Client, link: str, as_json: bool, sheet: str | None, as_of: str | None) -> None:
    """Show a ladder's standings, terms and rulings."""
    ladder_id = ladder_id_in(client, link)
    if sheet and as_json:
        raise click.UsageError("give --json or --csv, not both")
    if sheet:
        download = client.games_csv if sheet == "games" else client.standings_csv
        click.echo(download(ladder_id, as_of=as_of), nl=False)
    elif as_json:
        click.echo(json.dumps(client.ladder(ladder_id, as_of=as_of), indent=2))
    else:
        ladder, rulings = client.ladder(ladder_id, as_of=as_of), client.rulings(ladder_id)
        click.echo("\n".join(standings_table(ladder)))
        print_lines(["", *terms_lines(ladder), *map(ruling_line, rulings)])


def ruling_line(ruling: Ruling) -> str:
    return "The {by} {status} {name}'s dispute {dispute}: {ruling}".format_map(ruling)


def print_lines(lines: list[str]) -> None:
    click.echo("\n".join(map(escape_controls, lines)))

"""The commands with which a host creates a ladder, changes it and stops it."""

import unicodedata
from typing import Any

import click

from domain.bots.names import bot_called
from roost.cli._remote import ladder_id_in, ladder_link, require_player, uses_server
from roost.cli.ladder.options import clear_option, term_options, terms_from
from roost.client import Client
from roost.client.shapes import Ladder
from roost.runner.output import say
from roost.runner.terms import terms_lines

_ladder_argument = click.argument("link", metavar="LADDER")


@click.command()
@click.argument("name")
@click.option("--game", required=True, metavar="GAME", help="Such as piou-piou.")
@click.option("--players", type=int, default=2, show_default=True, metavar="N", help="Seats.")
@click.option(
    "--round-robin", "schedule", flag_value="round_robin", help="Play every pairing equally often."
)
@click.option("--private", is_flag=True, help="Keep it and its games out of public lists.")
@click.option(
    "--signed-entries",
    is_flag=True,
    default=None,
    help="Every entrant must sign, so that nobody can pick a deal. Clients of 1.1 cannot enter.",
)
@click.option(
    "--hosted",
    is_flag=True,
    default=None,
    help="Bots are handed in, and you run them in a sandbox.",
)
@click.option(
    "--hide-names",
    is_flag=True,
    default=None,
    help="With --hosted: bots do not learn who they play.",
)
@click.option(
    "--invitations", is_flag=True, default=None, help="Each name on the roster gets its own code."
)
@click.option(
    "--scoring",
    type=click.IntRange(1, 2),
    metavar="1|2",
    default=2,
    show_default=True,
    help="With 1, a game that an entrant misses is a win for the others.",
)
@click.option("--paused", is_flag=True, help="Start no game until `roost ladder resume`.")
@term_options
@uses_server
def create(client: Client, name: str, game: str, players: int, **flags: Any) -> None:
    """Create a ladder, and print its id."""
    require_player(client)
    terms = terms_from(flags, [], [])
    if terms["scoring"] == 1:
        del terms["scoring"]  # so that a server of release 1.1 takes it
    ladder = client.create_ladder(name, game.lower(), players, **terms)
    _describe(client, ladder)
    code = " --entry-code CODE" if ladder["needs_code"] else ""
    how = "submit my_bot.py" if ladder.get("hosted") else "bot my_bot:play"
    say(f"To enter: roost {how} --name NAME --url {client.url} --ladder {ladder['id']}{code}")
    if ladder.get("invitations"):
        say(f"For each one's code: roost ladder invitations {ladder['id']}")
    if ladder.get("hosted"):
        say(f"To play their bots: roost ladder run {ladder['id']}")
    click.echo(ladder["id"])


@click.command()
@_ladder_argument
@click.option("--name", metavar="NAME", help="Rename it.")
@term_options
@click.option(
    "--drop", multiple=True, metavar="NAME", help="Take off the roster, or a house bot. Repeatable."
)
@clear_option
@uses_server
def edit(client: Client, link: str, drop: tuple[str, ...], **flags: Any) -> None:
    """Change the roster or the terms of a ladder that you created."""
    require_player(client)
    ladder = client.ladder(ladder_id_in(client, link))
    allowed = ladder["allowed"]
    if allowed is None and flags["allow"] and not flags["roster"]:
        # A new roster would otherwise remove all who have entered.
        rows = [row for row in ladder["standings"] if row["status"] != "removed"]
        allowed = list(dict.fromkeys(row["player"] for row in rows if row["kind"] == "player"))
    terms = terms_from(flags, allowed or [], ladder["bots"])
    for name in drop:
        _drop(name, terms, ladder)
    if not terms:
        raise click.UsageError("say what to change; --help lists the terms")
    _describe(client, client.edit_ladder(ladder["id"], **terms))


@click.command()
@_ladder_argument
@uses_server
def invitations(client: Client, link: str) -> None:
    """Print, as CSV, the personal invitation of each name on your ladder's roster."""
    require_player(client)
    click.echo(client.invitations_csv(ladder_id_in(client, link)), nl=False)


@click.command()
@_ladder_argument
@uses_server
def pause(client: Client, link: str) -> None:
    """Start no more games until `resume`. Those under way are played out."""
    require_player(client)
    _describe(client, client.edit_ladder(ladder_id_in(client, link), paused=True))


@click.command()
@_ladder_argument
@uses_server
def resume(client: Client, link: str) -> None:
    """Go on with a paused ladder."""
    require_player(client)
    _describe(client, client.edit_ladder(ladder_id_in(client, link), paused=False))


@click.command()
@_ladder_argument
@click.argument("name")
@uses_server
def remove(client: Client, link: str, name: str) -> None:
    """Remove an entrant. Its results stay; in a round robin it forfeits its other games."""
    require_player(client)
    client.remove_entrant(ladder_id_in(client, link), name)
    say(f"Removed {name}.")


@click.command()
@click.argument("links", metavar="LADDER...", nargs=-1, required=True)
@uses_server
def stop(client: Client, links: tuple[str, ...]) -> None:
    """Stop ladders that you created, for good. Games under way are played out and counted."""
    require_player(client)
    for ladder_id in [ladder_id_in(client, link) for link in links]:
        ladder = client.stop_ladder(ladder_id)
        say(f"{ladder['name']} has {ladder['status']}.")


def _drop(name: str, terms: dict[str, Any], ladder: Ladder) -> None:
    for term, current in (("allowed", ladder["allowed"]), ("bots", ladder["bots"])):
        names = terms.get(term, current) or []
        spell = bot_called if term == "bots" else str
        kept = [each for each in names if _folded(spell(each)) != _folded(spell(name))]
        if len(kept) < len(names):
            terms[term] = kept
            return
    fix = "`roost ladder remove` removes any entrant"
    raise click.BadParameter(f"{name!r} is not on the roster; {fix}", param_hint="--drop")


def _folded(name: str) -> list[str]:
    return unicodedata.normalize("NFKC", name).casefold().split()


def _describe(client: Client, ladder: Ladder) -> None:
    say(f"{ladder['name']}: {ladder_link(client, ladder['id'])}", *terms_lines(ladder))

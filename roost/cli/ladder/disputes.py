"""The commands with which a host reads the disputes on their ladder, and rules on them."""

import click

from roost.cli._dispute_text import print_disputes
from roost.cli._remote import ladder_id_in, require_player, uses_server
from roost.cli.ladder.viewing import json_option, print_lines, ruling_line
from roost.client import Client


@click.command("disputes")
@click.argument("link", metavar="LADDER")
@click.argument("dispute_id", metavar="[DISPUTE]", required=False)
@click.option("--all", "everything", is_flag=True, help="List closed disputes too.")
@json_option
@uses_server
def list_disputes(
    client: Client, link: str, dispute_id: str | None, everything: bool, as_json: bool
) -> None:
    """List the open disputes on a ladder that you created, or show one."""
    require_player(client)
    disputes = client.ladder_disputes(ladder_id_in(client, link))
    if dispute_id:
        found = [each for each in disputes if each["id"] == dispute_id]
        if not found:
            raise click.ClickException("this ladder has no such dispute; --all lists them")
    else:
        found = [each for each in disputes if everything or each["status"] == "open"]
    print_disputes(found, in_full=bool(dispute_id), with_closed=everything, as_json=as_json)


@click.command()
@click.argument("link", metavar="LADDER")
@click.argument("dispute_id", metavar="DISPUTE")
@click.option("--uphold", metavar="REASON", help="Close it as upheld, which voids the game.")
@click.option("--reject", metavar="REASON", help="Close it as rejected.")
@uses_server
def rule(
    client: Client, link: str, dispute_id: str, uphold: str | None, reject: str | None
) -> None:
    """Close a dispute on a ladder that you created. Anyone can read your reason."""
    if (uphold is None) == (reject is None):
        raise click.UsageError("give either --uphold or --reject, with your reason")
    require_player(client)
    ladder_id, reason = ladder_id_in(client, link), uphold or reject or ""
    ruling = client.rule_on_dispute(
        ladder_id, dispute_id, "rejected" if uphold is None else "upheld", reason
    )
    print_lines([ruling_line(ruling)])

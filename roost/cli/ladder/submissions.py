"""`roost ladder submissions`: what has been handed in to a hosted ladder."""

import json
import re
from pathlib import Path

import click

from roost.cli._remote import entry_code_option, ladder_id_in, require_player, uses_server
from roost.cli.ladder.viewing import json_option, print_lines
from roost.client import Client
from roost.client.shapes import Submission
from roost.runner.output import say
from roost.runner.terms import local_time

_STATUSES = {
    "waiting": "waits for its trial",
    "passed": "has passed its trial",
    "failed": "has failed its trial",
    "skipped": "was replaced before its trial",
}


@click.command("submissions")
@click.argument("link", metavar="LADDER")
@click.option("--name", metavar="NAME", help="As the host: only this entrant's, with their errors.")
@click.option(
    "--save",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Save each one's zip in this folder.",
)
@entry_code_option
@json_option
@uses_server
def list_submissions(
    client: Client,
    link: str,
    name: str | None,
    save: Path | None,
    entry_code: str | None,
    as_json: bool,
) -> None:
    """Show your submissions to a hosted ladder, with their errors. Its host sees everyone's."""
    require_player(client)
    ladder_id = ladder_id_in(client, link)
    listed = client.submissions(ladder_id, code=entry_code)
    found = [
        it for it in listed["submissions"] if (name or it["name"]).lower() == it["name"].lower()
    ]
    if len({it["name"] for it in found}) == 1:
        found = [client.submission(ladder_id, it["id"], code=entry_code) for it in found]
    if save:
        save.mkdir(parents=True, exist_ok=True)
        for kept in (it for it in found if it["has_files"]):
            stem = re.sub(r"[^\w-]+", "_", "{name}-{version}-{digest:.8}".format_map(kept))
            packed = client.submission_zip(ladder_id, kept["id"], code=entry_code)
            (save / f"{stem}.zip").write_bytes(packed)
    if as_json:
        click.echo(json.dumps({**listed, "submissions": found}, indent=2))
        return
    print_lines(
        [line for it in found for line in submission_lines(it)] or ["Nothing is handed in."]
    )
    if not listed["has_runner"]:
        say("The host's runner is not playing now.")


def submission_lines(submission: Submission) -> list[str]:
    when, status = local_time(submission["submitted_at"]), _STATUSES[submission["status"]]
    heading = f"{submission['name']}'s {submission['version']}, of {when}, {status}."
    errors = submission.get("errors", "").expandtabs().splitlines()
    return [f"{heading} {submission['trial'] or ''}".rstrip(), *(f"  | {line}" for line in errors)]

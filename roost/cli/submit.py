"""`roost submit`: hands in a bot to a hosted ladder."""

import time
from collections.abc import Iterator
from pathlib import Path

import click

from roost.bots.submissions import FORMS, entries_of, main_file, named_main_file
from roost.bots.text import escape_controls
from roost.cli import _remote
from roost.cli.ladder.submissions import submission_lines
from roost.client import Client, Refused
from roost.client.shapes import Submission
from roost.runner import tokens
from roost.runner.output import count_of, say

_POLL_SECONDS = 0.5


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--ladder", "link", required=True, metavar="ID", help="Its id, or a link to it.")
@click.option("--name", metavar="NAME", help="Your name, which is registered if it is new.")
@_remote.entry_code_option
@_remote.code_option
@click.option("--for", "entrant", metavar="NAME", help="As the host: hand in for this entrant.")
@click.option("--no-wait", is_flag=True, help="Do not wait for the trial game.")
@_remote.uses_server
def command(
    client: Client,
    path: Path,
    link: str,
    name: str | None,
    entry_code: str | None,
    registration_code: str | None,
    entrant: str | None,
    no_wait: bool,
) -> None:
    """Hand in your bot to a hosted ladder, and see how its trial game goes.

    PATH is a .py or .js file, or a folder or zip with a bot.py, a bot.js or a script named run.
    The ladder's host may give a folder of those, each named after its author.
    """
    ladder = client.ladder(_remote.ladder_id_in(client, link, "--ladder"))
    if not ladder.get("hosted"):
        raise click.ClickException("this ladder is not hosted; enter it with `roost bot`")
    if name is not None:
        client.token = None
        rename = "choose another: an invitation works under any name"
        rename = rename if ladder["invitations"] else "choose another, or give its --token"
        _remote.sign_in(client, name, bot=True, code=registration_code, rename=rename)
        if not tokens.usual_name(client.url):
            tokens.set_usual_name(client.url, name)
    elif client.token is None:
        raise click.UsageError("say who you are with --name")
    is_host = client.me()["name"] == ladder["creator"]
    bots = {entrant: path}
    if is_host and entrant is None and path.is_dir() and not named_main_file(path):
        bots = dict(_class_in(path))
    handed_in = []
    for author, own in bots.items():
        try:
            handed_in.append(_hand_in(client, ladder["id"], own, author, entry_code))
        except ValueError as error:
            say(f"{own} is not handed in: {error}")
    have_passed = no_wait or _wait_for_trials(client, ladder["id"], handed_in)
    if not have_passed or len(handed_in) < len(bots):
        raise click.exceptions.Exit(1)


def _class_in(folder: Path) -> Iterator[tuple[str | None, Path]]:
    entries = list(entries_of(folder))
    names = [entry.name if entry.is_dir() else entry.stem for entry in entries]
    if twice := [name for name in names if names.count(name) > 1]:
        raise click.UsageError(f"{folder} has more than one bot of {twice[0]!r}")
    if not entries:
        raise click.UsageError(f"{folder} is empty")
    return zip(names, entries, strict=True)


def _hand_in(
    client: Client, ladder_id: str, path: Path, author: str | None, code: str | None
) -> Submission:
    """Hand in one bot. Raise `ValueError` if it is refused."""
    if not (main_file(path) or path.suffix.lower() == ".zip" or path.name == "run"):
        raise ValueError(f"it has no main file; it needs {FORMS}")
    try:
        submission = client.submit(ladder_id, path, code=code, name=author)
    except Refused as error:
        fix = ", and give it with --entry-code" if error.field == "code" else ""
        raise ValueError(error.detail + fix) from None
    say("{name}'s {version} is handed in. Its digest is {digest}".format_map(submission))
    return submission


def _wait_for_trials(client: Client, ladder_id: str, handed_in: list[Submission]) -> bool:
    """Print each trial when it is over. Return False if one has failed."""
    left, have_passed = {submission["id"] for submission in handed_in}, True
    while left:
        listed = client.submissions(ladder_id)
        for found in listed["submissions"]:
            if found["id"] in left and found["status"] != "waiting":
                left.remove(found["id"])
                have_passed &= found["status"] != "failed"
                shown = client.submission(ladder_id, found["id"]) if len(handed_in) == 1 else found
                click.echo("\n".join(map(escape_controls, submission_lines(shown))))
        if left and not listed["has_runner"]:
            say(f"{count_of(len(left), 'trial')} must wait for the host's `roost ladder run`.")
            say(f"To look later: roost ladder submissions {ladder_id}")
            break
        time.sleep(_POLL_SECONDS if left else 0)
    return have_passed

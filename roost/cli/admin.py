"""`roost admin`: the operator looks after people."""

import functools
import getpass
import os
import re
from collections.abc import Callable

import click

from domain.text import escape_controls
from roost.cli import _store
from service.bootstrap import Service
from service.moderation.admin import Note

Act = Callable[[Service, str, Note], None]


@click.group("admin")
def command() -> None:
    """Reset tokens, ban players, and stop or hide what they made.

    These act on the store, whether or not the server is running. Each act is recorded.
    """


def _act(name: str, metavar: str) -> Callable[[Act], click.Command]:
    """Declare a subcommand that takes a name or an id, and a reason for the record."""

    def declare(act: Act) -> click.Command:
        @command.command(name)
        @click.argument("subject", metavar=metavar, callback=_id_in if metavar == "ID" else _text)
        @click.option("--reason", metavar="TEXT", callback=_text, help="Why, for the record.")
        @_store.uses_store
        @functools.wraps(act)
        def run(subject: str, reason: str | None, store: _store.StoreFlags) -> None:
            with store.opened() as service:
                act(service, subject, Note(_login(), reason))

        return run

    return declare


def _id_in(_: click.Context, __: click.Parameter, link: str) -> str:
    ids: list[str] = re.findall(r"\b[0-9a-f]{24}\b", link.lower())
    if not ids:
        raise click.BadParameter("give an id, which has 24 hex digits, or a link that has one")
    return ids[0]


def _text(_: click.Context, __: click.Parameter, given: str | None) -> str | None:
    """Replace bytes that are not UTF-8, which the store would refuse."""
    return given and given.encode(errors="replace").decode()


def _login() -> str:
    try:
        return os.environ.get("SUDO_USER") or getpass.getuser()
    except (KeyError, OSError):  # in a container, a user may have no name
        return f"uid {os.getuid()}"


def _say(message: str) -> None:
    _store.say(escape_controls(message))


@_act("reset-token", "NAME")
def reset_token(service: Service, name: str, note: Note) -> None:
    """Print a new token for a player. Their other tokens end."""
    click.echo(service.admin.reset_token(name, note))
    if not service.accounts.can_play(service.accounts.real_name(name)):
        _say("This account is banned or closed, so the token works only after `roost admin unban`.")


@_act("ban", "NAME")
def ban(service: Service, name: str, note: Note) -> None:
    """Shut a player out, and hide their name."""
    name = service.admin.ban(name, note)
    alias = service.visibility.aliases().name(name)
    _say(f"Banned {name}, who is shown as {alias} and has left every ladder and waiting table.")


@_act("unban", "NAME")
def unban(service: Service, name: str, note: Note) -> None:
    """Let a banned player back in, or open a closed account again. NAME may be the alias."""
    _say(f"Lifted the ban on {service.admin.unban(name, note)}.")


@_act("stop-ladder", "ID")
def stop_ladder(service: Service, ladder_id: str, note: Note) -> None:
    """Stop anyone's ladder. Games under way are played out and counted."""
    service.admin.stop_ladder(ladder_id, note)
    _say(f"Ladder {ladder_id} is over.")


@_act("hide", "ID")
def hide(service: Service, some_id: str, note: Note) -> None:
    """Hide a game or a ladder from all who are not in it."""
    _say(f"Hid the {service.admin.hide(some_id, note)} {some_id}.")


@_act("unhide", "ID")
def unhide(service: Service, some_id: str, note: Note) -> None:
    """Show a hidden game or ladder again."""
    service.admin.unhide(some_id, note)
    _say(f"{some_id} is shown again.")


@command.command("log")
@_store.uses_store
def log(store: _store.StoreFlags) -> None:
    """List the recorded acts, oldest first: time, login, act, subject and reason, between tabs."""
    with store.opened() as service:
        acts = service.admin.log.acts()
    for act in acts:
        cells = act["at"], act["by"], act["type"], act["subject"], act["reason"] or ""
        click.echo("\t".join(map(escape_controls, cells)))

"""What the commands that call a server over HTTP have in common."""

import functools
import re
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event
from typing import Any

import click

from roost.bots.text import escape_controls
from roost.client import Client, Mismatch, Refused, Unreachable
from roost.runner import tokens

Command = Callable[..., None]

_PATIENCE_SECONDS = 5

url_option = click.option(
    "--url",
    default="http://127.0.0.1:8000",
    envvar="ROOST_URL",
    show_default=True,
    show_envvar=True,
    metavar="URL",
    help="The server.",
)
code_option = click.option(
    "--registration-code",
    envvar="ROOST_REGISTRATION_CODE",
    show_envvar=True,
    metavar="CODE",
    help="The server's registration code, if it has one.",
)
bot_token_option = click.option(
    "--token",
    envvar="ROOST_TOKEN",
    show_envvar=True,
    metavar="TOKEN",
    help="Play as this player.  [default: register the name, and keep its token]",
)
entry_code_option = click.option(
    "--entry-code",
    envvar="ROOST_ENTRY_CODE",
    show_envvar=True,
    metavar="CODE",
    help="The ladder's entry code, or your personal invitation.",
)


@contextmanager
def connected(url: str, token: str | None = None) -> Iterator[Client]:
    """Give a client of the server, and turn each failure that can be expected into one line."""
    try:
        client = Client(url, token, patience=_PATIENCE_SECONDS)
    except ValueError as error:
        raise click.BadParameter(escape_controls(str(error)), param_hint="--url") from None
    try:
        with client:
            yield client
    except Unreachable as error:
        raise click.ClickException(
            f"{escape_controls(str(error))}\nCheck --url, or start `roost serve`."
        ) from None
    except Refused as error:
        raise click.ClickException(escape_controls(error.detail)) from None
    except BrokenPipeError:
        raise  # click ends quietly on this, as a command in a pipe should
    except (Mismatch, OSError, ValueError) as error:
        raise click.ClickException(escape_controls(str(error))) from None


def uses_server(command: Command, needs_token: Callable[[Any], bool] = lambda _: True) -> Command:
    """Add --url, --as and --token to a command, which is given a `client` in their place.

    The client is signed in if there is any token to use, unless `needs_token(flags)` is false.
    `require_player` insists on one.
    """

    @url_option
    @click.option(
        "--as",
        "player",
        metavar="NAME",
        help="Use this player's saved token.  [default: the last `roost register`]",
    )
    @click.option(
        "--token", envvar="ROOST_TOKEN", show_envvar=True, metavar="TOKEN", help="Or this token."
    )
    @functools.wraps(command)
    def with_client(url: str, player: str | None, token: str | None, **flags: Any) -> None:
        with connected(url, token) as client:
            if not needs_token(flags):
                client.token = None
            elif player is not None:
                if not tokens.use_saved(client, player):
                    fix = "`roost register` saves one; or give --token"
                    raise click.UsageError(
                        f"no token of {player!r} is saved for {client.url}; {fix}"
                    )
            elif token is None and (usual := tokens.usual_name(client.url)):
                tokens.use_saved(client, usual)
            command(client, **flags)

    return with_client


def require_player(client: Client) -> None:
    if client.token is None:
        raise click.UsageError(
            "say who you are: run `roost register NAME`, or give --as or --token"
        )


def sign_in(client: Client, name: str, *, bot: bool, code: str | None, rename: str) -> None:
    """Use a name's saved token, or register the name. `rename` says how to choose another."""
    try:
        if tokens.sign_in(client, name, bot=bot, code=code):
            path = tokens.token_file(client.url, name)
            click.echo(escape_controls(f"Registered {name}. Its token is in {path}"), err=True)
    except Refused as error:
        if error.field == "code":
            message = f"{escape_controls(error.detail)}, and give --registration-code"
            raise click.ClickException(message) from None
        if error.code != "name_taken":
            raise
        if "looks like" in error.detail:
            raise click.ClickException(
                f"the name {name!r} looks like a taken one; {rename}"
            ) from None
        raise click.ClickException(f"the name {name!r} is taken; {rename}") from None


def sign_in_bot(client: Client, name: str | None, default_name: str, code: str | None) -> str:
    """Sign in, registering if needed. Return the name as the server spells it."""
    if client.token is None:
        name = default_name if name is None else name
        rename = "choose another with --name, or give its --token if it is yours"
        sign_in(client, name, bot=True, code=code, rename=rename)
        return client.me()["name"]
    holder = client.me()["name"]
    if name is not None and name.casefold() != holder.casefold():
        fix = "leave out --name, or else --token and ROOST_TOKEN"
        raise click.UsageError(f"the token is that of {holder!r}, not {name!r}; {fix}")
    return holder


def set_on_signals(stopping: Event) -> None:
    """Have Ctrl-C or SIGTERM set an event the first time, and interrupt the second time."""

    def stop(number: int, frame: object) -> None:
        if stopping.is_set():
            raise KeyboardInterrupt
        stopping.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)


def ladder_id_in(client: Client, link: str, param_hint: str = "LADDER") -> str:
    """Return the id of a ladder that is given by its id or by a link."""
    ids: list[str] = re.findall(r"\b[0-9a-f]{24}\b", link.lower())
    if not ids:
        fix = f"an id has 24 hex digits, and {client.url}/#/ladders lists the ladders"
        raise click.BadParameter(f"{link!r} names no ladder; {fix}", param_hint=param_hint)
    return ids[-1]


def ladder_link(client: Client, ladder_id: str) -> str:
    return f"{client.url}/#/ladder/{ladder_id}"

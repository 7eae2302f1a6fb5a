"""`roost ladder run`: the host plays a hosted ladder's submissions."""

import fcntl
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from roost.bots.sandbox import NoSandbox, bubblewrap, require_sandbox
from roost.cli._remote import ladder_id_in, ladder_link, require_player, set_on_signals, uses_server
from roost.cli._sandbox_options import memory_option, sandbox_megabytes, wrap_option
from roost.client import Client
from roost.home import home_folder
from roost.hosting.workshop import Workshop
from roost.machine import raise_file_limit
from roost.runner.output import say, standings_table

_OPEN_FILES = 4096  # each entrant has a few pipes and sockets


@click.command()
@click.argument("link", metavar="LADDER")
@memory_option
@wrap_option
@uses_server
def run(client: Client, link: str, memory: int | None, wrap: tuple[str, ...]) -> None:
    """Play the bots that are handed in to your hosted ladder, each in a sandbox.

    It needs Linux, and bubblewrap or a container. The ladder starts games only while this runs.
    After a stop or a crash, run it again.
    """
    from roost.hosting.runner import Runner  # the other commands have no need of the games' rules

    require_player(client)
    ladder = client.ladder(ladder_id_in(client, link))
    if not ladder.get("hosted") or ladder["creator"] != client.me()["name"]:
        raise click.ClickException("only a ladder that you created with --hosted can be run")
    folder = home_folder() / "hosted" / bytes.fromhex(ladder["id"]).hex()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _only_runner(folder / "runner") as runner_id:
        try:
            megabytes = sandbox_megabytes(not wrap, memory, wrap)
            sandbox = bubblewrap(megabytes) if megabytes else wrap
            require_sandbox(sandbox, [folder / "runner"])
        except NoSandbox as error:
            raise click.ClickException(f"{error}. No submission is run without one.") from None
        raise_file_limit(_OPEN_FILES)
        runner = Runner(Workshop(client, ladder["id"], folder, sandbox), ladder, runner_id)
        set_on_signals(runner.stopping)
        say(f"Running {ladder['name']}: {ladder_link(client, ladder['id'])} (Ctrl-C stops)")
        runner.run()
    click.echo("\n".join(standings_table(client.ladder(ladder["id"]))))


@contextmanager
def _only_runner(path: Path) -> Iterator[str]:
    """Give this machine's name as a runner. It is kept, so that a restart need not wait."""
    with path.open("a+") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise click.ClickException("this ladder is being run on this machine already") from None
        file.seek(0)
        if not (runner_id := file.read()):
            print(runner_id := secrets.token_hex(16), end="", file=file, flush=True)
        yield runner_id

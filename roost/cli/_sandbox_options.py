"""The options that say how bots are confined."""

import click

from roost.bots import BotNotLoaded
from roost.bots.programs import parse_wrapper
from roost.bots.sandbox import MEGABYTES


def _wrapper(context: click.Context, option: click.Parameter, text: str | None) -> tuple[str, ...]:
    try:
        return () if text is None else parse_wrapper(text)
    except BotNotLoaded as error:
        raise click.BadParameter(str(error)) from None


wrap_option = click.option(
    "--wrap",
    callback=_wrapper,
    metavar="COMMAND",
    help="Run each bot under this command, such as a container's.",
)
memory_option = click.option(
    "--memory",
    type=click.IntRange(128, 1 << 20),
    metavar="MIB",
    help=f"A bot's memory in the built-in sandbox.  [default: {MEGABYTES}]",
)


def sandbox_megabytes(sandbox: bool, memory: int | None, wrap: tuple[str, ...]) -> int | None:
    """Return a bot's memory in the built-in sandbox, or None if that is not to be used."""
    if sandbox and wrap:
        raise click.UsageError("give --sandbox or --wrap, not both")
    if memory and not sandbox:
        raise click.UsageError("--memory goes with the built-in sandbox")
    return (memory or MEGABYTES) if sandbox else None

"""The `roost` command. Each subcommand is the `command` of the module of its name."""

import importlib
import io
import pkgutil
import sys

import click

from roost.bots.name_clashes import INTERNAL_PACKAGES, describe_name_clash

# The internal packages that a subcommand imports, if they are not `domain` and `service`.
_PACKAGES = {
    "bot": (),
    "ladder": (),
    "mcp": ("domain",),
    "register": (),
    "submit": (),
    "serve": INTERNAL_PACKAGES,
    "worker": INTERNAL_PACKAGES,
}


class _NameClash(click.ClickException):
    exit_code = 2  # not 1, with which `roost verify` says that a replay is not sound


class _Commands(click.Group):
    """Imports a subcommand only when it is run: `verify` has no need of Redis or gevent."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [m.name for m in pkgutil.iter_modules(__path__) if not m.name.startswith("_")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        if clash := describe_name_clash(*_PACKAGES.get(cmd_name, ("domain", "service"))):
            raise _NameClash(clash)
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="roost")
def main() -> None:
    """A server for the card games Piou Piou and Cluk Cluk that nobody has to take on trust."""
    # Escape characters that the terminal's encoding lacks, so that printing them cannot fail.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")

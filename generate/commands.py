"""The reference of commands and settings, from Click, and of limits, from `Limits`."""

import dataclasses
import re
from collections import Counter
from collections.abc import Iterator

import click

from generate.markdown import page, paragraphs, table
from roost.cli import main, serve
from service.settings import Limits

_SHARED_BY = 8
"""An option that so many commands have is described once."""


def commands() -> str:
    found = dict(_commands(main, "roost"))
    uses = Counter(_line(option) for command in found.values() for option in _options(command))
    shared = [line for line, count in uses.items() if count >= _SHARED_BY]
    blocks = ["## Shared options", "\n".join(shared)]
    for name, command in found.items():
        usage = " ".join([name, *command.collect_usage_pieces(click.Context(command))])
        blocks += [f"## {name}", f"```text\n{usage}\n```", *paragraphs(command.help or "")]
        if command.epilog:
            epilog = command.epilog.replace("\b", "").strip()  # Click's mark for raw text
            blocks.append(f"```text\n{epilog}\n```")
        if command is serve.command:
            blocks.append("[Settings](settings.md) has its options.")
            continue
        options = _options(command)
        blocks.append("\n".join(line for line in map(_line, options) if line not in shared))
        if flags := [f"`{option.opts[0]}`" for option in options if _line(option) in shared]:
            blocks.append(f"[Shared options](#shared-options): {', '.join(flags)}.")
    return page(blocks)


def settings() -> str:
    options = _options(serve.command)
    return "\n".join(_line(it) for it in options if not it.opts[0].startswith("--limit-"))


def limits() -> str:
    rows = [
        (f"`--limit-{it.name.replace('_', '-')}`", f"{it.default:,}", it.metadata["help"])
        for it in dataclasses.fields(Limits)
    ]
    return table(("flag", "default", "what it limits"), rows)


def _commands(command: click.Command, name: str) -> Iterator[tuple[str, click.Command]]:
    if not isinstance(command, click.Group):
        yield name, command
        return
    context = click.Context(command)
    for word in command.list_commands(context):
        if member := command.get_command(context, word):
            yield from _commands(member, f"{name} {word}")


def _options(command: click.Command) -> list[click.Option]:
    return [it for it in command.params if isinstance(it, click.Option) and not it.hidden]


def _line(option: click.Option) -> str:
    """Describe an option as `--help` does, but in sentences, and without its range."""
    context = click.Context(main)
    flags, _ = option.get_help_record(context) or ("", "")
    text = re.sub(r" *\[default: (.*)\]", r" Default: \1.", option.help or "")
    extra = option.get_help_extra(context)
    if "default" in extra:
        text += f" Default: `{extra['default']}`."
    if "required" in extra:
        text += " Required."
    text += "".join(f" Variable: `{name}`." for name in extra.get("envvars", ()))
    return f"- `{flags}`: {text.strip()}"

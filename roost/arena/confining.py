"""Puts the bots of an offline contest under a wrapper, so that none can read another's files."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from roost.arena.entrants import Entrant
from roost.bots.programs import Program
from roost.bots.sandbox import bubblewrap, require_sandbox
from roost.home import home_folder


@contextmanager
def confined(
    entrants: Sequence[Entrant],
    wrap: tuple[str, ...],
    sandbox_megabytes: int | None,
    out: Path | None,
    warn: Callable[[str], None],
) -> Iterator[tuple[str | Program, ...]]:
    """Give each entrant's bot, under the built-in sandbox if it has megabytes, or else `wrap`.

    A bot that has no folder of its own runs from a copy of its main file.
    """
    sources = {bot.source for _, bot in entrants if isinstance(bot, Program) and bot.source}
    private = [Path.cwd(), home_folder(), *filter(None, [out])]
    if sandbox_megabytes:
        wrap = bubblewrap(sandbox_megabytes)
        require_sandbox(wrap, sources)
    is_confining = any("{folder}" in word for word in wrap)

    def confine(entrant: Entrant, copy: Path) -> str | Program:
        name, bot = entrant
        if isinstance(bot, str):
            return bot
        others = [*sources - {bot.source}, *(private if sandbox_megabytes else ())]
        is_shared = bot.is_loose or any(
            it.resolve().is_relative_to(bot.folder.resolve()) for it in others
        )
        if is_confining and is_shared:
            if bot.is_loose or sandbox_megabytes:
                bot = bot.copied_to(copy)
            if not bot.is_loose:
                sees = "sees only its main file" if sandbox_megabytes else "can read its rivals"
                warn(f"{name} has no folder of its own, so it {sees}.")
        return bot.wrapped(wrap)

    with tempfile.TemporaryDirectory(prefix="roost-") as copies:
        yield tuple(confine(each, Path(copies, str(n))) for n, each in enumerate(entrants))

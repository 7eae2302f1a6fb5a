"""Loads a bot that is named on the command line as `module:name`."""

import importlib
from pathlib import Path

from roost.bots.name_clashes import prefer_modules_in
from roost.bots.position import Bot
from roost.bots.text import author_traceback


class BotNotLoaded(Exception):
    """The bot could not be loaded. The message says why, and what to do."""


def load_bot(spec: str) -> Bot:
    """Import the function that `module:name` names, looking in the current directory first.

    From then on `import domain` finds the author's own, if they have one; so import whatever
    you need of Roost before calling this.
    """
    path, _, name = spec.rpartition(":")
    parts = path.removesuffix(".py").removeprefix("./").replace("/", ".").split(".")
    if not all(parts) or not name:
        raise BotNotLoaded(
            f"{spec!r} is not module:name; for the function play in ./my_bot.py, write my_bot:play"
        )
    module_name = ".".join(parts)
    prefer_modules_in(Path.cwd())
    try:
        module = importlib.import_module(module_name)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{module_name}.".startswith(
            f"{error.name}."
        ):
            missing = f"there is no module {module_name!r} in {Path.cwd()} or installed"
            raise BotNotLoaded(f"{missing}; run this from the folder that holds it") from None
        raise BotNotLoaded(
            f"importing {module_name!r} failed:\n{author_traceback(error)}"
        ) from None
    bot: Bot | None = getattr(module, name, None)
    if not callable(bot):
        source = getattr(module, "__file__", None) or module_name
        raise BotNotLoaded(f"{source} has no function {name!r}; name one that takes a position")
    return bot

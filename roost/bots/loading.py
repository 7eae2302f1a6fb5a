"""Loads a bot that is named on the command line as `module:name`."""

import importlib
import importlib.util
import os
import sys
from pathlib import Path
from types import ModuleType

from roost.bots.name_clashes import prefer_modules_in
from roost.bots.position import Bot
from roost.bots.text import author_traceback


class BotNotLoaded(Exception):
    """The bot could not be loaded. The message says why, and what to do."""


def split_spec(spec: str) -> tuple[str, str]:
    """Split `module:name` into its module, which may be written as a path, and its name."""
    path, _, name = spec.rpartition(":")
    if not name or not (all(_module_parts(path)) or module_file(path)):
        if path.endswith(".py") and name:
            raise BotNotLoaded(f"there is no file {path!r}")
        raise BotNotLoaded(
            f"{spec!r} is not module:name; for the function play in ./my_bot.py, write my_bot:play"
        )
    return path, name


def module_file(path: str) -> Path | None:
    """The file of a module that is written as `a.b`, `a/b` or `a/b.py`, if there is one."""
    stem = path.removesuffix(".py")
    for file in (f"{stem}.py", "./" + "/".join(_module_parts(path)) + ".py"):
        if os.path.isfile(file):  # noqa: PTH113 (it takes any text without raising)
            return Path(file).absolute()
    return None


def _module_parts(path: str) -> list[str]:
    return path.removesuffix(".py").removeprefix("./").replace("/", ".").split(".")


def load_bot(spec: str) -> Bot:
    """Import the function that `module:name` names, looking in the current directory first.

    From then on `import domain` finds the author's own, if they have one; so import whatever
    you need of Roost before calling this.
    """
    path, name = split_spec(spec)
    file, parts = module_file(path), _module_parts(path)
    # No import reaches a path that leaves the current folder, or that has a dot in a name.
    if file and not (all(parts) and Path("/".join(parts) + ".py").is_file()):
        root, module_name = file.parent, file.stem
    else:
        root, module_name = Path.cwd(), ".".join(parts)
    prefer_modules_in(root)
    if file and file.parent != root:
        sys.path.append(str(file.parent))  # for the modules that lie beside the bot
    try:
        if file and module_name == file.stem and "." in module_name:
            module = _import_file(file)
        else:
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


def _import_file(file: Path) -> ModuleType:
    """Import a file such as `ada.lovelace.py`, whose name Python would take for a package's."""
    found = importlib.util.spec_from_file_location(file.stem.replace(".", "_"), file)
    assert found
    assert found.loader
    module = sys.modules[found.name] = importlib.util.module_from_spec(found)
    found.loader.exec_module(module)
    return module

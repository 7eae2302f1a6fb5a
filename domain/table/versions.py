"""Choose a log's rules and options from its first event, so that old logs outlive new code."""

from collections.abc import Mapping
from typing import Any

from domain.errors import TooNew
from domain.games.interface import Game
from domain.games.registry import GAMES, VERSIONS
from domain.log.events import ADDED_TABLE_OPTIONS, FORMAT_VERSION, TableOptions
from domain.log.schema import fields_of


def rules_of(created: Mapping[str, Any]) -> Game[Any]:
    """Return the rules that the data of a `created` event names, or raise `TooNew`."""
    check_not_too_new(created)
    return VERSIONS[created["game"], created["rules"]]


def implied_options(game: Game[Any], stored: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options that were added after a log began, with the values it plays by."""
    added = {**ADDED_TABLE_OPTIONS, **game.added_options}
    return {name: value for name, value in added.items() if name not in stored}


def check_not_too_new(created: Mapping[str, Any]) -> None:
    """Raise `TooNew` if the data of a `created` event names something that this code lacks.

    The data may be untrusted. A value that no release could have written, such as version 0,
    is not too new: the auditor reports it as malformed.
    """
    log_format, name, version = created.get("format"), created.get("game"), created.get("rules")
    if not _is_version(log_format):
        return
    if created["format"] > FORMAT_VERSION:
        raise TooNew(f"log format {log_format}")
    if not isinstance(name, str) or not _is_version(version):
        return
    if name not in GAMES:
        raise TooNew(f"the game {name[:40]!a}")
    game, options = VERSIONS.get((name, created["rules"])), created.get("options")
    if game is None:
        raise TooNew(f"version {version} of the rules of {GAMES[name].title}")
    for option in options if isinstance(options, dict) else ():
        if option not in fields_of(TableOptions) and option not in fields_of(game.shapes.options):
            raise TooNew(f"the option {option[:40]!a}")


def _is_version(value: object) -> bool:
    return type(value) is int and 1 <= value < 2**53

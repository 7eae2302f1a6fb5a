"""The flags that set a ladder's terms, and how they become the fields of a request."""

import codecs
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import click

from domain.bots.names import bot_called
from domain.errors import RuleViolation
from domain.ladders.class_lists import ClassList, quoted, read_class_list
from roost.cli._remote import Command
from roost.runner.terms import local_time

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}
_CLEARABLE = ("allowed", "bots", "entry_code", "starts_at", "ends_at", "games_per_hour")

clear_option = click.option(
    "--clear",
    multiple=True,
    type=click.Choice([term.replace("_", "-") for term in _CLEARABLE]),
    help="Take this term away. Repeatable.",
)


class Time(click.ParamType[str]):
    """A time, as ISO 8601. Unless it `may_be_past`, it is `now` or later."""

    name = "time"

    def __init__(self, *, may_be_past: bool = False) -> None:
        self._may_be_past = may_be_past

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        text = value.strip().lower()
        try:
            if found := re.fullmatch(r"now|\+(\d+) ?([smhd])", text):
                later = timedelta(**{_UNITS[found[2]]: int(found[1])} if found[1] else {})
                return (datetime.now(UTC) + later).isoformat()
            moment = datetime.fromisoformat(text.upper()).astimezone(UTC)
        except (ValueError, OverflowError):
            self.fail(
                f"{value!r} is no time; write '2027-03-01 09:00', 'now' or '+10m'", param, ctx
            )
        if moment < datetime.now(UTC) and not self._may_be_past:
            now = local_time(datetime.now(UTC).isoformat())
            self.fail(
                f"{value!r} is in the past: it is {now}. Give a later time, or 'now'", param, ctx
            )
        return moment.isoformat()


_TERMS = [
    click.option("--games", type=int, metavar="N", help="Games to rate; at first 1,000."),
    click.option("--unlimited", is_flag=True, default=None, help="No limit on games."),
    click.option("--games-per-hour", type=int, metavar="N", help="Start games at this pace."),
    click.option(
        "--starts-at",
        type=Time(),
        help="Such as '2027-03-01 09:00' (local unless it has a zone), 'now', '+10m' or '+2d'.",
    ),
    click.option("--ends-at", type=Time(may_be_past=True), help="No game starts after this."),
    click.option("--allow", multiple=True, metavar="NAME", help="Add to the roster. Repeatable."),
    click.option(
        "--roster",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="The only players who may enter: a name on each line, or a class list as CSV.",
    ),
    click.option("--name-column", metavar="COLUMN", help="The heading or number of its names."),
    click.option(
        "--id-column", metavar="COLUMN", help="That of its student ids, which stay private."
    ),
    click.option("--bot", multiple=True, metavar="BOT", help="Add a house bot. Repeatable."),
    click.option("--entry-code", metavar="CODE", help="Entrants must give this."),
    click.option("--move-seconds", type=int, metavar="N", help="The clock; at first 60."),
    click.option(
        "--concurrency", type=int, metavar="N", help="An entrant's games at once; at first 8."
    ),
    click.option(
        "--grace-seconds",
        type=int,
        metavar="N",
        help="How long a round robin waits for the absent; at first 60.",
    ),
    click.option(
        "--wait-for-player/--no-wait-for-player",
        default=None,
        help="House bots play only while a player is entered.",
    ),
]


def term_options(command: Command) -> Command:
    """Add the flags that both `create` and `edit` take."""
    for option in reversed(_TERMS):
        command = option(command)
    return command


def terms_from(flags: dict[str, Any], allowed: list[str], bots: list[str]) -> dict[str, Any]:
    """Turn flags into a request's fields. `--allow` and `--bot` add to `allowed` and `bots`."""
    terms = {name: value for name, value in flags.items() if value not in (None, ())}
    roster, more = terms.pop("roster", None), terms.pop("allow", ())
    columns = terms.pop("name_column", None), terms.pop("id_column", None)
    if any(columns) and not roster:
        raise click.UsageError("--name-column and --id-column go with --roster")
    if roster:
        listed = _read_roster(roster, *columns)
        allowed = listed["names"]
        terms |= {"student_ids": listed["student_ids"]} if listed["student_ids"] else {}
    if roster or more:
        terms["allowed"] = [*allowed, *more]
    if more_bots := terms.pop("bot", ()):
        terms["bots"] = list(dict.fromkeys(map(bot_called, [*bots, *more_bots])))
    for flag in terms.pop("clear", ()):
        if (term := flag.replace("-", "_")) in terms:
            raise click.UsageError(f"either set {flag} or clear it, not both")
        terms[term] = [] if term == "bots" else None
    return terms


def _read_roster(path: Path, name_column: str | None, id_column: str | None) -> ClassList:
    content = path.read_bytes()
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = content.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeError:
        raise click.BadParameter("save the file as UTF-8 text", param_hint="--roster") from None
    try:
        listed = read_class_list(text, name_column, id_column)
    except RuleViolation as error:
        option = "--roster" if error.field == "text" else f"--{error.field}".replace("_", "-")
        raise click.BadParameter(error.detail.partition(": ")[2], param_hint=option) from None
    if not listed["names"]:
        first = quoted(listed["columns"])
        fix = "say which has the names with --name-column, by its heading or its number"
        raise click.BadParameter(f"its first line has {first}; {fix}", param_hint="--roster")
    return listed

"""`roost bot`: an author's bot on a ladder."""

import math
import re
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from roost.bots import BotNotLoaded
from roost.bots.text import escape_controls
from roost.client import Client, Refused, Unreachable
from roost.client.shapes import Ladder
from roost.runner import tokens
from roost.runner.output import count_of, say, standing_of, standings_table
from roost.runner.session import LadderSession
from roost.runner.turns import TurnRunner
from roost.runner.watched_bot import WatchedBot

_PATIENCE_SECONDS = 5
_GAMES = 300
_EXIT_MESSAGES = {
    "benched": "the bot was benched for forfeiting two games running; run it again to re-enter",
    "removed": "the ladder's creator has removed the bot from it",
}


@click.command()
@click.argument("spec", metavar="BOT")
@click.option(
    "--url",
    default="http://127.0.0.1:8000",
    envvar="ROOST_URL",
    show_default=True,
    show_envvar=True,
    metavar="URL",
    help="The server.",
)
@click.option("--ladder", "link", metavar="ID", help="Enter this ladder: its id, or a link to it.")
@click.option("--game", metavar="GAME", help="Or create a ladder of a game, such as piou-piou.")
@click.option(
    "--players", type=click.IntRange(2), metavar="N", help="With --game: seats.  [default: 2]"
)
@click.option(
    "--games",
    type=click.IntRange(1),
    metavar="N",
    help=f"With --game: games to rate.  [default: {_GAMES}]",
)
@click.option(
    "--against",
    multiple=True,
    metavar="BOT",
    help="With --game: a house bot. Repeatable.  [default: random and heuristic]",
)
@click.option("--name", metavar="NAME", help="Play under this name.  [default: the file's]")
@click.option(
    "--token",
    envvar="ROOST_TOKEN",
    show_envvar=True,
    metavar="TOKEN",
    help="Play as this player.  [default: register the name, and keep its token]",
)
@click.option(
    "--receipts",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Append every receipt to this file, for `roost verify --receipt`.",
)
def command(
    spec: str,
    url: str,
    link: str | None,
    name: str | None,
    token: str | None,
    receipts: Path | None,
    **settings: Any,
) -> None:
    """Run your bot on a ladder, until the ladder ends or you press Ctrl-C.

    BOT is module:name for a function from a position to a move, such as my_bot:play for play() in
    ./my_bot.py, or 'exec:COMMAND' for a program in any language. To see it ranked against the
    house bots: roost bot my_bot:play --game piou-piou
    """
    if (link is None) == (settings["game"] is None):
        raise click.UsageError("give --ladder ID to enter a ladder, or --game GAME to create one")
    if link is not None and any(settings.values()):
        raise click.UsageError("--players, --games and --against go with --game, not --ladder")
    with _as_click_errors():
        try:
            client = Client(url, token, patience=_PATIENCE_SECONDS)
        except ValueError as error:
            raise click.BadParameter(escape_controls(str(error)), param_hint="--url") from None
        # Moves go through a client that never gives up, so that an outage costs no move.
        with (
            client,
            Client(url, patience=math.inf, receipt_file=receipts) as move_client,
            WatchedBot(spec) as bot,
        ):
            # A mistyped bot, ladder or game is found before a name is taken.
            found = None if link is None else _find_ladder(client, link)
            settings = {} if found else _ladder_settings(client, **settings)
            name = _sign_in(client, name, bot.name)
            ladder = found or client.create_ladder(f"{name} against the house", **settings)
            move_client.token = client.token
            session = LadderSession(client, ladder, name, is_own=not found)
            bot.begin(session.leaving)
            _play(client, TurnRunner(move_client, bot, ladder["id"]), session, name)
    click.echo("\n".join(standings_table(session.ladder, name)))
    if message := _EXIT_MESSAGES.get(standing_of(session.ladder, name)["status"]):
        raise click.ClickException(message)


@contextmanager
def _as_click_errors() -> Iterator[None]:
    try:
        yield
    except BotNotLoaded as error:
        raise click.BadParameter(str(error), param_hint="BOT") from None
    except Unreachable as error:
        raise click.ClickException(
            f"{escape_controls(str(error))}\nCheck --url, or start `roost serve`."
        ) from None
    except Refused as error:
        raise click.ClickException(escape_controls(error.detail)) from None
    except (OSError, ValueError) as error:
        raise click.ClickException(escape_controls(str(error))) from None


def _find_ladder(client: Client, link: str) -> Ladder:
    ids = re.findall(r"\b[0-9a-f]{24}\b", link.lower())
    if not ids:
        fix = f"an id has 24 hex digits, and {client.url}/#/ladders lists the ladders"
        raise click.BadParameter(f"{link!r} names no ladder; {fix}", param_hint="--ladder")
    return client.ladder(ids[-1])


def _ladder_settings(
    client: Client, game: str, players: int | None, games: int | None, against: tuple[str, ...]
) -> dict[str, Any]:
    """Turn the options of `--game` into the settings of a new ladder."""
    known = client.rules()
    if not (rules := known.get(game.lower())):
        raise click.BadParameter(f"the games are {' and '.join(known)}", param_hint="--game")
    players = players or max(2, rules["min_seats"])
    # `search` takes far longer over a game, so it plays only if asked for or needed.
    bots = list(dict.fromkeys(against)) or rules["bots"][: max(2, players - 1)]
    return {
        "game": rules["name"],
        "players": players,
        "games": games or _GAMES,
        "bots": bots,
        "wait_for_player": True,
    }


def _sign_in(client: Client, name: str | None, default_name: str) -> str:
    """Sign in, registering if needed. Return the name as the server spells it."""
    if client.token is None:
        name = default_name if name is None else name
        try:
            if tokens.sign_in(client, name):
                say(f"Registered {name}. Its token is in {tokens.token_file(client.url, name)}")
        except Refused as error:
            if error.code != "name_taken":
                raise
            fix = "choose another with --name, or give its --token if it is yours"
            raise click.ClickException(f"the name {name!r} is taken; {fix}") from None
        return client.me()["name"]
    holder = client.me()["name"]
    if name is not None and name.casefold() != holder.casefold():
        fix = "leave out --name, or else --token and ROOST_TOKEN"
        raise click.UsageError(f"the token is that of {holder!r}, not {name!r}; {fix}")
    return holder


def _play(client: Client, runner: TurnRunner, session: LadderSession, name: str) -> None:
    def leave(number: int, frame: object) -> None:
        if session.leaving.is_set():
            raise KeyboardInterrupt
        session.leaving.set()

    ladder, began = session.ladder, time.monotonic()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, leave)
    try:
        client.enter_ladder(ladder["id"])
    except Refused:
        # Games that an earlier run left unfinished are still to be played.
        if not any(row["name"] == name and row["games_playing"] for row in ladder["standings"]):
            raise
    say(f"{name} is on the ladder: {client.url}/#/ladder/{ladder['id']} (Ctrl-C leaves it)")
    runner.play_during(session.run)
    totals = [count_of(runner.moves, "move"), count_of(runner.faults.total(), "fault")]
    totals.append(count_of(runner.timeouts, "timeout"))
    say(f"{', '.join(totals)} in {time.monotonic() - began:.0f} s.", "")

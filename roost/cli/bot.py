"""`roost bot`: an author's bot on a ladder."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from roost.bots import BotNotLoaded
from roost.bots.text import escape_controls
from roost.cli import _remote
from roost.client import Client, Refused
from roost.client.shapes import Ladder
from roost.evidence.protocol.entries import fingerprint
from roost.runner import tokens
from roost.runner.output import say, standing_of, standings_table
from roost.runner.practice import practice_ladder
from roost.runner.session import LadderSession
from roost.runner.turns import TurnRunner
from roost.runner.watched_bot import WatchedBot

_GAMES = 300
_EXIT_MESSAGES = {
    "benched": "the bot was benched for forfeiting two games running; run it again to re-enter",
    "removed": "the ladder's creator has removed the bot from it",
}


@click.command()
@click.argument("spec", metavar="BOT")
@_remote.url_option
@click.option("--ladder", "link", metavar="ID", help="Enter this ladder: its id, or a link to it.")
@click.option(
    "--game", metavar="GAME", help="Or create a ladder of a game, such as piou-piou, or resume it."
)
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
    "--bot-version", metavar="VERSION", help="Such as v2. Each version has its own standing."
)
@_remote.entry_code_option
@_remote.code_option
@_remote.bot_token_option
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
    bot_version: str | None,
    entry_code: str | None,
    registration_code: str | None,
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
    # Moves go through a client that never gives up, so that an outage costs no move.
    with (
        _remote.connected(url, token) as client,
        Client(url, patience=math.inf, receipt_file=receipts) as move_client,
        _loaded(spec) as bot,
    ):
        if token is None and link is not None:
            tokens.use_saved(client, name or bot.name)  # only its entrants see a hidden ladder
        # A mistyped bot, ladder or game is found before a name is taken.
        found = (
            None if link is None else client.ladder(_remote.ladder_id_in(client, link, "--ladder"))
        )
        if found and found.get("hosted"):
            raise click.ClickException(
                "this ladder's host runs the bots; hand yours in with `roost submit`"
            )
        client.token = token
        settings = {} if found else _ladder_settings(client, **settings)
        name = _remote.sign_in_bot(client, name, bot.name, registration_code)
        ladder = found or practice_ladder(client, name, settings)
        move_client.token = client.token
        row = name if bot_version is None else f"{name}@{bot_version.strip()}"
        session = LadderSession(client, ladder, row, is_own=not found, is_quick=bot.is_quick)
        bot.begin(session.leaving)
        _remote.set_on_signals(session.leaving)
        _enter(move_client, ladder, row, bot_version, entry_code)
        _play(TurnRunner(move_client, bot, ladder), session)
        move_client.check_ladder(ladder["id"])
    click.echo("\n".join(standings_table(session.ladder, row)))
    own = standing_of(session.ladder, row)
    if own and own["status"] in _EXIT_MESSAGES:
        raise click.ClickException(_EXIT_MESSAGES[own["status"]])


@contextmanager
def _loaded(spec: str) -> Iterator[WatchedBot]:
    try:
        with WatchedBot(spec) as bot:
            yield bot
    except BotNotLoaded as error:
        raise click.BadParameter(str(error), param_hint="BOT") from None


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


def _enter(client: Client, ladder: Ladder, row: str, version: str | None, code: str | None) -> None:
    try:
        client.enter_ladder(ladder["id"], version=version, code=code)
    except Refused as error:
        if error.field == "code":
            raise click.ClickException(
                f"{escape_controls(error.detail)}, and give --entry-code"
            ) from None
        # Games that an earlier run left unfinished are still to be played.
        own = standing_of(ladder, row)
        if not (own and own["games_playing"]):
            raise
    say(f"{row} is on the ladder: {_remote.ladder_link(client, ladder['id'])} (Ctrl-C leaves it)")
    key = fingerprint(client.player_key())
    say(f"Its key begins {key}; if you check the ladder, `roost verify` must show that.")


def _play(runner: TurnRunner, session: LadderSession) -> None:
    began = time.monotonic()
    runner.play_during(session.run)
    say(f"{runner.counts} in {time.monotonic() - began:.0f} s.", "")

"""`roost tournament`: an offline round robin between any number of bots."""

import json
import secrets
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from domain.bots import HOUSE_BOTS
from domain.bots.names import bot_called
from domain.games.registry import GAMES
from domain.text import join_words
from roost.arena.entrants import Entrant, bots_in, is_path, named_bot, unique_names
from roost.arena.progress import say
from roost.arena.report import report
from roost.arena.schedule import Match
from roost.cli import _offline
from roost.machine import cores
from roost.tournament.running import run

_GAMES_A_BOT = 200

# Too many to try: a bot that found the seed could work out every deal. JSON keeps it exact.
_SEEDS = 2**53

_HELP = f"""Rank any number of bots offline, in a round robin on paired deals.

GAME is {join_words(GAMES, "or")}. A BOT is {", ".join(HOUSE_BOTS)}, module:name for a Python
function, 'exec:COMMAND' for a program in any language, or a folder of submissions: one subfolder
for each, with a bot.py, a bot.js or a script named run. After Ctrl-C, the same command resumes.
"""


@click.command(help=_HELP)
@_offline.game_argument
@click.argument("bots", nargs=-1, required=True, metavar="BOT...")
@click.option(
    "--games",
    type=click.IntRange(1, _offline.MAX_GAMES),
    metavar="N",
    help="Games in total.  [default: whole cycles, "
    f"with {_GAMES_A_BOT} games or more for each bot]",
)
@click.option("--players", type=int, metavar="N", help="Seats at each table.  [default: 2]")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write a report, both CSV files, the replays and each bot's errors in this folder.",
)
@click.option("--restart", is_flag=True, help="Drop the games already played, and begin again.")
@_offline.shared_options
def command(
    game: str,
    bots: tuple[str, ...],
    games: int | None,
    players: int | None,
    out: Path | None,
    restart: bool,
    **shared: Any,
) -> None:
    options = _offline.Options(**shared)
    seed = secrets.randbelow(_SEEDS) if options.seed is None else options.seed
    with _offline.as_click_errors():
        entrants = [entrant for bot in bots for entrant in _entrants(game, bot)]
        match = Match(game, unique_names(entrants), 0, seed, _players(game, players, len(entrants)))
        match = replace(match, games=games or match.whole_cycles(_GAMES_A_BOT))
        if match.games % (cycle := match.round_robin.cycle_games):
            say(f"Pairings and seats are equal only when --games is a multiple of {cycle:,}.")
        with options.setup(match, entrants, out) as setup:
            jobs = options.jobs or cores()
            results = run(setup, jobs, out, any_seed=options.seed is None, restart=restart)
    text = report(results, results["standings"], [results["verdict"]["sentence"]])
    click.echo(json.dumps(results) if options.as_json else text)
    if out:
        say(f"The report is {out / 'report.html'}")


def _entrants(game: str, bot: str) -> list[Entrant]:
    if is_path(bot):
        return bots_in(Path(bot), bot, say)
    if ":" not in bot and "/" in bot:
        raise click.BadParameter(f"there is no file or folder {bot!r}", param_hint="BOT")
    house = bot_called(bot)
    return [Entrant(bot, house) if _offline.is_house_bot(game, house) else named_bot(bot)]


def _players(game: str, asked: int | None, bots: int) -> int:
    rules = GAMES[game]
    fewest, most = _offline.seat_limits(game)
    players = fewest if asked is None else asked
    if not fewest <= players <= most:
        sizes = f"{rules.title} has {fewest} to {most} seats"
        raise click.BadParameter(sizes, param_hint="--players")
    if bots < players:
        raise click.UsageError(f"{players} seats need at least {players} bots, not {bots}")
    return players

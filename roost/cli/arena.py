"""`roost arena`: an offline match between bots."""

import json
import secrets
from contextlib import closing
from pathlib import Path
from statistics import fmean
from typing import Any

import click

from domain.bots import HOUSE_BOTS
from domain.games.registry import GAMES
from domain.text import join_words
from roost.arena.adjusted import adjusted_rates
from roost.arena.entrants import Entrant, named_bot
from roost.arena.game import Outcome, save_replay
from roost.arena.pool import outcomes_in_order
from roost.arena.progress import progress
from roost.arena.report import match_report
from roost.arena.schedule import Match
from roost.arena.sprt import Sprt
from roost.arena.standings import Standings, standings
from roost.arena.worker import Setup
from roost.bots.programs import program_for
from roost.cli import _offline
from roost.machine import cores

_GAMES, _SPRT_GAMES = 600, 60_000
_SPRT_MARGIN = 10
_FAULTS_SHOWN = 3

_HELP = f"""Play bots against each other offline, with seats rotated on every deal.

GAME is {join_words(GAMES, "or")}. Name one BOT for each seat: {", ".join(HOUSE_BOTS)},
module:name for a function of your own, such as my_bot:play for play() in ./my_bot.py, or
'exec:COMMAND' for a program in any language. `roost starter` writes a bot to start from.
"""


@click.command(help=_HELP)
@_offline.game_argument
@click.argument("bots", nargs=-1, metavar="BOT BOT...")
@click.option(
    "--games",
    type=click.IntRange(1, _offline.MAX_GAMES),
    metavar="N",
    help="Games to play. A multiple of the number of bots rotates every deal fully.  "
    f"[default: {_GAMES}; with --sprt, at most {_SPRT_GAMES}]",
)
@click.option("--sprt", is_flag=True, help="Stop as soon as the first two bots are compared.")
@click.option(
    "--sprt-margin",
    type=click.FloatRange(0.1, 30),
    callback=_offline.not_nan,
    metavar="POINTS",
    help="The smallest difference in win rate for --sprt to find.  "
    f"[default: {_SPRT_MARGIN}, as in 55% against 45%]",
)
@click.option(
    "--adjusted",
    is_flag=True,
    help="Make --sprt compare the results with the luck taken out, which needs fewer games.",
)
@click.option(
    "--replays",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Save each game's replay in this folder.",
)
@_offline.shared_options
def command(
    game: str,
    bots: tuple[str, ...],
    games: int | None,
    sprt: bool,
    sprt_margin: float | None,
    adjusted: bool,
    replays: Path | None,
    **shared: Any,
) -> None:
    options = _offline.Options(**shared)
    _check_seats(game, len(bots))
    if sprt_margin and not sprt:
        raise click.UsageError("--sprt-margin goes with --sprt")
    if adjusted and not sprt:
        raise click.UsageError("--adjusted goes with --sprt; adjusted win rates need no option")
    if adjusted and not options.measures_luck(game):
        lacking = f"{GAMES[game].title} has no evaluator"
        cause = "--no-luck skips that" if options.no_luck else lacking
        raise click.UsageError(f"--adjusted needs luck to be measured, and {cause}")
    seed = secrets.randbelow(10**6) if options.seed is None else options.seed
    match = Match(game, bots, games or (_SPRT_GAMES if sprt else _GAMES), seed)
    test = Sprt((sprt_margin or _SPRT_MARGIN) / 100) if sprt else None
    with _offline.as_click_errors():
        entrants = [_entrant(game, bot, options.sandbox) for bot in bots]
        with options.setup(match, entrants, replays) as setup:
            if replays:
                replays.mkdir(parents=True, exist_ok=True)
            result = _play(setup, options.jobs or cores(), replays, test, adjusted)
    click.echo(json.dumps(result) if options.as_json else match_report(result))


def _entrant(game: str, bot: str, sandbox: bool) -> Entrant:
    """A bot runs in the current folder, or in the sandbox in that of its main file."""
    if _offline.is_house_bot(game, bot):
        return Entrant(bot, bot)
    return named_bot(bot) if sandbox else Entrant(bot, program_for(bot))


def _check_seats(game: str, bots: int) -> None:
    rules = GAMES[game]
    fewest, most = _offline.seat_limits(game)
    if not fewest <= bots <= most:
        sizes = f"{fewest} to {most}" if fewest < most else fewest
        fix = "; `roost tournament` takes any number" if bots > most else ""
        raise click.UsageError(f"{rules.title} needs {sizes} bots, one a seat, not {bots}{fix}")


def _play(
    setup: Setup, jobs: int, replays: Path | None, test: Sprt | None, adjusted: bool
) -> Standings:
    """Play the match to its end, or until `test` decides. With `adjusted`, it is told the luck."""
    match, decision = setup.match, None
    played: list[Outcome] = []
    with progress(match, _FAULTS_SHOWN) as show, closing(outcomes_in_order(setup, jobs)) as games:
        for outcome in games:
            show(outcome)
            if replays:
                save_replay(match, outcome, replays)
            played.append(outcome)
            if test and len(played) % match.seats == 0:
                deal = played[-match.seats :]
                lead = fmean(game.of(0).win - game.of(1).win for game in deal)
                luck = fmean(game.of(0).luck - game.of(1).luck for game in deal)
                if decision := test.add(lead, luck if adjusted else 0):
                    break
    result = standings(match, played)
    if setup.measures_luck:
        rates = zip(result["bots"], adjusted_rates(match, played), strict=True)
        result["bots"] = [{**bot, **rate} for bot, rate in rates]
    if test:
        result["sprt"] = {"decision": decision, "margin": test.margin}
        if adjusted:
            result["sprt"]["adjusted"] = True
        # A p-value assumes that the number of games was fixed beforehand.
        result["comparisons"][0]["significant"] = decision in ("first", "second")
    return result

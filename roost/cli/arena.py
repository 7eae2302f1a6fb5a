"""`roost arena`: an offline match between bots."""

import json
import secrets
from concurrent.futures import BrokenExecutor
from contextlib import closing
from pathlib import Path

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from domain.bots import HOUSE_BOTS, house_bots_for
from domain.games.registry import GAMES
from domain.text import count_of, join_words
from roost.arena.game import Outcome
from roost.arena.pool import cores, outcomes
from roost.arena.schedule import Match
from roost.arena.standings import Standings, standings
from roost.bots import BotNotLoaded

_FAULTS_SHOWN = 3

_HELP = f"""Play bots against each other offline, with seats rotated on every deal.

GAME is {join_words(GAMES, "or")}. Name one BOT for each seat: {", ".join(HOUSE_BOTS)}, or
module:name for a function of your own, such as my_bot:play for play() in ./my_bot.py.
"""


@click.command(help=_HELP)
@click.argument("game", type=click.Choice(list(GAMES), case_sensitive=False), metavar="GAME")
@click.argument("bots", nargs=-1, metavar="BOT BOT...")
@click.option(
    "--games",
    type=click.IntRange(1, 1_000_000),
    default=600,
    show_default=True,
    metavar="N",
    help="Games to play. A multiple of the number of bots rotates every deal fully.",
)
@click.option("--seed", type=int, metavar="S", help="Repeat a match.  [default: drawn, and shown]")
@click.option(
    "--jobs", type=click.IntRange(1, 256), metavar="N", help="Processes.  [default: one a core]"
)
@click.option(
    "--replays",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Save each game's replay in this folder.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(
    game: str,
    bots: tuple[str, ...],
    games: int,
    seed: int | None,
    jobs: int | None,
    replays: Path | None,
    as_json: bool,
) -> None:
    _check_bots(game, bots)
    seed = secrets.randbelow(10**6) if seed is None else seed
    match = Match(game, bots, games, seed, replays and replays.absolute())
    try:
        if replays:
            replays.mkdir(parents=True, exist_ok=True)
        result = standings(match, _play_with_progress(match, jobs or cores()))
    except BotNotLoaded as error:
        raise click.BadParameter(str(error), param_hint="BOT") from None
    except BrokenExecutor:
        raise click.ClickException("a bot ended its process, or it ran out of memory") from None
    except OSError as error:
        raise click.ClickException(f"the match cannot go on: {error}") from None
    click.echo(json.dumps(result) if as_json else "\n".join(_report(result)))


def _check_bots(game: str, bots: tuple[str, ...]) -> None:
    rules = GAMES[game]
    if len(bots) not in rules.seats:
        fewest, most = rules.seats[0], rules.seats[-1]
        sizes = f"{fewest} to {most}" if fewest < most else fewest
        raise click.UsageError(f"{rules.title} needs {sizes} bots, one a seat, not {len(bots)}")
    offered = house_bots_for(rules)
    for bot in bots:
        if bot not in offered and (":" not in bot or not bot.isprintable()):
            house = join_words(offered, "or")
            cause = f"does not play {rules.title}" if bot in HOUSE_BOTS else "is no house bot"
            fix = f"use {house}, or module:name for your own, as in my_bot:play"
            raise click.BadParameter(f"{bot!r} {cause}; {fix}", param_hint="BOT")


def _play_with_progress(match: Match, jobs: int) -> list[Outcome]:
    """Play the match under a progress bar, and show each bot's first faults as they come."""
    console, played = Console(stderr=True), []
    shown = [0] * len(match.bots)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with bar, closing(outcomes(match, jobs)) as games:
        for outcome in bar.track(games, match.games, description=GAMES[match.game].title):
            played.append(outcome)
            for entrant, fault in outcome.first_faults.items():
                shown[entrant] += 1
                if shown[entrant] <= _FAULTS_SHOWN:
                    console.out(f"{match.bots[entrant]}: {fault}\n", highlight=False)
    return played


def _report(result: Standings) -> list[str]:
    bots, games = result["bots"], result["games"]
    typed = [bot["name"] for bot in bots]
    names = [f"{name} #{n}" if typed.count(name) > 1 else name for n, name in enumerate(typed, 1)]
    width = max(map(len, names))
    lines = [
        f"{GAMES[result['game']].title}, {count_of(games, 'game')}, seed {result['seed']}",
        "",
        f"{'bot':{width}}  win rate    95% interval  faults",
    ]
    for name, bot in zip(names, bots, strict=True):
        interval = "{:.1%} to {:.1%}".format(*bot["interval"])
        lines.append(f"{name:{width}}  {bot['win_rate']:8.1%} {interval:>15}  {bot['faults']:6}")
    lines.append("")
    for pair in result["comparisons"]:
        one, other = (names[entrant] for entrant in pair["bots"])
        p = "p < 0.001" if pair["p_value"] < 0.001 else f"p = {pair['p_value']:.3f}"
        if pair["significant"]:
            better, worse = (one, other) if pair["difference"] > 0 else (other, one)
            lines.append(f"{better} beats {worse} ({p}).")
        else:
            lines.append(f"The difference between {one} and {other} is not significant ({p}).")
    if spare := games % len(bots):
        lines.append(f"The last deal was played in only {spare} of its {len(bots)} rotations.")
    return lines

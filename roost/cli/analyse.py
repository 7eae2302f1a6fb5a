"""`roost analyse`: tell luck from skill in finished games."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext, redirect_stdout
from itertools import chain, islice
from typing import Any

import click

from domain.table.text import table_lines
from domain.text import count_of, escape_controls, join_words
from roost.analysis import spreadsheet
from roost.analysis.games import AnalysedGame
from roost.analysis.moment import Moment
from roost.analysis.reading import UNREADABLE, Choice, Reader
from roost.analysis.text import game_lines, totals_lines
from roost.analysis.totals import Totals
from roost.arena.game import HOUSE
from roost.arena.worker import MOVE_SECONDS
from roost.bots import Answer, BotNotLoaded, Position, ask, load_bot
from roost.bots.isolated import RunOptions, isolated_bot
from roost.bots.programs import program_for
from roost.cli._offline import is_house_bot
from roost.evidence.verifier.files.failures import exit_2_on_failure
from roost.evidence.verifier.files.sources import STANDARD_INPUT, display_name
from roost.machine import cores

_LEFT_OUT = {
    "never_started": ("game", "that never started"),
    "not_rated": ("game", "that the ladder voided or has not rated"),
    "no_evaluator": ("game", "of a kind that has no evaluator"),
    "duplicate": ("replay", "of a game that was read before"),
    "other_file": ("JSON file", "with no replay"),
}


@click.command()
@click.argument("paths", nargs=-1, metavar="PATH...")
@click.option("--game", "game_id", metavar="ID", help="Only the game with this id.")
@click.option("--line", type=click.IntRange(1), metavar="N", help="Only this line of JSON Lines.")
@click.option(
    "--at", type=click.IntRange(1), metavar="SEQ", help="Open a decision: value each legal move."
)
@click.option(
    "--seat", type=click.IntRange(0), metavar="N", help="With --at: one of several awaited seats."
)
@click.option("--bot", metavar="BOT", help="With --at: run this bot on the position.")
@click.option("--seed", default=0, metavar="S", help="With --bot: fixes the position's `random`.")
@click.option(
    "--worst",
    type=click.IntRange(0, 1000),
    default=10,
    show_default=True,
    metavar="N",
    help="How many of the worst moments to list.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Print a row for each decision.")
@click.option(
    "--jobs", type=click.IntRange(1, 61), metavar="N", help="Processes to use; one a core if unset."
)
@exit_2_on_failure
def command(
    paths: Sequence[str],
    game_id: str | None,
    line: int | None,
    at: int | None,
    seat: int | None,
    bot: str | None,
    seed: int,
    worst: int,
    as_json: bool,
    as_csv: bool,
    jobs: int | None,
) -> None:
    """Tell luck from skill in finished games.

    PATH is a replay, JSON Lines of them, a folder, a downloaded ladder, or - for standard input.
    One game is told move by move. For many, there is a table of players and the worst moments.
    All of it is an estimate, and never part of a verdict.

    BOT is module:name, which runs in this process, so that breakpoint() works; or a house bot; or
    'exec:COMMAND'.

    Exit 0: done; 1: a replay is not sound, or the bot failed; otherwise 2: a file cannot be read,
    or there is no game to analyse.
    """
    if as_csv and (as_json or at):
        raise click.UsageError(f"give {'--json' if as_json else '--at'} or --csv, not both")
    if at is None and (bot is not None or seat is not None):
        raise click.UsageError("--bot and --seat need --at SEQ; without them, the seqs are listed")
    if not paths and sys.stdin.isatty():
        raise click.UsageError("Name a replay file, or pipe one in.")
    if paths.count(STANDARD_INPUT) > 1:
        raise click.UsageError("Standard input can be read only once.")
    reader = Reader(Choice(game_id, line), jobs or cores(), _warn)
    games = reader.games(paths or [STANDARD_INPUT])
    first = list(islice(games, 2))
    if not first:
        _warn_of_left_out(reader)
        if not reader.failures or game_id:
            _warn(_nothing_found(game_id, line))
        sys.exit(min(reader.failures, default=UNREADABLE))
    only = None if first[1:] else first[0]
    if at and not only:
        raise click.UsageError(_which_game(first))
    moment = Moment(only, at, seat, seed) if at and only else None
    totals = Totals(worst)
    if as_csv:
        click.echo(spreadsheet.HEADING.encode(), nl=False)
    for game in _counted(chain(first, games), reader, is_only=bool(only)):
        totals.add(game)
        if as_csv:
            click.echo(spreadsheet.decision_lines(game).encode(), nl=False)
    document = _document(totals, reader, only)
    is_faulty = False
    if moment:
        is_faulty = _show_moment(moment, bot, document if as_json else None)
    elif as_json:
        click.echo(json.dumps(document))
    elif not as_csv:
        _print(game_lines(only, totals) if only else totals_lines(totals))
    _warn_of_left_out(reader)
    sys.exit(1 if is_faulty else min(reader.failures, default=0))


def _counted(
    games: Iterable[AnalysedGame], reader: Reader, is_only: bool
) -> Iterator[AnalysedGame]:
    """Yield the games that the totals count. A game that was voided counts if it is alone."""
    for game in games:
        if not game.analysis["chances"]:
            reader.left_out["never_started"] += not is_only
        elif game.is_rated or is_only:
            yield game
        else:
            reader.left_out["not_rated"] += 1


def _document(totals: Totals, reader: Reader, only: AnalysedGame | None) -> dict[str, Any]:
    return {
        "games": totals.games,
        "players": totals.players(),
        "worst_moments": totals.worst_moments,
        "left_out": {reason: reader.left_out[reason] for reason in _LEFT_OUT},
        "errors": reader.failures.total(),
        **({"names": only.names, "analysis": only.analysis} if only else {}),
    }


def _show_moment(moment: Moment, bot: str | None, document: dict[str, Any] | None) -> bool:
    """Show a position, run the bot if there is one, and show the moves. Say if the bot failed."""
    if not document:
        _print([*table_lines(moment.table, [moment.seat]), ""])
    move = fault = None
    if bot is not None:
        with redirect_stdout(sys.stderr) if document else nullcontext():
            move, fault = _run(bot, moment.position)
    if fault:
        move = None
        for line in f"The bot {fault.problem}".splitlines():
            _warn(line)
    if document:
        click.echo(json.dumps({**document, "position": moment.as_json(move)}))
    else:
        _print(moment.move_lines(bot, move))
    return bool(fault)


def _run(bot: str, position: Position) -> Answer:
    """Ask a bot for its move. Nothing of Roost may be imported after this: see `load_bot`."""
    try:
        if is_house_bot(position.snapshot["game"], bot):
            return ask(HOUSE[bot], position)
        if (program := program_for(bot)).is_function:
            return ask(load_bot(bot), position)
    except BotNotLoaded as error:
        raise click.BadParameter(str(error), param_hint="--bot") from None
    running = isolated_bot(program, RunOptions(MOVE_SECONDS))
    try:
        return ask(running, position)
    finally:
        running.stop()


def _nothing_found(game_id: str | None, line: int | None) -> str:
    wanted = f" with the id {game_id!r}" * bool(game_id) + f" on line {line}" * bool(line)
    return f"There is no game{wanted} to analyse."


def _which_game(games: Sequence[AnalysedGame]) -> str:
    found = join_words(f"{it.analysis['id']} ({display_name(*it.place)})" for it in games)
    choose = "name one file, or give --game ID or --line N"
    return f"--at needs one game, and there are several, such as {found}; {choose}"


def _warn_of_left_out(reader: Reader) -> None:
    for reason, (noun, why) in _LEFT_OUT.items():
        if count := reader.left_out[reason]:
            _warn(f"Left out: {count_of(count, noun)} {why}.")


def _print(lines: Iterable[str]) -> None:
    click.echo("\n".join(map(escape_controls, lines)))


def _warn(line: str) -> None:
    click.echo(escape_controls(line), err=True)

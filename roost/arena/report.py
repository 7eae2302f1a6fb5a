"""What `roost arena` and `roost tournament` print: a heading, the standings and a conclusion."""

from collections.abc import Mapping, Sequence
from typing import Any

from domain.bots import HOUSE_BOTS
from domain.games.registry import GAMES
from domain.text import count_of
from roost.arena.sprt import SprtResult
from roost.arena.standings import Comparison, Standing, Standings
from roost.bots.text import escape_controls
from roost.runner.standings_text import Row, standings_lines

_LOSSES_SHOWN = 10


def heading(results: Mapping[str, Any]) -> str:
    """Say what was played. Only a tournament's results have `players`."""
    played = count_of(results["games"], "game")
    if seats := results.get("players"):
        played = f"{count_of(len(results['standings']), 'bot')}, {played} at {seats} seats"
    return f"{GAMES[results['game']].title}, {played}, seed {results['seed']}"


def report(results: Mapping[str, Any], rows: Sequence[Row], conclusion: Sequence[str]) -> str:
    table = standings_lines(rows, None)
    return "\n".join([heading(results), "", *table, "", *map(escape_controls, conclusion)])


def match_report(result: Standings) -> str:
    """Report on the arena's match, with the comparisons and the games that users' bots lost."""
    bots, games, lines = result["bots"], result["games"], []
    typed = [bot["name"] for bot in bots]
    names = [f"{name} #{n}" if typed.count(name) > 1 else name for n, name in enumerate(typed, 1)]
    if "sprt" in result:
        lines.append(_sprt_line(result["sprt"], *names[:2]))
    else:
        lines += [_comparison_line(pair, names) for pair in result["comparisons"]]
    if spare := games % len(bots):
        lines.append(f"The last deal was played in only {spare} of its {len(bots)} rotations.")
    for name, bot in zip(names, bots, strict=True):
        if bot["lost"] and bot["name"] not in HOUSE_BOTS:
            lines += ["", *_loss_lines(name, bot)]
    rows = [{**bot, "name": name} for name, bot in zip(names, bots, strict=True)]
    return report(result, rows, lines)


def _comparison_line(pair: Comparison, names: list[str]) -> str:
    one, other = (names[entrant] for entrant in pair["bots"])
    p = "p < 0.001" if pair["p_value"] < 0.001 else f"p = {pair['p_value']:.3f}"
    if not pair["significant"]:
        return f"The difference between {one} and {other} is not significant ({p})."
    better, worse = (one, other) if pair["difference"] > 0 else (other, one)
    return f"{better} beats {worse} ({p})."


def _sprt_line(sprt: SprtResult, one: str, other: str) -> str:
    test = "SPRT, with the luck taken out" if sprt.get("adjusted") else "SPRT"
    return {
        "first": f"{one} beats {other} ({test}).",
        "second": f"{other} beats {one} ({test}).",
        "equal": f"The win rates of {one} and {other} differ by less than "
        f"{sprt['margin'] * 100:g} points ({test}).",
        None: f"The SPRT has not decided between {one} and {other}; allow more --games.",
    }[sprt["decision"]]


def _loss_lines(name: str, bot: Standing) -> list[str]:
    lost = bot["lost"]
    forfeits = f", {bot['forfeits']:,} by forfeit" if bot["forfeits"] else ""
    lines = [f"{name} lost {count_of(len(lost), 'game')}{forfeits}:"]
    lines += ["  {game}, seat {seat}".format_map(loss) for loss in lost[:_LOSSES_SHOWN]]
    if len(lost) > _LOSSES_SHOWN:
        lines.append(f"  and {len(lost) - _LOSSES_SHOWN:,} more, which --json lists")
    return lines

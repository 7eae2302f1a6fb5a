"""One game's analysis, and the totals of many, as lines of text."""

from collections.abc import Iterator, Sequence

from domain.analysis.shapes import AnalysedDecision, AnalysedDraw
from domain.bots.names import bot_called
from domain.table.narration import narrate
from domain.table.views import redact_event
from domain.text import count_of
from roost.analysis.games import AnalysedGame
from roost.analysis.totals import Player, Totals

_POINTS = "Luck and cost are in points of winning chance. They are estimates, not a verdict."


def game_lines(game: AnalysedGame, totals: Totals) -> Iterator[str]:
    """Tell a game with its chances, costs and luck, and end with its one sentence."""
    analysis = game.analysis
    yield f"{game.table.game.title} ({analysis['id']})"
    if not game.is_rated:
        yield "Its ladder does not count this game."
    if analysis["chances"]:
        seats = [f"seat {seat}" for seat in range(len(game.names))]
        yield from ("", *columns([["seq", *seats, ""], *_event_rows(game)]), "")
        yield from columns([["seat", "luck", "cost", "decisions", "mistakes", ""], *_seats(game)])
        yield from ("", _POINTS)
        if totals.worst_moments:
            yield f"To open the worst mistake: {totals.worst_moments[0]['command']}"
    yield from ("", analysis["summary"])


def totals_lines(totals: Totals) -> Iterator[str]:
    """Give a table of the players, and then the worst moments."""
    heading = ["games", "wins", "luck a game", "cost a game", "decisions", "mistakes", "player"]
    yield from (count_of(totals.games, "game"), "")
    yield from columns([heading, *map(_player_row, totals.players())])
    yield from ("", _POINTS)
    if totals.worst_moments:
        yield from ("", "The worst moments:")
    for moment in totals.worst_moments:
        said = "{name} {move_text}; better: {best_text}.".format_map(moment)
        clock = " The clock played this move." * (moment["by"] == "timeout")
        yield f"{points(moment['cost']):>6}  {said}{clock}"
        yield f"        {moment['command']}"


def points(chance: float, sign: str = "") -> str:
    """Write a chance in points, which are hundredths."""
    return f"{100 * chance:{sign}z.1f}"


def columns(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Line up rows of figures, to the right. The last cell of each is text of any length."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for *figures, text in rows:
        yield "  ".join([*map(str.rjust, figures, widths), text]).rstrip()


def _event_rows(game: AnalysedGame) -> Iterator[list[str]]:
    """Yield a row for each move and draw, and for any other event that changes the chances."""
    analysis, rules = game.analysis, game.table.game
    chances = {entry["seq"]: entry["seats"] for entry in analysis["chances"]}
    decisions = {decision["seq"] + 1: decision for decision in analysis["decisions"]}
    draws = {draw["seq"]: draw for draw in analysis["draws"]}
    # Only a draw shows its cards: a shuffle's would fill several lines.
    shown = (it if it["seq"] in draws else redact_event(rules, it, None) for it in game.events)
    for event, text in narrate(shown, game.shown):
        seq = listed_as = event["seq"]
        if decision := decisions.get(seq):
            listed_as, text = decision["seq"], f"{text}  {_judged(game, decision)}"
        elif draw := draws.get(seq):
            text = f"{text}  {_luck(draw)}"
        elif chances.get(seq) == chances.get(seq - 1) and event["type"] not in ("left", "finished"):
            continue
        if seq in chances:
            yield [str(listed_as), *(f"{points(chance)}%" for chance in chances[seq]), text]


def _judged(game: AnalysedGame, decision: AnalysedDecision) -> str:
    if not decision["cost"]:
        return "[the only move]" if decision["choices"] == 1 else "[the best move]"
    cost, best = points(decision["cost"]), game.describe(decision["best"], decision["seat"])
    if decision["mistake"]:
        return f"[MISTAKE: cost {cost}; better: {best}]"
    if not float(cost):
        return "[as good as the best move]"
    return f"[cost {cost}, within the noise; perhaps better: {best}]"


def _luck(draw: AnalysedDraw) -> str:
    by_seat = ", ".join(points(luck, "+") for luck in draw["luck"])
    return f"[{'LUCK' if draw['notable'] else 'luck'} {by_seat}]"


def _seats(game: AnalysedGame) -> Iterator[list[str]]:
    for own, name, seat in zip(game.analysis["seats"], game.names, game.table.seats, strict=True):
        luck, cost = points(own["luck"], "+"), points(own["cost"])
        counts = str(own["decisions"]), str(own["mistakes"])
        yield [str(own["seat"]), luck, cost, *counts, _who(name, seat.kind)]


def _player_row(player: Player) -> list[str]:
    return [
        *(str(player["games"]), f"{player['wins']:.1f}".removesuffix(".0")),
        *(points(player["luck"], "+"), points(player["cost"])),
        *(str(player["decisions"]), str(player["mistakes"]), _who(player["name"], player["kind"])),
    ]


def _who(name: str, kind: str) -> str:
    return f"{bot_called(name)} (house bot)" if kind == "bot" else name

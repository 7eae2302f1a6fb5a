"""What `roost bot` prints. Names are other people's text, so control characters are escaped."""

import click

from roost.bots.text import escape_controls
from roost.client.shapes import Ladder, LadderSummary, Standing
from roost.runner.standings_text import elo_text, standings_lines


def say(*lines: str) -> None:
    """Print to standard error, which leaves standard output for the standings."""
    click.echo("\n".join(map(escape_controls, lines)), err=True)


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def games_so_far(ladder: LadderSummary) -> str:
    if ladder.get("unlimited"):
        return count_of(ladder["games_played"], "game")
    return f"{ladder['games_played']:,} of {count_of(ladder['games'], 'game')}"


def standing_of(ladder: Ladder, name: str) -> Standing | None:
    """Return a row of the standings. A version that was replaced before any game has none."""
    return next((row for row in ladder["standings"] if row["name"] == name), None)


def progress_line(ladder: Ladder, own: Standing) -> str:
    rows = ladder["standings"]
    return (
        f"{games_so_far(ladder)}: {own['name']} is ranked "
        f"{own.get('rank') or rows.index(own) + 1} of {len(rows)}, at {elo_text(own)}"
    )


def standings_table(ladder: Ladder, name: str | None = None) -> list[str]:
    """A ladder's standings and verdict, with the score of `name` against each opponent."""
    played = count_of(ladder["games_played"], "game")
    scores = [pair for pair in ladder["head_to_head"] if pair["name"] == name]
    return [
        escape_controls(f"{ladder['name']}: {ladder['status']}, {played} rated"),
        "",
        *standings_lines(ladder["standings"], ladder.get("verdict"), scores),
    ]

"""What `roost bot` prints. Names are other people's text, so control characters are escaped."""

import click
from rich.cells import cell_len

from roost.bots.text import escape_controls
from roost.client.shapes import Ladder, Standing


def say(*lines: str) -> None:
    """Print to standard error, which leaves standard output for the standings."""
    click.echo("\n".join(map(escape_controls, lines)), err=True)


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def standing_of(ladder: Ladder, name: str) -> Standing:
    return next(row for row in ladder["standings"] if row["name"] == name)


def progress_line(ladder: Ladder, name: str) -> str:
    own, rows = standing_of(ladder, name), ladder["standings"]
    return (
        f"{ladder['games_played']:,} of {count_of(ladder['games'], 'game')}: {name} is ranked "
        f"{rows.index(own) + 1} of {len(rows)}, at {own['rating']:.1f} ± {own['uncertainty']:.1f}"
    )


def standings_table(ladder: Ladder, name: str) -> list[str]:
    """The standings, with the score of `name` against each opponent."""
    rows = ladder["standings"]
    width = max(len("name"), *(cell_len(row["name"]) for row in rows))
    scores = {
        pair["opponent"]: "{score:4.0%} ({low:.0%} to {high:.0%})".format_map(pair)
        for pair in ladder["head_to_head"]
        if pair["name"] == name
    }
    lines = [
        f"{ladder['name']}: {ladder['status']}, {count_of(ladder['games_played'], 'game')} rated",
        "",
        f"rank  {'name':{width}}        rating  games    wins  your score (95% interval)",
    ]
    for rank, row in enumerate(rows, 1):
        padded = row["name"] + " " * (width - cell_len(row["name"]))
        lines.append(
            f"{rank:4}  {padded}  {row['rating']:6.1f} ± {row['uncertainty']:3.1f}  "
            f"{row['games']:5}  {round(row['wins'], 1):6g}  {scores.get(row['name'], '')}".rstrip()
        )
    return list(map(escape_controls, lines))

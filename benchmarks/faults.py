"""The long fault run: python -m benchmarks.faults [--seconds 180] [--seed 1] [--without ...]"""

import sys
import tempfile
from pathlib import Path

import click

from tests.support.fault_run import Outcome, fault_run


@click.command()
@click.option("--seconds", type=click.IntRange(0, 900), default=180, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option(
    "--without",
    type=click.Choice(["keys", "append-only-file"]),
    help="Take a safeguard away, to see the run fail.",
)
def main(seconds: int, seed: int, without: str | None) -> None:
    """Play through killed processes, lost jobs and lost replies, then check the guarantees."""
    folder = Path(tempfile.mkdtemp(prefix="roost-faults-"))
    click.echo(f"The store and the logs are in {folder}")
    finish(fault_run(folder, seed, seconds, without=without))


def finish(outcome: Outcome) -> None:
    """Print what happened, and exit with 1 if a guarantee was broken."""
    for what, times in [*sorted(outcome.faults.items()), *sorted(outcome.setbacks.items())]:
        click.echo(f"{times:7}  {what.replace('_', ' ')}")
    click.echo(f"{outcome.games:7}  games\n{outcome.moves:7}  acknowledged moves")
    click.echo(f"{len(outcome.problems):7}  broken guarantees")
    for problem in outcome.problems[:20]:
        click.echo(problem)
    sys.exit(bool(outcome.problems))


if __name__ == "__main__":
    main()

"""The long fail-over run: python -m benchmarks.failovers sentinel|cluster [--without-wait]"""

import tempfile
from pathlib import Path

import click

from benchmarks.faults import finish
from tests.support.failover_run import failover_run


@click.command()
@click.argument("setup", type=click.Choice(["sentinel", "cluster"]))
@click.option("--fail-overs", type=click.IntRange(1, 100), default=16, show_default=True)
@click.option("--moves", type=click.IntRange(0, 100_000), default=10_000, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--without-wait", is_flag=True, help="Do not wait for replicas, to see the run fail.")
def main(setup: str, fail_overs: int, moves: int, seed: int, without_wait: bool) -> None:
    """Play while replicas that lag or are cut off take over, then check the guarantees."""
    folder = Path(tempfile.mkdtemp(prefix="roost-failovers-"))
    click.echo(f"The stores and the logs are in {folder}")
    finish(failover_run(folder, seed, setup, fail_overs, moves, waits=not without_wait))


if __name__ == "__main__":
    main()

"""`roost worker`."""

from collections.abc import Sequence

import click

from roost.cli import _store
from roost.server import embedded, launching, supervisor
from service.errors import StartupError
from service.settings import Settings
from service.storage.store import explaining_failures
from service.storage.tasks import QUEUES, Queue
from service.telemetry import logs
from workers.worker import ALIVE_SECONDS, idle_queues


@click.command("worker")
@_store.setting(
    "--queue",
    type=click.Choice(QUEUES),
    help="Work on this queue alone; `ladders` brings `analysis` with it.",
)
@click.option(
    "--check", is_flag=True, help="Start nothing; exit 0 if this machine's workers are at work."
)
@_store.uses_store
@_store.archive_after
@_store.archive_overlap
@_store.queue_url
def command(
    queue: Queue | None,
    check: bool,
    store: _store.StoreFlags,
    archive_after: int,
    archive_overlap: int | None,
    queue_url: str | None,
) -> None:
    """Run one RQ worker for each queue."""
    logs.log_to_stderr()
    if not store.redis_url and not embedded.is_running(store.data_dir):
        fix = "start it, or give --redis-url"
        raise StartupError(f"no `roost serve` runs on {store.data_dir}; {fix}")
    settings = store.settings(
        queue_url=queue_url, archive_after=archive_after, archive_overlap=archive_overlap
    )
    if queue == "archive" and not settings.archive_url:
        raise click.UsageError("--queue archive needs --archive-url.")
    queues = (queue,) if queue else launching.queues_of(settings)
    if queue == "ladders":  # so that a service whose workers each name a queue needs no new one
        queues += ("analysis",)
    if check:
        _check(settings, queues)
        return
    settings = launching.check_store(settings, True, _store.say)
    stop = supervisor.stop_signal()
    running = launching.start_workers(settings, queues)
    try:
        click.echo(f"Roost is working on: {', '.join(queues)}")
        supervisor.supervise(running, stop)
    finally:
        supervisor.stop_all(running, 5)


def _check(settings: Settings, queues: Sequence[Queue]) -> None:
    with explaining_failures(settings.queue_url or settings.redis_url):
        idle = idle_queues(settings, queues)
    if idle:
        raise click.ClickException(
            f"no worker on this machine has looked for work in {ALIVE_SECONDS} s: {', '.join(idle)}"
        )
    click.echo(f"Workers are at work on: {', '.join(queues)}")

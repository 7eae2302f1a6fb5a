"""`roost worker`."""

from pathlib import Path

import click

from roost.cli import _store
from roost.server import children, embedded, launching
from service import logs
from service.settings import Settings
from service.startup import StartupError
from service.store.due import QUEUES, Queue


@click.command("worker")
@_store.setting("--queue", type=click.Choice(QUEUES), help="Work on this queue alone.")
@_store.uses_store
@_store.queue_url
def command(
    queue: Queue | None, data_dir: Path, redis_url: str | None, queue_url: str | None
) -> None:
    """Run one RQ worker for each queue."""
    logs.log_to_stderr()
    if not redis_url and not embedded.is_running(data_dir):
        raise StartupError(f"no `roost serve` runs on {data_dir}; start it, or give --redis-url")
    settings = Settings(redis_url or embedded.url_of(data_dir), queue_url)
    launching.check_store(settings, True, _store.say)
    stop, queues = children.stop_signal(), (queue,) if queue else QUEUES
    running = launching.start_workers(settings, queues)
    try:
        click.echo(f"Roost is working on: {', '.join(queues)}")
        children.supervise(running, stop)
    finally:
        children.stop_all(running, 5)

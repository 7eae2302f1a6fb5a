"""`roost serve`."""

import dataclasses
import ipaddress
import os
import re
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from roost.cli import _store
from roost.cli._store import say, setting
from roost.server import embedded, launching, supervisor
from service.settings import Limits, Settings
from service.telemetry import logs


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _limit_flags(command: Callable[..., Any]) -> Callable[..., Any]:
    for limit in reversed(dataclasses.fields(Limits)):
        flag = f"--limit-{limit.name.replace('_', '-')}"
        traits = {"type": click.IntRange(1), "default": limit.default, "metavar": "N"}
        command = setting(flag, limit.name, help=limit.metadata["help"], **traits)(command)
    return command


def _networks(_: click.Context, __: click.Parameter, given: str | None) -> tuple[str, ...]:
    try:
        words = re.findall(r"[^,\s]+", given or "")
        return tuple(str(ipaddress.ip_network(word, strict=False)) for word in words)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


@click.command("serve")
@setting("--host", default="127.0.0.1", help="The address to listen on; 0.0.0.0 for all.")
@setting("--port", type=click.IntRange(0, 65535), default=8000, help="0 picks a free one.")
@setting("--workers", type=click.IntRange(0), default=1, help="RQ workers for each queue.")
@setting("--web-processes", type=click.IntRange(1), help="Web processes.  [default: one a core]")
@_store.uses_store
@_store.archive_after
@_store.queue_url
@_store.key_file
@setting(
    "--trusted-proxies",
    metavar="NETWORKS",
    callback=_networks,
    help="Addresses or networks, comma-separated, whose X-Forwarded-For is believed.",
)
@setting(
    "--max-streams",
    type=click.IntRange(0),
    default=Settings.max_streams,
    help="Streams and long polls in each web process.",
)
@setting("--no-rate-limit", is_flag=True, help="Lift all the limits below.")
@_limit_flags
def command(
    host: str,
    port: int,
    workers: int,
    web_processes: int | None,
    data_dir: Path,
    redis_url: str | None,
    archive_after: int,
    queue_url: str | None,
    key_file: Path | None,
    trusted_proxies: tuple[str, ...],
    max_streams: int,
    no_rate_limit: bool,
    **limits: int,
) -> None:
    """Run the whole service: HTTP, workers and the store."""
    logs.log_to_stderr()
    with ExitStack() as stack:
        listener = stack.enter_context(launching.listen(host, port))
        store = [] if redis_url else [stack.enter_context(embedded.embedded_store(data_dir, say))]
        stop = supervisor.stop_signal()
        settings = Settings(
            redis_url or embedded.url_of(data_dir),
            queue_url,
            _store.key_path(data_dir, key_file),
            None if no_rate_limit else Limits(**limits),
            max_streams,
            trusted_proxies,
            wait_for_replicas=_store.replicas_to_wait_for(),
            archive_url=_store.archive_url(data_dir, redis_url),
            archive_after=archive_after,
        )
        settings = launching.check_store(settings, workers > 0, say)
        settings = launching.with_room_for_streams(settings, say)
        metrics = stack.enter_context(tempfile.TemporaryDirectory(prefix="roost-metrics-"))
        running = [launching.start_web(settings, listener, web_processes or _cores(), metrics)]
        stack.callback(supervisor.stop_all, running, 5)
        running += launching.start_workers(settings, launching.queues_of(settings) * workers)
        launching.wait_until_serving(listener, running[0], stop)
        if not stop.is_set():
            host, port = launching.address_of(listener)
            url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
            click.echo(f"Roost is serving at {url} (Ctrl-C stops it)")
        supervisor.supervise(store + running, stop)

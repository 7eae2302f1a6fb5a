"""`roost serve`."""

import dataclasses
import ipaddress
import re
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from domain.names import normalize_name
from roost.cli import _store
from roost.cli._store import say, setting
from roost.machine import cores
from roost.server import embedded, launching, supervisor
from roost.server.metrics_folder import metrics_folder
from service.settings import Limits, Settings
from service.telemetry import logs

_SIZE = re.compile(r"([0-9]{1,15}(?:\.[0-9]+)?) *(?:([kmgt])i?)?b?", re.IGNORECASE)
_LEAST_MEMORY = 16 * 2**20


class _PortOption(click.Option):
    def resolve_envvar_value(self, ctx: click.Context) -> str | None:
        """Ignore the `ROOST_PORT=tcp://…` that Kubernetes sets beside a service named roost."""
        value = super().resolve_envvar_value(ctx)
        return None if value and value.startswith("tcp://") else value


def _memory_size(_: click.Context, __: click.Parameter, given: str | None) -> int | None:
    if given is None:
        return None
    found = _SIZE.fullmatch(given.strip())
    if not found:
        raise click.BadParameter("give a size such as 500mb or 2gb")
    size = int(float(found[1]) * 1024 ** " kmgt".index((found[2] or " ").lower()))
    if size < _LEAST_MEMORY:
        raise click.BadParameter("the store needs at least 16mb")
    return size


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


def _code(_: click.Context, __: click.Parameter, given: str | None) -> str | None:
    if given is not None and not (normalize_name(given) and len(given) <= 128):
        raise click.BadParameter("give 1 to 128 characters, and not just spaces")
    return given


@click.command("serve")
@setting("--host", default="127.0.0.1", help="The address to listen on; 0.0.0.0 for all.")
@setting(
    "--port",
    cls=_PortOption,
    type=click.IntRange(0, 65535),
    default=8000,
    help="0 picks a free one.",
)
@setting("--workers", type=click.IntRange(0), default=1, help="RQ workers for each queue.")
@setting("--web-processes", type=click.IntRange(1), help="Web processes.  [default: one a core]")
@_store.uses_store
@setting(
    "--store-memory",
    metavar="SIZE",
    callback=_memory_size,
    help="The embedded store's memory limit.  [default: three quarters of the machine's]",
)
@_store.archive_after
@_store.archive_overlap
@setting(
    "--feed-seconds",
    type=click.IntRange(1, 10**9),
    default=Settings.feed_seconds,
    metavar="SECONDS",
    help="Keep the feed's entries for this long.",
)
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
@setting(
    "--registration-code",
    metavar="CODE",
    callback=_code,
    help="Let only those who give this code register.",
)
@setting("--no-rate-limit", is_flag=True, help="Lift every --limit option.")
@_limit_flags
def command(
    host: str,
    port: int,
    workers: int,
    web_processes: int | None,
    store: _store.StoreFlags,
    store_memory: int | None,
    archive_after: int,
    archive_overlap: int | None,
    feed_seconds: int,
    queue_url: str | None,
    key_file: Path | None,
    trusted_proxies: tuple[str, ...],
    max_streams: int,
    registration_code: str | None,
    no_rate_limit: bool,
    **limits: int,
) -> None:
    """Run the whole service: HTTP, workers and the store."""
    if store_memory and store.redis_url:
        raise click.UsageError("--store-memory is for the embedded store; in yours, set maxmemory.")
    logs.log_to_stderr()
    with ExitStack() as stack:
        listener = stack.enter_context(launching.listen(host, port))
        own_redis = []
        if not store.redis_url:
            redis = embedded.embedded_store(store.data_dir, say, store_memory)
            own_redis.append(stack.enter_context(redis))
        stop = supervisor.stop_signal()
        settings = store.settings(
            queue_url=queue_url,
            key_file=_store.key_path(store.data_dir, key_file),
            limits=None if no_rate_limit else Limits(**limits),
            max_streams=max_streams,
            trusted_proxies=trusted_proxies,
            archive_after=archive_after,
            archive_overlap=archive_overlap,
            feed_seconds=feed_seconds,
            registration_code=registration_code,
        )
        settings = launching.check_store(settings, workers > 0, say)
        settings = launching.with_room_for_streams(settings, say)
        metrics = stack.enter_context(metrics_folder())
        running = [launching.start_web(settings, listener, web_processes or cores(), metrics)]
        stack.callback(supervisor.stop_all, running, 5)
        running += launching.start_workers(settings, launching.queues_of(settings) * workers)
        launching.wait_until_serving(listener, running[0], stop)
        if not stop.is_set():
            host, port = launching.address_of(listener)
            url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
            click.echo(f"Roost is serving at {url} (Ctrl-C stops it)")
        supervisor.supervise(own_redis + running, stop)
        listener.close()  # or the port would take connections that nobody is left to serve

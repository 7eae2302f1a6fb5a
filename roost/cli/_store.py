"""What the commands that need the store have in common."""

import functools
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import click

from domain.errors import RuleViolation, TooNew
from domain.text import escape_controls
from roost.server import embedded, folder_locks
from service import bootstrap
from service.bootstrap import Service
from service.errors import (
    ArchiveUnavailable,
    CorruptLog,
    RequestError,
    StartupError,
    StoreUnavailable,
)
from service.settings import USUAL_OVERLAP_SECONDS, ReplicasConfirm, Settings
from service.storage.archive_address import sqlite_url
from service.storage.store import explaining_failures

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

_EXPECTED_ERRORS = (StartupError, StoreUnavailable, RequestError, RuleViolation, CorruptLog, TooNew)


def setting(flag: str, *names: str, **traits: Any) -> Decorator:
    """Declare a flag that is also an environment variable: --redis-url is ROOST_REDIS_URL."""
    variable = "ROOST_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(
        flag, *names, envvar=variable, show_envvar=True, show_default=True, **traits
    )


queue_url = setting(
    "--queue-url", metavar="URL", help="A plain Redis for RQ, if the store is a cluster."
)
archive_after = setting(
    "--archive-after",
    type=click.IntRange(0, 10**10),
    default=Settings.archive_after,
    metavar="SECONDS",
    help="Move a game to the archive once it has been finished for this long.",
)
archive_overlap = setting(
    "--archive-overlap",
    type=click.IntRange(0, 10**10),
    metavar="SECONDS",
    help="Keep a game in Redis for this long after the archive has it, in case a standby that "
    f"lacks it takes over.  [default: with PostgreSQL {USUAL_OVERLAP_SECONDS}, or --archive-after "
    "if that is less; with SQLite 0]",
)
key_file = setting(
    "--key-file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The private signing key.  [default: signing.key in the data folder]",
)


@dataclass(frozen=True)
class StoreFlags:
    """Where the store is. Without a `redis_url`, it is the embedded one in `data_dir`."""

    data_dir: Path
    redis_url: str | None
    archive_url: str | None
    wait_for_replicas: int
    replicas_confirm: ReplicasConfirm

    def settings(self, **others: Any) -> Settings:
        return Settings(
            self.redis_url or embedded.url_of(self.data_dir),
            archive_url=self.archive_url,
            wait_for_replicas=self.wait_for_replicas,
            replicas_confirm=self.replicas_confirm,
            **others,
        )

    @contextmanager
    def opened(
        self, key: Callable[[], str | None] = lambda: None, *, discards: bool = False
    ) -> Iterator[Service]:
        """Connect to the store. Run the embedded store for as long as nobody else does.

        A command that `discards` games keeps `serve` out, and repairs the archive's lists.
        """
        with ExitStack() as stack:
            ensure_running = None
            if not self.redis_url:
                if not (self.data_dir / "server.json").is_file():
                    fix = "give --data-dir or --redis-url"
                    raise StartupError(f"there is no store in {self.data_dir}; {fix}")
                if discards:
                    stack.enter_context(_without_serve(self.data_dir))
                ensure_running = stack.enter_context(embedded.shared_store(self.data_dir, say))
            service = bootstrap.connect(self.settings(key_file=key(), limits=None), ensure_running)
            stack.callback(service.store.close)
            for line in service.store.archive_check.at_start(may_unlist=discards):
                say(line)
            yield service


@contextmanager
def _without_serve(data_dir: Path) -> Iterator[None]:
    embedded.prepare(data_dir)
    with folder_locks.keeping_serve_out(data_dir) as no_serve:
        if not no_serve:
            raise StartupError(f"a web node is using {data_dir}; stop every `roost serve` first")
        yield


def uses_store(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the store's flags to a command, and turn each known failure into one line.

    The command gets them as one parameter, `store`, which is a `StoreFlags`.
    """

    @setting(
        "--data-dir",
        type=click.Path(path_type=Path),
        default="roost-data",
        metavar="DIR",
        help="The folder of the embedded store and the signing key.",
    )
    @setting("--redis-url", metavar="URL", help="Use this Redis 7+, Valkey or cluster instead.")
    @setting(
        "--archive-url",
        metavar="URL",
        help="PostgreSQL for finished games.  [default: archive.db in the data folder, "
        "or with --redis-url no archive]",
    )
    @setting(
        "--wait-for-replicas",
        type=click.IntRange(0),
        default=0,
        metavar="N",
        help="Confirm and show nothing until this many replicas of Redis have it.",
    )
    @setting(
        "--replicas-confirm",
        type=click.Choice(get_args(ReplicasConfirm)),
        default=Settings.replicas_confirm,
        help="Where those replicas must have it. `disk` waits for their fsync, on Redis 7.2+ and "
        "Valkey. `memory` needs no append-only file: a write then survives a fail-over, but "
        "perhaps not a restart of Redis or a power cut.",
    )
    @functools.wraps(command)
    def guarded(
        data_dir: Path,
        redis_url: str | None,
        archive_url: str | None,
        wait_for_replicas: int,
        replicas_confirm: ReplicasConfirm,
        **flags: Any,
    ) -> None:
        if wait_for_replicas and not redis_url:
            raise click.UsageError(
                "--wait-for-replicas needs --redis-url: the embedded store has no replicas."
            )
        if replicas_confirm == "memory" and not wait_for_replicas:
            raise click.UsageError(
                "--replicas-confirm memory needs --wait-for-replicas: without it nothing waits."
            )
        data_dir, archive_url = data_dir.expanduser(), (archive_url or "").strip() or None
        try:
            if not (archive_url or redis_url):
                archive_url = sqlite_url(data_dir / "archive.db")
            store = StoreFlags(
                data_dir, redis_url, archive_url, wait_for_replicas, replicas_confirm
            )
            with explaining_failures(store.settings().redis_url):
                command(store=store, **flags)
        except ArchiveUnavailable as error:
            message = f"the archive of finished games is unavailable ({error.reason})"
            raise click.ClickException(escape_controls(message)) from None
        except _EXPECTED_ERRORS as error:
            raise click.ClickException(escape_controls(str(error))) from None
        except OSError as error:
            if error.filename is None:
                raise
            message = f"cannot use {error.filename}: {error.strerror}"
            raise click.ClickException(escape_controls(message)) from None

    return guarded


def say(message: str) -> None:
    click.echo(message, err=True)


def key_path(data_dir: Path, given: Path | None) -> str:
    if given is None:
        embedded.prepare(data_dir)
    return str((given or data_dir / "signing.key").expanduser().absolute())


def existing_key(data_dir: Path, given: Path | None) -> str:
    """Return the path of the service's key. None is made: players would not know a new one."""
    path = (given or data_dir / "signing.key").expanduser()
    if not path.is_file():
        raise StartupError(f"there is no signing key at {path}; give the service's with --key-file")
    return str(path)

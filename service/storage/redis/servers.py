"""Connecting to Redis by its URL, and checking that Roost can use it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager

from redis import exceptions as errors

from domain.text import count_of
from service.errors import ArchiveUnavailable, StartupError, StoreUnavailable
from service.storage.redis import rights
from service.storage.redis.cluster import Cluster
from service.storage.redis.connection import REPLY_SECONDS, Database, PatientServer, Server
from service.storage.redis.endpoints import Address, Endpoint, parse_info, without_password
from service.storage.redis.failures import CLOSED, explain
from service.storage.redis.replica_check import check_confirmations, check_fsync_settings
from service.storage.redis.replicas import ReplicaWait
from service.storage.redis.store_format import check_format

_TLS_CLOSED = "; if it wants a client certificate, give ?ssl_certfile=FILE&ssl_keyfile=FILE"
_DURABLE = {
    "appendonly": ("yes", "a restart of Redis loses moves"),
    "appendfsync": ("always", "a power cut can lose acknowledged moves"),
    "no-appendfsync-on-rewrite": ("no", "a power cut during a rewrite can lose moves"),
    "maxmemory-policy": ("noeviction", "Redis may evict games or their keys"),
}


def server_at(url: str, replicas: int = 0, *, on_disk: bool = True) -> Server:
    """Return the server at `url`. It connects when it is first used.

    It gives a reply only when so many `replicas` have all that the reply shows: `on_disk`, or
    else in memory.
    """
    wait = ReplicaWait(replicas, in_cluster=False, on_disk=on_disk) if replicas else None
    return Server(Endpoint(url, REPLY_SECONDS).connection, wait)


def info(server: Server) -> dict[str, str]:
    return parse_info(server.call("INFO"))


@contextmanager
def explaining_failures(url: str) -> Iterator[None]:
    """Turn a failure of the Redis at `url` into a `StartupError` that names its cause."""
    try:
        yield
    except ArchiveUnavailable:
        raise
    except (StoreUnavailable, errors.RedisError) as error:
        if (cause := explain(error)) == CLOSED and not url.startswith("unix"):
            is_tls = url.lower().startswith("rediss")
            cause += _TLS_CLOSED if is_tls else "; if it has TLS, use rediss://"
            cause += "; or it has reached its max number of clients"
        raise StartupError(f"cannot use Redis at {without_password(url)}: {cause}") from error


def open_database(
    url: str,
    replicas: int = 0,
    *,
    on_disk: bool = True,
    ensure_running: Callable[[], None] | None = None,
) -> Database:
    """Connect to the server or the cluster at `url`, and check its version, replicas and format.

    `ensure_running` is for the embedded store. It is called whenever that does not answer.
    """
    server = server_at(url, replicas, on_disk=on_disk)
    if ensure_running:
        server = PatientServer(server.connect, ensure_running)
    with explaining_failures(url), closing(server):
        about = info(server)
        if int(about["redis_version"].split(".")[0]) < 7:
            raise StartupError(
                f"{without_password(url)} is Redis {about['redis_version']}; 7 or later is needed"
            )
        if "sentinel_masters" in about:
            raise StartupError(
                f"{without_password(url)} is a Sentinel; give redis+sentinel://HOST:PORT/SERVICE"
            )
        db: Database = server
        if about.get("cluster_enabled") == "1":
            if not hasattr(server.connect(), "port"):
                raise StartupError(
                    "a Redis Cluster is reached over TCP; give a URL with a host and a port"
                )
            db = Cluster(server.connect, replicas=replicas, on_disk=on_disk)
        for primary in db.servers():
            if (found := _count_replicas(primary)) < replicas:
                raise StartupError(
                    f"--wait-for-replicas is {replicas}, but a primary of {without_password(url)} "
                    f"has {found} connected; start its replicas, or lower the number"
                )
            if replicas and on_disk:
                check_fsync_settings(primary, replicas)
        if replicas:
            check_confirmations(db)
        check_format(db)
    return db


def reopen_database(
    url: str, primaries: Sequence[Address], replicas: int, *, on_disk: bool
) -> Database:
    """Use a database that was checked earlier and may be down now. A cluster has `primaries`."""
    server = server_at(url, replicas, on_disk=on_disk)
    return Cluster(server.connect, primaries, replicas, on_disk=on_disk) if primaries else server


def check_store_rights(db: Database, url: str, replicas: int, *, on_disk: bool = True) -> None:
    needed = [*rights.STORE]
    if replicas:
        needed += [*rights.REPLICAS, *(rights.REPLICAS_ON_DISK if on_disk else ())]
    for server in db.servers():
        _require(server, url, needed + list(rights.CLUSTER if isinstance(db, Cluster) else ()))


def check_queue(url: str, *, for_workers: bool) -> None:
    """Check that the server at `url` answers, and that workers could run RQ on it."""
    with explaining_failures(url), closing(server_at(url)) as server:
        about = info(server)
        if for_workers and about.get("cluster_enabled") == "1":
            raise StartupError("RQ cannot run on a Redis Cluster; give --queue-url, a plain Redis")
        if for_workers:
            _require(server, url, rights.QUEUE)


def _require(server: Server, url: str, commands: Sequence[str]) -> None:
    with explaining_failures(url):
        denied = rights.denied(server, commands)
    if denied:
        more = f" and {len(denied) - 4} more" if len(denied) > 4 else ""
        raise StartupError(
            f"the ACL of {without_password(url)} denies {', '.join(denied[:4])}{more}; "
            "docs/reference/scaling.md lists the rights that Roost needs"
        )


def _count_replicas(server: Server) -> int:
    return int(info(server).get("connected_slaves", 0))


def durability_warnings(db: Database, replicas: int = 0) -> list[str]:
    """Return the settings under which the store could lose an acknowledged move."""
    warnings = []
    for server in db.servers():
        if (connected := _count_replicas(server)) > replicas:
            warnings.append(
                f"Redis has {count_of(connected, 'replica')}, so a fail-over can lose moves; "
                f"give --wait-for-replicas {connected}"
            )
        for name, (value, risk) in _DURABLE.items():
            try:
                found = server.call("CONFIG", "GET", name)[1].decode()
            except (errors.ResponseError, StoreUnavailable, IndexError):
                warnings.append(f"Redis does not show its {name}; make sure that it is {value}")
                continue
            if found != value:
                warnings.append(f"Redis has {name} {found}, so {risk}; set it to {value}")
    return list(dict.fromkeys(warnings))

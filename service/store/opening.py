"""Connecting to a store, and checking that it is one that Roost can use."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from redis import ConnectionPool
from redis import exceptions as errors

from service.startup import StartupError
from service.store import keys
from service.store.cluster import Address, Cluster
from service.store.database import REPLY_SECONDS, Database, Server, Unavailable

STORE_FORMAT = 1

_OPTIONS: dict[str, Any] = {
    "protocol": 2,
    "socket_timeout": REPLY_SECONDS,
    "socket_connect_timeout": REPLY_SECONDS,
}
_DURABLE = {
    "appendonly": ("yes", "a restart of Redis loses moves"),
    "appendfsync": ("always", "a power cut can lose acknowledged moves"),
    "no-appendfsync-on-rewrite": ("no", "a power cut during a rewrite can lose moves"),
    "maxmemory-policy": ("noeviction", "Redis may evict games or their keys"),
}


def shown(url: str) -> str:
    """The URL without its password."""
    return re.sub(r"(?<=//).*@|(?<=password=)[^&]*", "", url)


def server_at(url: str) -> Server:
    """One server, not yet connected to."""
    try:
        pool = ConnectionPool.from_url(url, **_OPTIONS)
        connect = partial(pool.connection_class, **pool.connection_kwargs)
        connect()
    except (ValueError, TypeError) as error:
        raise StartupError(
            f"{shown(url)} is not a Redis URL such as redis://host:6379/0"
        ) from error
    return Server(connect)


def info(server: Server) -> dict[str, str]:
    lines = server.call("INFO").decode().splitlines()
    return dict(line.split(":", 1) for line in lines if ":" in line)


def open_store(url: str) -> Database:
    """A single server or a cluster, whichever answers at `url`."""
    server = server_at(url)
    try:
        about = info(server)
        if int(about["redis_version"].split(".")[0]) < 7:
            raise StartupError(
                f"{shown(url)} is Redis {about['redis_version']}; 7 or later is needed"
            )
        db: Database = server
        if about.get("cluster_enabled") == "1":
            db = _cluster_around(server)
        check_format(db)
    except Unavailable as error:
        raise StartupError(f"cannot use Redis at {shown(url)}: {error.cause}") from error
    except errors.RedisError as error:
        raise StartupError(f"cannot use Redis at {shown(url)}: {error}") from error
    except StartupError:
        server.close()
        raise
    return db


def _cluster_around(node: Server) -> Cluster:
    node.close()
    connection = node.connect()
    if not hasattr(connection, "port"):
        raise StartupError("a Redis Cluster is reached over TCP; give a URL with a host and a port")
    cluster = Cluster(node.connect, [(connection.host, connection.port)])
    cluster.survey()
    return cluster


def reopen_store(url: str, primaries: Sequence[Address]) -> Database:
    """A store that `open_store` has passed, and may be down now. A cluster has `primaries`."""
    server = server_at(url)
    return Cluster(server.connect, primaries) if primaries else server


def check_format(db: Database) -> None:
    """Mark a new store with its format, and refuse one that a later Roost wrote."""
    version, partitions = db.call("HMGET", keys.FORMAT, "version", "partitions")
    if version is None:
        db.call("HSET", keys.FORMAT, "version", STORE_FORMAT, "partitions", len(keys.PARTITIONS))
    elif (version, partitions) != (b"%d" % STORE_FORMAT, b"%d" % len(keys.PARTITIONS)):
        raise StartupError(
            f"the store has format version {version.decode()}, from a newer Roost; "
            f"this one reads version {STORE_FORMAT}, so upgrade it"
        )


def durability_warnings(db: Database) -> list[str]:
    """The settings under which the store could lose an acknowledged move."""
    warnings = []
    for server in db.servers():
        for name, (value, risk) in _DURABLE.items():
            try:
                found = server.call("CONFIG", "GET", name)[1].decode()
            except (errors.ResponseError, IndexError):
                warnings.append(f"Redis does not show its {name}; make sure that it is {value}")
                continue
            if found != value:
                warnings.append(f"Redis has {name} {found}, so {risk}; set it to {value}")
    return list(dict.fromkeys(warnings))

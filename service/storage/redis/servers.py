"""Connecting to Redis by its URL, and checking that Roost can use it."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from redis import ConnectionPool
from redis import exceptions as errors

from service.errors import StartupError, StoreUnavailable
from service.storage.redis import keys
from service.storage.redis.cluster import Address, Cluster
from service.storage.redis.connection import REPLY_SECONDS, Database, Server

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


def without_password(url: str) -> str:
    return re.sub(r"(?<=//).*@|(?<=password=)[^&]*", "", url)


def server_at(url: str) -> Server:
    """Return the server at `url`. It connects when it is first used."""
    try:
        pool = ConnectionPool.from_url(url, **_OPTIONS)
        connect = partial(pool.connection_class, **pool.connection_kwargs)
        connect()
    except (ValueError, TypeError) as error:
        raise StartupError(
            f"{without_password(url)} is not a Redis URL such as redis://host:6379/0"
        ) from error
    return Server(connect)


def info(server: Server) -> dict[str, str]:
    lines = server.call("INFO").decode().splitlines()
    return dict(line.split(":", 1) for line in lines if ":" in line)


def open_database(url: str) -> Database:
    """Connect to the server or the cluster at `url`, and check its version and format."""
    server = server_at(url)
    try:
        about = info(server)
        if int(about["redis_version"].split(".")[0]) < 7:
            raise StartupError(
                f"{without_password(url)} is Redis {about['redis_version']}; 7 or later is needed"
            )
        db: Database = server
        if about.get("cluster_enabled") == "1":
            db = _cluster_around(server)
        check_format(db)
    except StoreUnavailable as error:
        raise StartupError(f"cannot use Redis at {without_password(url)}: {error.cause}") from error
    except errors.RedisError as error:
        raise StartupError(f"cannot use Redis at {without_password(url)}: {error}") from error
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
    cluster.refresh_slots()
    return cluster


def reopen_database(url: str, primaries: Sequence[Address]) -> Database:
    """Use a database that was checked earlier and may be down now. A cluster has `primaries`."""
    server = server_at(url)
    return Cluster(server.connect, primaries) if primaries else server


def check_format(db: Database) -> None:
    """Mark a new store with its format, and refuse one that a later Roost wrote."""
    version, partitions = db.call("HMGET", keys.FORMAT, "version", "partitions")
    if version is None:
        db.call("HSET", keys.FORMAT, "version", STORE_FORMAT, "partitions", len(keys.PARTITIONS))
    elif version != b"%d" % STORE_FORMAT:
        raise StartupError(
            f"the store has format version {version.decode()}, from a newer Roost; "
            f"this one reads version {STORE_FORMAT}, so upgrade it"
        )
    elif partitions != b"%d" % len(keys.PARTITIONS):
        raise StartupError(f"the store does not have the {len(keys.PARTITIONS)} partitions needed")


def durability_warnings(db: Database) -> list[str]:
    """Return the settings under which the store could lose an acknowledged move."""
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

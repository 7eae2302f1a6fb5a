"""Waiting until replicas have all that a primary has written or shown."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from redis import exceptions as errors

from service.errors import StoreUnavailable
from service.storage.redis import keys
from service.storage.redis.endpoints import parse_info
from service.storage.redis.failures import NotOnDisk, NotReplicated

RedisCommand = tuple[Any, ...]
Exchange = Callable[[Sequence[RedisCommand]], list[Any]]

_WAIT_MS = 1000
_SHOW_NO_DATA = frozenset({"INFO", "CONFIG", "CLUSTER", "SCAN"})
TOUCH = """#!lua flags=allow-oom
redis.call('SET', KEYS[1], '')
redis.call('DEL', KEYS[1])"""
"""A script that is replicated and fsynced as any write is, and leaves nothing behind."""


class ReplicaWait:
    """Holds back the replies of one server's exchanges until enough replicas confirm them.

    WAIT covers only a connection's own writes, but a read can show another process's. So each
    exchange ends with a marker, a write that changes nothing. Replication keeps the order, so a
    replica that has the marker has everything that the exchange saw.
    """

    def __init__(self, replicas: int, *, in_cluster: bool, on_disk: bool) -> None:
        """With `on_disk`, also wait for the replicas' fsync, if the server has WAITAOF."""
        self._replicas = replicas
        self._on_disk = on_disk
        self._in_cluster = in_cluster
        self._marker_key = keys.replication_marker("p0")
        self.forget_server()

    def forget_server(self) -> None:
        """Prepare for a new connection, whose server may be of another version."""
        self._uses_waitaof = self._on_disk
        self._marker_is_message: bool | None = None

    def confirmed(self, exchange: Exchange, commands: Sequence[RedisCommand]) -> list[Any]:
        """Run `commands`. If too few replicas confirm them, an error replaces each reply."""
        if not (showing := [command for command in commands if _shows_data(command)]):
            return exchange(commands)
        if self._marker_is_message is None:
            self._marker_is_message = self._can_mark_by_message(exchange)
        replies = exchange([*commands, *self._confirmation()])
        replies, confirmation = replies[: len(commands)], replies[len(commands) :]
        if all(isinstance(reply, Exception) for reply in replies):
            return replies
        is_redirected = any(isinstance(reply, errors.AskError) for reply in confirmation)
        if is_redirected and self._move_marker(exchange, showing):
            confirmation = exchange(self._confirmation())
        if failure := self._failure(exchange, confirmation):
            return [reply if isinstance(reply, Exception) else failure for reply in replies]
        return replies

    def _can_mark_by_message(self, exchange: Exchange) -> bool:
        """Return whether the marker can be a message, which costs no fsync as a key does.

        A cluster does not send messages to replicas in order. And a message never enters the
        append-only file, so version 7.2 counts it as fsynced only after some later write.
        """
        if self._in_cluster:
            return False
        if not self._on_disk:
            return True
        about = _info(exchange, "server")
        version = about.get("valkey_version") or about.get("redis_version")  # Valkey gives both
        return version is not None and not version.startswith("7.2.")

    def _confirmation(self) -> list[RedisCommand]:
        marker: list[RedisCommand] = [("PUBLISH", keys.MARKER_CHANNEL, "")]
        if not self._marker_is_message:
            marker = self._touch(self._marker_key)
        if not self._uses_waitaof:
            return [*marker, ("WAIT", self._replicas, _WAIT_MS)]
        # WAITAOF alone takes a second: a replica answers it before its fsync, and next reports a
        # second later. After WAIT the fsync is done, so the answer counts.
        half = _WAIT_MS // 2
        return [*marker, ("WAIT", self._replicas, half), ("WAITAOF", 0, self._replicas, half)]

    def _failure(self, exchange: Exchange, confirmation: list[Any]) -> Exception | None:
        if self._uses_waitaof and "unknown command" in str(confirmation[-1]):
            self._uses_waitaof = False
            confirmation = confirmation[:-1]
        for reply in confirmation:
            if isinstance(reply, errors.AskError):
                return StoreUnavailable("a part of it is being moved")
            if isinstance(reply, Exception):
                return reply
        in_memory = confirmed = confirmation[-1]
        if self._uses_waitaof:
            in_memory, (_, confirmed) = confirmation[-2:]
        if confirmed >= self._replicas:
            return None
        if in_memory >= self._replicas:
            return NotOnDisk()
        connected = _info(exchange, "replication").get("connected_slaves", self._replicas)
        return NotReplicated(in_memory, int(connected), self._replicas)

    def _move_marker(self, exchange: Exchange, commands: Sequence[RedisCommand]) -> bool:
        """Put the marker in a slot that this primary of a cluster holds. Return False if none."""
        tags = [f"p{part}" for part in keys.PARTITIONS]
        tags += map(_tag, commands)
        candidates = [keys.replication_marker(tag) for tag in dict.fromkeys(tags)]
        replies = exchange([command for key in candidates for command in self._touch(key)])
        for key, reply in zip(candidates, replies[1::2], strict=True):
            if not isinstance(reply, Exception):
                self._marker_key = key
                return True
        return False

    def _touch(self, key: str) -> list[RedisCommand]:
        write = ("EVAL", TOUCH, 1, key)
        return [("ASKING",), write] if self._in_cluster else [write]


def _info(exchange: Exchange, section: str) -> dict[str, str]:
    [reply] = exchange([("INFO", section)])
    return parse_info(reply) if isinstance(reply, bytes) else {}


def _shows_data(command: RedisCommand) -> bool:
    is_keyless_script = command[0] in ("EVAL", "EVALSHA") and not command[2]
    return len(command) > 1 and command[0] not in _SHOW_NO_DATA and not is_keyless_script


def _tag(command: RedisCommand) -> str:
    """Return the text that decides the slot of a command's key."""
    key = command[3 if command[0] in ("EVAL", "EVALSHA") else 1]
    name = key.decode() if isinstance(key, bytes) else str(key)
    tagged = re.search(r"\{([^}]+)\}", name)
    return tagged[1] if tagged else name

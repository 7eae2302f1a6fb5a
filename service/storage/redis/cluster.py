"""Sending commands to the right primary of a Redis Cluster.

redis-py's own router asks node after node for the slots while a request waits, which breaks the
promise of an answer within 3 s, and it cannot pipeline undecoded replies.
"""

import threading
import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from redis import exceptions as errors
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from service.errors import StoreUnavailable
from service.storage.redis import keys
from service.storage.redis.connection import RETRY_WITHIN_SECONDS, Arg, RedisCommand, Script, Server
from service.storage.redis.endpoints import Address
from service.storage.redis.failures import SlotMigrating
from service.storage.redis.replicas import ReplicaWait

_PAUSE_SECONDS = 0.02


class Cluster:
    """A router. It need not connect in advance: a node that lacks a slot says which one has it."""

    def __init__(
        self,
        connect: Callable[..., Any],
        known: Iterable[Address] = (),
        replicas: int = 0,
        *,
        on_disk: bool = True,
    ) -> None:
        """`connect` takes a host and a port. Without them, it is for the address in the URL."""
        self._connect = connect
        self._replicas = replicas
        self._on_disk = on_disk
        self._nodes: dict[Address, Server] = {}
        given = connect()
        self._given: Address = given.host, given.port
        self._primaries = list(known) or [self._given]
        self._owners = [self._primaries[0]] * REDIS_CLUSTER_HASH_SLOTS
        self._refreshing = threading.Lock()

    def call(self, *command: Arg) -> Any:
        return self._send(_slot_of(command), command)

    def batch(self, commands: Sequence[RedisCommand]) -> list[Any]:
        by_owner: dict[Address, list[int]] = {}
        for place, command in enumerate(commands):
            by_owner.setdefault(self._owners[_slot_of(command)], []).append(place)
        replies: dict[int, Any] = {}
        for owner, places in by_owner.items():
            some = [commands[place] for place in places]
            try:
                answers = self._ask(owner, some)
            except (errors.AskError, SlotMigrating):
                answers = [self.call(*command) for command in some]
            replies.update(zip(places, answers, strict=True))
        return [replies[place] for place in range(len(commands))]

    def run(self, script: Script, keys: Sequence[str], args: Sequence[Arg]) -> Any:
        slot, rest = _slot(keys[0]), (len(keys), *keys, *args)
        try:
            return self._send(slot, ("EVALSHA", script.sha, *rest))
        except errors.NoScriptError:
            return self._send(slot, ("EVAL", script.source, *rest))

    def servers(self) -> Sequence[Server]:
        return [self._node(address) for address in self.refresh_slots()]

    def owner_of(self, key: str) -> Address:
        return self._owners[_slot(key)]

    def epoch(self) -> Hashable:
        owners = (self.owner_of(keys.prefix(part)) for part in keys.PARTITIONS)
        return tuple((owner, self._node(owner).epoch()) for owner in owners)

    def refresh_slots(self, failed: Address | None = None) -> list[Address]:
        """Learn the slots from the first node that answers. Return the primaries.

        The URL is asked too, as every other address may have changed. A node that has just
        `failed` is asked last: if it is cut off, it does not know that it has been replaced.
        """
        known = dict.fromkeys([*self._primaries, self._given, *self._nodes])
        for asked in sorted(known, key=lambda address: address == failed):
            with suppress(StoreUnavailable, errors.ResponseError):
                if ranges := self._node(asked).call("CLUSTER", "SLOTS"):
                    self._learn(ranges, asked)
                    break
        return self._primaries

    def _learn(self, ranges: list[Any], asked: Address) -> None:
        primaries, members = set(), {self._given}
        for first, last, *holders in ranges:
            # Replicas are noted too: after a fail-over they may be all that is left.
            addresses = [((host or b"").decode() or asked[0], port) for host, port, *_ in holders]
            self._owners[first : last + 1] = addresses[:1] * (last + 1 - first)
            primaries.add(addresses[0])
            members.update(addresses)
        self._primaries = sorted(primaries)
        self._nodes = {address: self._node(address) for address in members}

    def _send(self, slot: int, command: RedisCommand) -> Any:
        last_try = time.monotonic() + RETRY_WITHIN_SECONDS
        address, commands = self._owners[slot], [command]
        while time.monotonic() < last_try:
            try:
                return self._ask(address, commands)[-1]
            except errors.MovedError as moved:
                address = self._owners[slot] = moved.host or address[0], moved.port
                commands = [command]
            except errors.AskError as ask:
                address, commands = (ask.host or address[0], ask.port), [("ASKING",), command]
            except SlotMigrating:
                time.sleep(_PAUSE_SECONDS)
                address, commands = self._owners[slot], [command]
        raise SlotMigrating

    def _ask(self, address: Address, commands: Sequence[RedisCommand]) -> list[Any]:
        try:
            return self._node(address).batch(commands)
        except SlotMigrating:
            raise
        except StoreUnavailable:
            # A replica may have taken over. This request does not wait to find out.
            if self._refreshing.acquire(blocking=False):
                refresh = partial(self._refresh_in_background, address)
                threading.Thread(target=refresh, daemon=True).start()
            raise

    def _refresh_in_background(self, failed: Address) -> None:
        try:
            self.refresh_slots(failed)
            time.sleep(0.2)
        finally:
            self._refreshing.release()

    def _node(self, address: Address) -> Server:
        if node := self._nodes.get(address):
            return node
        connect = partial(self._connect, host=address[0], port=address[1])
        wait = None
        if self._replicas:
            wait = ReplicaWait(self._replicas, in_cluster=True, on_disk=self._on_disk)
        return self._nodes.setdefault(address, Server(connect, wait))


def _slot_of(command: RedisCommand) -> int:
    return _slot(command[3 if command[0] == "EVALSHA" else 1])


def _slot(key: Arg) -> int:
    return key_slot(key if isinstance(key, bytes) else str(key).encode())

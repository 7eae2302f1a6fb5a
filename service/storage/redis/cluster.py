"""Sending commands to the right primary of a Redis Cluster.

redis-py's own router asks node after node for the slots while a request waits, which breaks the
promise of an answer within 3 s, and it cannot pipeline undecoded replies.
"""

import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from redis import exceptions as errors
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from service.errors import StoreUnavailable
from service.storage.redis.connection import (
    RETRY_WITHIN_SECONDS,
    Arg,
    Command,
    Script,
    Server,
    SlotMigrating,
)

Address = tuple[str, int]

_PAUSE_SECONDS = 0.02


class Cluster:
    """A router. It need not connect in advance: a node that lacks a slot says which one has it."""

    def __init__(self, connect: Callable[..., Any], known: Iterable[Address]) -> None:
        """`connect` takes a host and a port."""
        self._connect = connect
        self._nodes: dict[Address, Server] = {}
        self._primaries = list(known)
        self._owners = [self._primaries[0]] * REDIS_CLUSTER_HASH_SLOTS
        self._refreshing = threading.Lock()

    def call(self, *command: Arg) -> Any:
        return self._send(_slot(command[1]), command)

    def batch(self, commands: Sequence[Command]) -> list[Any]:
        by_owner: dict[Address, list[int]] = {}
        for place, command in enumerate(commands):
            by_owner.setdefault(self._owners[_slot(command[1])], []).append(place)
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

    def refresh_slots(self) -> list[Address]:
        """Learn the slots from the first node that answers. Return the primaries."""
        for asked in dict.fromkeys([*self._primaries, *self._nodes]):
            with suppress(StoreUnavailable, errors.ResponseError):
                primaries = set()
                for first, last, *holders in self._node(asked).call("CLUSTER", "SLOTS"):
                    # Replicas are noted too: after a fail-over they may be all that is left.
                    addresses = [
                        ((host or b"").decode() or asked[0], port) for host, port, *_ in holders
                    ]
                    for address in addresses:
                        self._node(address)
                    self._owners[first : last + 1] = addresses[:1] * (last + 1 - first)
                    primaries.add(addresses[0])
                self._primaries = sorted(primaries) or self._primaries
                break
        return self._primaries

    def _send(self, slot: int, command: Command) -> Any:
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

    def _ask(self, address: Address, commands: Sequence[Command]) -> list[Any]:
        try:
            return self._node(address).batch(commands)
        except SlotMigrating:
            raise
        except StoreUnavailable:
            # A replica may have taken over. This request does not wait to find out.
            if self._refreshing.acquire(blocking=False):
                threading.Thread(target=self._refresh_in_background, daemon=True).start()
            raise

    def _refresh_in_background(self) -> None:
        try:
            self.refresh_slots()
            time.sleep(0.2)
        finally:
            self._refreshing.release()

    def _node(self, address: Address) -> Server:
        if address not in self._nodes:
            host, port = address
            self._nodes[address] = Server(partial(self._connect, host=host, port=port))
        return self._nodes[address]


def _slot(key: Arg) -> int:
    return key_slot(key if isinstance(key, bytes) else str(key).encode())

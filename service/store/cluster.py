"""The same raw commands, routed through a Redis Cluster."""

import time
from collections.abc import Sequence
from functools import partial
from typing import Any

from redis import exceptions as errors
from redis.backoff import NoBackoff
from redis.cluster import RedisCluster
from redis.retry import Retry

from service.store.database import (
    RETRY_WITHIN_SECONDS,
    Arg,
    Command,
    Script,
    Server,
    Unavailable,
    translate,
)

# The library parses the replies to most commands, but leaves a script's as it is.
_RELAY = Script("return redis.call(unpack(ARGV))")


class Cluster:
    def __init__(self, url: str, options: dict[str, Any]) -> None:
        self._client: Any = RedisCluster.from_url(
            url, retry=Retry(NoBackoff(), 0), max_connections=10_000, **options
        )
        self._servers: dict[str, Server] = {}

    def call(self, *command: Arg) -> Any:
        return self.run(_RELAY, [str(command[1])], command)

    def batch(self, commands: Sequence[Command]) -> list[Any]:
        return [self.call(*command) for command in commands]

    def run(self, script: Script, keys: Sequence[str], args: Sequence[Arg]) -> Any:
        """While a slot migrates, a script of several keys is told to try again."""
        last_try = time.monotonic() + RETRY_WITHIN_SECONDS
        while True:
            try:
                return self._client.execute_command("EVAL", script.source, len(keys), *keys, *args)
            except (errors.RedisError, errors.RedisClusterException) as error:
                failure = translate(error)
            if not isinstance(failure, Unavailable) or time.monotonic() + 0.05 > last_try:
                raise failure
            time.sleep(0.05)

    def servers(self) -> Sequence[Server]:
        nodes = self._client.get_primaries()
        for node in nodes:
            if node.name not in self._servers:
                pool = self._client.get_redis_connection(node).connection_pool
                connect = partial(pool.connection_class, **pool.connection_kwargs)
                self._servers[node.name] = Server(connect)
        return [self._servers[node.name] for node in nodes]

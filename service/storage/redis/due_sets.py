"""The commands that change the schedule, which is a sorted set for each queue and partition."""

from collections.abc import Iterable

from service.storage.redis import keys
from service.storage.redis.connection import RedisCommand
from service.storage.tasks import POLL_MS, Due, Task


def key_of(task: Task) -> str:
    return keys.due(keys.partition(task.id), task.queue)


def commands(schedule: Iterable[Due], now: int) -> list[RedisCommand]:
    """Return the commands that set these due times, and wake dispatchers for what is due soon."""
    found: list[RedisCommand] = []
    for task, at in schedule:
        if at is None:
            found.append(("ZREM", key_of(task), task.name))
            continue
        found.append(("ZADD", key_of(task), at, task.name))
        if at - now <= POLL_MS:
            found.append(("PUBLISH", keys.due_channel(task.queue), ""))
    return found

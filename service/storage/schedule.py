"""The schedule: what workers must do, and when. It is the truth; RQ only carries it to them.

Tasks are put on it by the other repositories, in the same write as the change that causes them.
"""

from collections import defaultdict
from collections.abc import Sequence

from service.storage.redis import due_sets, keys
from service.storage.redis.connection import Database, Script, pages
from service.storage.tasks import Queue, Task

_NEVER_MS = 10**15

_LEASE = Script("""
local leased = {}
for i = 3, #ARGV do
  local score = redis.call('ZSCORE', KEYS[1], ARGV[i])
  if score and tonumber(score) <= tonumber(ARGV[1]) then
    redis.call('ZADD', KEYS[1], ARGV[2], ARGV[i])
    leased[#leased + 1] = ARGV[i]
  end
end
return leased
""")


class ScheduleRepository:
    def __init__(self, db: Database, archive_after_ms: int | None) -> None:
        """The `archive` queue stores when games ended. Without an archive, none is ever due."""
        self._db = db
        self._delays: defaultdict[Queue, int] = defaultdict(int)
        self._delays["archive"] = _NEVER_MS if archive_after_ms is None else archive_after_ms

    def earliest(self, queue: Queue, most: int) -> list[tuple[int, Task]]:
        """Return the queue's next tasks with their due times, soonest first."""
        commands = [("ZRANGE", key, 0, most - 1, "WITHSCORES") for key in _keys_of(queue)]
        found = [
            (int(float(score)) + self._delays[queue], name.decode())
            for reply in self._db.batch(commands)
            for name, score in zip(reply[::2], reply[1::2], strict=True)
        ]
        return [(at, Task.named(queue, name)) for at, name in sorted(found)[:most]]

    def lease(self, tasks: Sequence[Task], now: int, until: int) -> list[Task]:
        """Postpone those of `tasks` that are still due, and return them.

        No other worker takes them meanwhile. If they are not done, they fall due again.
        """
        by_key: dict[tuple[str, int], list[str]] = {}
        for task in tasks:
            by_key.setdefault((due_sets.key_of(task), self._delays[task.queue]), []).append(
                task.name
            )
        leased = {
            name.decode()
            for (key, delay), names in by_key.items()
            for name in self._db.run(_LEASE, [key], [now - delay, until - delay, *names])
        }
        return [task for task in tasks if task.name in leased]

    def postpone(self, task: Task, until: int) -> None:
        self._db.call(
            "ZADD", due_sets.key_of(task), "XX", until - self._delays[task.queue], task.name
        )

    def remove(self, task: Task) -> None:
        self._db.call("ZREM", due_sets.key_of(task), task.name)

    def bring_forward(self, queue: Queue, now: int, horizon: int) -> None:
        """Make every task that is due before `horizon` due now."""
        for key in _keys_of(queue):
            for page in pages(self._db, ("ZSCAN", key), "COUNT", 500):
                due_times = zip(page[::2], page[1::2], strict=True)
                soon = [arg for name, at in due_times if float(at) < horizon for arg in (now, name)]
                if soon:
                    self._db.call("ZADD", key, "XX", "LT", *soon)

    def count_due(self, queue: Queue, before: int) -> int:
        before -= self._delays[queue]
        return sum(self._db.batch([("ZCOUNT", key, "-inf", before) for key in _keys_of(queue)]))


def _keys_of(queue: Queue) -> list[str]:
    return [keys.due(part, queue) for part in keys.PARTITIONS]

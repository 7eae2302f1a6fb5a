"""The schedule: what workers must do, and when. It is the truth; RQ only carries it to them.

Most tasks are put on it by other repositories, in the same write as the change that causes them.

A task's score is its due time in whole milliseconds. A worker that takes a task, or fails at it,
moves that time on, and leaves a fraction in it: under a half if the task was taken in good time,
and otherwise `_LATE` or more. So such a task can still be counted as overdue.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from secrets import randbelow
from typing import Any, NamedTuple

from domain.table.policies import policy_of
from service.common.cache import Cache
from service.storage.redis import due_sets, indexes, keys
from service.storage.redis.connection import Database, Script, pages, run_many
from service.storage.tasks import (
    LEASE_MS,
    LONGEST_RETRY_MS,
    OVERDUE_MS,
    AnalysisRequest,
    Due,
    Queue,
    Task,
)

_NEVER_MS = 10**15
_MOST_DUE_A_PARTITION = 2000
_CACHED_OWNERS = 50_000
_LATE = 0.5

# ARGV is now, the time before which a task is overdue, the lease, the same lease for a late task,
# and the names. A task that has this very lease counts too, so that the script is safe to repeat.
_LEASE = Script("""
local leased = {}
for i = 5, #ARGV do
  local score = tonumber(redis.call('ZSCORE', KEYS[1], ARGV[i]) or '')
  local is_due = score and score <= tonumber(ARGV[1])
  if is_due then
    local is_late = score < tonumber(ARGV[2]) or score % 1 > 0
    redis.call('ZADD', KEYS[1], is_late and ARGV[4] or ARGV[3], ARGV[i])
  end
  if is_due or score == tonumber(ARGV[3]) or score == tonumber(ARGV[4]) then
    leased[#leased + 1] = ARGV[i]
  end
end
return leased
""")


class Owner(NamedTuple):
    """Whose work a task is: its game's or its ladder's creator, or who asked for an analysis."""

    creator: str
    has_person: bool  # a player sits at its table, which is not a ladder's


class ScheduleRepository:
    def __init__(self, db: Database, archive_after_ms: int | None) -> None:
        """The `archive` queue stores when games ended. Without an archive, none is ever due."""
        self._db = db
        self._lease_numbers = count(randbelow(1000))
        self._owners = Cache[str, Owner](_CACHED_OWNERS)
        self._delays: defaultdict[Queue, int] = defaultdict(int)
        self._delays["archive"] = _NEVER_MS if archive_after_ms is None else archive_after_ms

    def earliest(self, queue: Queue, most: int) -> list[tuple[int, Task]]:
        """Return the queue's next tasks with their due times, soonest first."""
        return self._read(queue, 0, most - 1)[:most]

    def due(self, queue: Queue, now: int) -> list[Task]:
        """Return the queue's tasks that are due, the longest overdue first."""
        span = "-inf", now - self._delays[queue], "BYSCORE", "LIMIT", 0, _MOST_DUE_A_PARTITION
        return [task for _, task in self._read(queue, *span)]

    def owners(self, tasks: Sequence[Task]) -> dict[Task, Owner]:
        """Return the owner of each task, from the summaries. One that has none is nobody's."""
        known = {task.id: self._known_owner(task) for task in tasks}
        shown = self._summaries([some_id for some_id, owner in known.items() if not owner])
        ladders = self._summaries(list({it["ladder"] for it in shown.values() if it.get("ladder")}))
        for some_id, summary in shown.items():
            ladder, seats = summary.get("ladder"), summary.get("seats", ())
            creator = ladders.get(ladder or "", summary)["creator"] or ""
            has_player = any(seat["kind"] != "bot" for seat in seats)
            has_person = has_player and policy_of(summary).is_for_people
            known[some_id] = owner = Owner(creator, has_person)
            self._owners.put(some_id, owner, 1)
        return {task: known[task.id] or Owner("", False) for task in tasks}

    def _known_owner(self, task: Task) -> Owner | None:
        if task.kind == "request":
            return Owner(AnalysisRequest.of(task).asker, False)
        return self._owners.get(task.id)

    def _summaries(self, ids: Sequence[str]) -> dict[str, Any]:
        return {summary["id"]: summary for summary in indexes.summaries(self._db, ids)}

    def _read(self, queue: Queue, *span: str | int) -> list[tuple[int, Task]]:
        commands = [("ZRANGE", key, *span, "WITHSCORES") for key in _keys_of(queue)]
        found = [
            (int(float(score)) + self._delays[queue], name.decode())
            for reply in self._db.batch(commands)
            for name, score in zip(reply[::2], reply[1::2], strict=True)
        ]
        return [(at, Task.named(queue, name)) for at, name in sorted(found)]

    def lease(self, tasks: Sequence[Task], now: int, until: int) -> list[Task]:
        """Postpone those of `tasks` that are still due, and return them.

        No other worker takes them meanwhile. If they are not done, they fall due again.
        """
        by_key: dict[tuple[str, int], list[str]] = {}
        for task in tasks:
            by_key.setdefault((due_sets.key_of(task), self._delays[task.queue]), []).append(
                task.name
            )
        # The fraction also tells this lease from another worker's of the same moment.
        end = until - 1 + (1 + next(self._lease_numbers) % 499) / 1000
        times = now, now - OVERDUE_MS, end, end + _LATE
        calls: list[tuple[list[str], list[str | int]]] = [
            ([key], [*(f"{time - delay:.3f}" for time in times), *names])
            for (key, delay), names in by_key.items()
        ]
        leased = {name.decode() for names in run_many(self._db, _LEASE, calls) for name in names}
        return [task for task in tasks if task.name in leased]

    def add(self, due: Due, now: int) -> None:
        """Set the due time of a task that no log's write can carry."""
        for command in due_sets.commands([due], now):
            self._db.call(*command)

    def retry(self, task: Task, at: int) -> None:
        """Put off a task that has failed. It counts as overdue meanwhile."""
        self.postpone(task, at - 1 + _LATE)

    def postpone(self, task: Task, until: float) -> None:
        score = str(until - self._delays[task.queue])
        self._db.call("ZADD", due_sets.key_of(task), "XX", score, task.name)

    def remove(self, *tasks: Task) -> None:
        self._db.batch([("ZREM", due_sets.key_of(task), task.name) for task in tasks])

    def bring_forward(self, queue: Queue, now: int, horizon: int) -> None:
        """Make every task that is due before `horizon` due now."""
        for key in _keys_of(queue):
            for page in pages(self._db, ("ZSCAN", key), "COUNT", 500):
                due_times = zip(page[::2], page[1::2], strict=True)
                soon = [arg for name, at in due_times if float(at) < horizon for arg in (now, name)]
                if soon:
                    self._db.call("ZADD", key, "XX", "LT", *soon)

    def count_overdue(self, queue: Queue, now: int) -> int:
        """Count the tasks that have been due for too long: waiting, at work or put off."""
        now -= self._delays[queue]
        before, last = now - OVERDUE_MS, now + LONGEST_RETRY_MS
        sets = _keys_of(queue)
        waiting = self._db.batch([("ZCOUNT", key, "-inf", before) for key in sets])
        soon = [("ZRANGE", key, f"({before}", last, "BYSCORE", "WITHSCORES") for key in sets]
        scores = [float(score) for reply in self._db.batch(soon) for score in reply[1::2]]
        held = [score for score in scores if score % 1]
        return sum(waiting) + sum(at % 1 >= _LATE or at - LEASE_MS <= before for at in held)


def _keys_of(queue: Queue) -> list[str]:
    return [keys.due(part, queue) for part in keys.PARTITIONS]

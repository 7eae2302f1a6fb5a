"""The work that workers do, as it is scheduled."""

from typing import Literal, NamedTuple, cast, get_args

Queue = Literal["clocks", "bots", "search", "ladders", "archive", "analysis"]
QUEUES: tuple[Queue, ...] = get_args(Queue)
TaskKind = Literal["game", "ladder", "disputes", "request", "account"]

POLL_MS = 500
"""Dispatchers look at the schedule this often. They are woken for work that is due sooner."""
LEASE_MS = 5000
"""How long a dispatched task is left alone. If its job is lost, it is dispatched again then."""
LONGEST_RETRY_MS = 60_000
"""A task that has failed is tried again after this long at most."""
OVERDUE_MS = 1000
"""A task is overdue once it has been due for this long, until it is done."""


class Task(NamedTuple):
    """Something for a worker to look at. Its queue and its kind choose the handler."""

    queue: Queue
    kind: TaskKind
    id: str

    @property
    def name(self) -> str:
        """The task's name within its queue, such as `game:ID`."""
        return f"{self.kind}:{self.id}"

    @classmethod
    def named(cls, queue: Queue, name: str) -> "Task":
        kind, _, some_id = name.partition(":")
        return cls(queue, cast(TaskKind, kind), some_id)


class AnalysisRequest(NamedTuple):
    """A caller's request for a game's analysis. Its task names both, so workers can be shared."""

    asker: str
    game_id: str

    @property
    def task(self) -> Task:
        return Task("analysis", "request", f"{self.asker}:{self.game_id}")

    @classmethod
    def of(cls, task: Task) -> "AnalysisRequest":
        asker, _, game_id = task.id.rpartition(":")
        return cls(asker, game_id)


class Due(NamedTuple):
    """When a task is due, in milliseconds since the Unix epoch. None takes it off the schedule."""

    task: Task
    at: int | None

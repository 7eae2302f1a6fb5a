"""Choosing the tasks of a job, so that no creator of games can keep a worker from the others."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from service.common.cache import Cache
from service.storage.schedule import Owner
from service.storage.tasks import Task

_JOBS_A_CYCLE = 5
"""In one of so many jobs, tables with a person go last, or they could stop all other games."""

_MOST_OF_ONE_CREATOR = 4
_RECENT_JOBS = 8


class JobSize(NamedTuple):
    """The most tasks in a job, and the most of those for which no person waits."""

    tasks: int
    unattended: int


class TaskChooser:
    """Takes tables with a person first, and otherwise one task from each creator in turn."""

    def __init__(self) -> None:
        self._jobs = 0
        self._served_in = Cache[Owner, int](10_000)  # the number of each owner's last job
        self._recent: dict[str, int] = {}  # the same by creator, for the last few jobs

    def choose(
        self, due: Sequence[Task], owners: Mapping[Task, Owner], size: JobSize
    ) -> list[Task]:
        """Return the next job's tasks, in order. `due` has the longest overdue first."""
        self._jobs += 1
        people_first = self._jobs % _JOBS_A_CYCLE != 0
        counts, places = Counter[Owner](), {}
        for task in due:
            counts[owner := owners[task]] += 1
            if counts[owner] <= size.tasks:
                last_job = self._served_in.get(owner) or 0
                places[task] = owner.has_person != people_first, counts[owner], last_job
        # A creator with few games has none due at times. Jobs stay short for its next one.
        self._recent = {
            name: job for name, job in self._recent.items() if job >= self._jobs - _RECENT_JOBS
        }
        is_shared = len({*self._recent, *(owner.creator for owner in counts)}) > 1
        chosen: list[Task] = []
        unattended = 0
        for task in sorted(places, key=places.__getitem__):
            owner = owners[task]
            if is_shared and places[task][1] > _MOST_OF_ONE_CREATOR:
                continue
            unattended += not owner.has_person
            if len(chosen) < size.tasks and (owner.has_person or unattended <= size.unattended):
                chosen.append(task)
                self._served_in.put(owner, self._jobs, 1)
                self._recent[owner.creator] = self._jobs
        return chosen

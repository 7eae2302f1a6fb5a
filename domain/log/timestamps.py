"""Times as the log writes them: `2026-12-25T09:59:00.000Z`.

The width is fixed, so timestamps can be compared as text.
"""

from datetime import UTC, datetime, timedelta
from functools import lru_cache

Timestamp = str

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


def timestamp(ms: int) -> Timestamp:
    """Return the time that is `ms` milliseconds after the Unix epoch."""
    return f"{_second(ms // 1000)}.{ms % 1000:03}Z"


@lru_cache(maxsize=256)
def _second(seconds: int) -> str:
    return (_EPOCH + timedelta(seconds=seconds)).isoformat()[:-6]


def to_millis(at: Timestamp) -> int:
    """Return the milliseconds from the Unix epoch to a timestamp."""
    return (datetime.fromisoformat(at) - _EPOCH) // _MILLISECOND


def add_millis(at: Timestamp, ms: int) -> Timestamp:
    return timestamp(to_millis(at) + ms)


def is_timestamp(value: object) -> bool:
    """Say whether a value is a real time, written in exactly the log's form."""
    try:
        return isinstance(value, str) and "1970" < value < "9000" and add_millis(value, 0) == value
    except (ValueError, TypeError):
        return False

"""Reading the `since` and `until` of a search."""

import re
from datetime import UTC, datetime, timedelta

from service.errors import invalid

_DAY = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
# In a URL, a plus sign that was not escaped arrives as a space.
_MOMENT = re.compile(
    r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?)(Z|[ +-]\d\d(?::?[0-5]\d)?)", re.ASCII
)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DAY_MS = 86_400_000


def period(since: str | None, until: str | None) -> tuple[int | None, int | None]:
    """Return the period's first millisecond, and the first that is after it.

    A date stands for its whole day in UTC, so the same date twice gives that day.
    """
    start = None if since is None else _millis("since", since, 0)
    end = None if until is None else _millis("until", until, _DAY_MS)
    if start is not None and end is not None and end < start:
        raise invalid("until", "is before `since`; swap them")
    return start, end


def _millis(field: str, text: str, into_day: int) -> int:
    text = text.strip().upper()
    try:
        if _DAY.fullmatch(text):
            return _since_epoch(f"{text}T00:00Z") + into_day
        if found := _MOMENT.fullmatch(text):
            return _since_epoch(found[1] + found[2].replace(" ", "+"))
    except ValueError:
        pass
    raise invalid(
        field,
        "must be a date such as 2026-03-31, "
        "or a timestamp with its offset such as 2026-03-31T14:30:00+02:00 or 2026-03-31T12:30:00Z",
    )


def _since_epoch(text: str) -> int:
    """Round up: games' times are whole milliseconds, so comparisons then stay exact."""
    return -((_EPOCH - datetime.fromisoformat(text)) // timedelta(milliseconds=1))

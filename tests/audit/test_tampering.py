"""Changes by someone who does not recompute the chain. The log alone gives them away."""

import pytest

from domain.errors import TooNew
from domain.log.timestamps import add_millis, is_timestamp
from roost.evidence.verifier.log import audit
from tests.audit.forging import changed, golden, paths, seed_of, value_at

SHORT = ["piou-piou-forfeit", "cluk-cluk-abandoned"]


def nudged(value):
    """Another value, of the same shape where that is easy."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value + 1
    if is_timestamp(value):
        return add_millis(value, 1)
    if isinstance(value, str):
        return value[:-1] + ("1" if value.endswith("0") else "0")
    if isinstance(value, list):
        return value[:-1] if value else [0]
    return {**value, "more": 1} if isinstance(value, dict) else "something"


def first_bad(events, seed=None):
    try:
        return audit(events, seed)[0]["seq"]
    except TooNew:  # a changed version or game, which only the first event names
        return 1


@pytest.mark.parametrize("name", SHORT)
def test_changing_any_one_value_of_any_event_is_found_at_that_event(name):
    events = golden(name)["events"]
    for path in paths(events):
        spoiled = changed(events, path, nudged(value_at(events, path)))
        assert first_bad(spoiled) == path[0] + 1, path


@pytest.mark.parametrize("name", ["piou-piou", "cluk-cluk-race"])
def test_changing_any_field_of_each_type_of_event_and_move_is_found(name):
    events = golden(name)["events"]
    kinds = {(e["type"], e["data"].get("move", {}).get("type")): e for e in reversed(events)}
    for event in kinds.values():
        index = event["seq"] - 1
        for path in paths(event["data"], (index, "data")):
            if not isinstance(path[-1], int):
                spoiled = changed(events, path, nudged(value_at(events, path)))
                assert first_bad(spoiled[: index + 1], seed_of(events)) == event["seq"], path


@pytest.mark.parametrize("name", SHORT)
def test_dropping_repeating_swapping_or_cutting_off_events_is_found_where_it_begins(name):
    events = golden(name)["events"]
    for i in range(len(events)):
        before, this, rest = events[:i], events[i], events[i + 1 :]
        assert first_bad([*before, *rest]) == i + 1
        assert first_bad([*before, this, this, *rest]) == i + 2
        if rest:
            assert first_bad([*before, rest[0], this, *rest[1:]]) == i + 1
            assert first_bad([*before, this]) == i + 2


def test_a_cut_log_is_called_that():
    [problem] = audit(golden("piou-piou")["events"][:40])
    assert "stops after event 40, so it was cut short or the game is not over" in problem["detail"]


def test_a_changed_seed_is_blamed_on_the_last_event_and_not_on_all_that_it_fails():
    events = golden("piou-piou")["events"]
    [problem] = audit(changed(events, (-1, "data", "seed"), "0" * 64))
    assert problem["seq"] == len(events)
    assert problem["detail"].startswith("the seed is not the one that was committed to")


@pytest.mark.parametrize("events", [[], None, {}, "log", 7])
def test_what_is_no_list_of_events_is_a_problem_and_not_an_error(events):
    assert audit(events) == [{"seq": None, "detail": "the log has no events"}]


def test_what_a_problem_quotes_is_short_and_cannot_steer_a_terminal():
    events = changed(golden("piou-piou")["events"], (3, "type"), "\x1b[2J\u202e" * 1000)
    detail = audit(events)[0]["detail"]
    assert detail.isprintable()
    assert len(detail) < 1000

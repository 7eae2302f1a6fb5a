"""A store that hangs is waited for by one caller at a time."""

from contextlib import suppress
from types import SimpleNamespace

import pytest

from service.common import circuit_breaker
from service.common.circuit_breaker import CircuitBreaker


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=100.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(circuit_breaker, "time", clock)
    return clock


def is_tried(breaker):
    with suppress(ConnectionRefusedError), breaker.attempt():
        return True
    return False


def fail(breaker, clock, seconds, meanwhile=lambda: None):
    with suppress(TimeoutError), breaker.attempt():
        clock.now += seconds
        meanwhile()
        raise TimeoutError


def test_after_a_hang_one_caller_tries_and_the_others_are_refused_at_once(clock):
    breaker, others = CircuitBreaker(ConnectionRefusedError), []
    fail(breaker, clock, 2.5)
    assert not is_tried(breaker)
    clock.now += 1
    fail(breaker, clock, 2.5, lambda: others.append(is_tried(breaker)))
    assert (others, is_tried(breaker)) == ([False], False)
    clock.now += 1
    assert [is_tried(breaker) for _ in range(2)] == [True, True]


def test_a_quick_failure_or_one_slow_statement_refuses_nobody(clock):
    breaker = CircuitBreaker(ConnectionRefusedError)
    fail(breaker, clock, 0.01)
    assert is_tried(breaker)
    fail(breaker, clock, 2.5, lambda: is_tried(breaker))
    assert is_tried(breaker)

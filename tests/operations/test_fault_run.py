from tests.support.fault_run import FAULTS, fault_run


def test_nothing_acknowledged_is_lost_or_doubled_whatever_is_killed(tmp_path):
    outcome = fault_run(tmp_path, seed=1, seconds=12)

    assert outcome.problems == []
    assert [fault for fault in FAULTS if not outcome.faults[fault]] == []
    assert outcome.setbacks["503"] > 0
    assert outcome.setbacks["no answer"] > 0


def test_the_run_fails_when_clients_repeat_requests_without_their_keys(tmp_path):
    outcome = fault_run(tmp_path, seed=1, seconds=0, faults=["drop_replies_to_web"], without="keys")

    assert any("a move that was never acknowledged" in problem for problem in outcome.problems)

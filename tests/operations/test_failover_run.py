from tests.support.failover_run import failover_run


def _run(folder, waits):
    return failover_run(folder, 1, "sentinel", fail_overs=1, moves=10, waits=waits, is_small=True)


def test_no_acknowledged_move_is_lost_when_a_replica_that_was_cut_off_takes_over(tmp_path):
    outcome = _run(tmp_path, waits=True)

    assert outcome.problems == []
    assert outcome.setbacks["503"] > 0


def test_the_run_fails_without_the_wait_for_replicas(tmp_path):
    assert any("is not in the log" in problem for problem in _run(tmp_path, waits=False).problems)

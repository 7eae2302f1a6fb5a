"""Check that a log is one that the rules and the committed seed could have produced.

The log is untrusted JSON. docs/spec/replay-format.md lists the checks.
"""

from typing import Any

from roost.evidence.verifier.log.hashes import (
    commitment_problems,
    hash_problems,
    revealed_seed,
    wrong_seed,
)
from roost.evidence.verifier.log.problem import Problem, in_order
from roost.evidence.verifier.log.rerun import is_exact_rerun, rule_problems
from roost.evidence.verifier.log.structure import check_versions, readable_part, sequence_problems

__all__ = ["Problem", "audit"]


def audit(events: Any, seed: bytes | None = None) -> list[Problem]:
    """Return the problems of a log, lowest seq first. A sound log has none.

    Without a `seed`, the log must be finished, since only its last event reveals the seed. With one
    it may be unfinished, and then the problems quote nothing that a spectator could not see. A log
    that needs a newer Roost cannot be checked, and raises `TooNew`.
    """
    if not isinstance(events, list | tuple) or not events:
        return [{"seq": None, "detail": "the log has no events"}]
    check_versions(events)
    revealed = revealed_seed(events)
    if seed is None and revealed and is_exact_rerun(events, revealed[1]):
        return []
    log, problems = readable_part(events)
    problems += sequence_problems(log)
    if seed is None and revealed is not None:
        seq, seed = revealed
        if log and (problem := wrong_seed(log, seed, seq)):
            return in_order([*problems, problem])
    if seed is None:
        return in_order(problems or [_unfinished(len(events))])
    if log:
        problems += commitment_problems(log, seed)
        problems += rule_problems(
            log, seed, whole=len(log) == len(events), hide_secrets=not revealed
        )
        # Of two problems at one seq, the broken rule says more than the broken hash.
        problems += hash_problems(log, seed)
    return in_order(problems)


def _unfinished(length: int) -> Problem:
    detail = (
        f"expected the log to go on to a finished event, which reveals the seed; found that it "
        f"stops after event {length}, so it was cut short or the game is not over"
    )
    return {"seq": length + 1, "detail": detail}

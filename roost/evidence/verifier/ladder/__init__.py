"""`roost verify --ladder`: audits a downloaded ladder. docs/spec/ladder-log.md has the rules."""

from roost.evidence.verifier.ladder.verdict import verify_ladder

__all__ = ["verify_ladder"]

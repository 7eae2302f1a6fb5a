"""`roost verify --ladder`: audits a downloaded ladder. docs/ladder-evidence.md has the rules."""

from roost.evidence.verifier.ladder.verdict import verify_ladder

__all__ = ["verify_ladder"]

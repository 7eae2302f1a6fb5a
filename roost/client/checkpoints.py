"""Reads a ladder's checkpoints, and checks its Merkle tree. See docs/spec/ladder-log.md."""

from roost.evidence.protocol.checkpoints import Checkpoint
from roost.evidence.protocol.merkle import TreeEdge

__all__ = ["Checkpoint", "TreeEdge"]

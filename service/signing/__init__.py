"""Keeping the keys that sign receipts, replays and checkpoints."""

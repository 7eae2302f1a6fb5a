"""Offline matches between bots, behind `roost arena`. docs/arena.md describes them."""

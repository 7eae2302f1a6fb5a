"""Offline matches between bots, behind `roost arena`. docs/reference/arena.md describes them."""

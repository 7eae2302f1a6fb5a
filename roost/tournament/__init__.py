"""Offline round robins, behind `roost tournament`. docs/reference/arena.md describes them."""

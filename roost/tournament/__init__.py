"""Offline round robins, behind `roost tournament`. docs/tournament.md describes them."""

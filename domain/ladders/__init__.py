"""Ladders: their records and state, pairing and statistics."""

"""Ladders: the only games that are rated. A ladder's standings are the fold of its own log."""

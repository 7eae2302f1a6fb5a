"""Disputes. They have a log of their own: a game's log is never touched."""

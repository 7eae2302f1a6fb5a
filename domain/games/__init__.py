"""The games: their common interface, their registry, and one folder for each."""

"""Players: their names, their tokens, and the limits on what they may do."""

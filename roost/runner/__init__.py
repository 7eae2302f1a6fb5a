"""The parts of `roost bot`, which plays a user's bot on a server's ladder."""

"""Tables as their players and spectators use them: the lobby, commands, snapshots and streams."""

"""The use cases of games: the lobby, commands, queries and streams."""

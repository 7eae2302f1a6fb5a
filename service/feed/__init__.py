"""The server's feed: what has happened to all games, or to one player's, from a cursor on."""

"""The verifier: of a game's `log`, of a `game`'s replay, of many `files`, and of a `ladder`."""

"""Events, their hash chain, randomness and timestamps: what a game's log is made of."""

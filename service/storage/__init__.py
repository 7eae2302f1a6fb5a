"""One repository for each subject. Their methods speak of games and players, never of Redis."""

"""What is done with no request: house bots' turns, timeouts and the running of ladders."""

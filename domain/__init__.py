"""The rules, as pure functions: standard library only, with no clock, I/O or global randomness."""

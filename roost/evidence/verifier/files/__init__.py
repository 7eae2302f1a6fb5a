"""What `roost verify` and `roost replay` share: reading files, and wording the results."""

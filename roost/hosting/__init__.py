"""The parts of `roost ladder run`, which plays a hosted ladder's submissions in a sandbox."""

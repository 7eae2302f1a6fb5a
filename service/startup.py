"""The error that stops a command before it has begun."""


class StartupError(Exception):
    """Its message is one line for the operator: the cause, and the mend."""

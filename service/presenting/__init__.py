"""The one way out: every answer is built here, for the caller who will see it."""

"""The limits on callers. Only the edge of the API uses them."""

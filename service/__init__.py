"""Use cases and their edges: the store, the HTTP API and the web app."""

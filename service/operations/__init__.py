"""Keeping the service running: heartbeats, metrics and rebuilding."""

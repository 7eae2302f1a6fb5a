"""Everything that knows Redis. docs/architecture.md describes the keys."""

"""The archive's tables, connections and statements. Only the repositories use this package."""

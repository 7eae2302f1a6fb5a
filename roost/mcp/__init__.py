"""The Model Context Protocol server of `roost mcp`. docs/language-models.md describes it."""

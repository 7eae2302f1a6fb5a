"""The Model Context Protocol server of `roost mcp`.

docs/reference/language-models.md describes it.
"""

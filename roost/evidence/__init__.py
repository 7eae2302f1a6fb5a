"""All that makes and checks evidence, for the server, the client and the commands alike.

It needs no Flask, Redis or SQL. docs/reference/architecture.md says what may import each part.
"""

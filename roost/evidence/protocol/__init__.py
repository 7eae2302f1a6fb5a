"""The bytes that are hashed and signed. This imports no other part of Roost.

So the client can use it beside a bot's own `domain`. The domain uses `canonical`, `hashes` and
`seat_keys`, which have no third-party code.
"""

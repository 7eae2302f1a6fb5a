"""How Roost talks to Redis: connections, keys and Lua. Only the repositories use this package."""

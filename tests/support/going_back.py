"""Taking one game's log back to an earlier point, as a fail-over or a restore does."""

import redis

from service.storage.redis import keys


class SavedGame:
    """A game's log as it is now. `game` is its id or its path."""

    def __init__(self, redis_url, game):
        self._url, self._key = redis_url, keys.stream("game", game[-24:])
        with redis.Redis.from_url(redis_url, protocol=2) as client:
            self._dump = client.dump(self._key)

    def restore(self, *, disconnect=True):
        """Put the log back. A real fail-over or restore also breaks Roost's connections."""
        with redis.Redis.from_url(self._url, protocol=2) as client:
            client.restore(self._key, 0, self._dump, replace=True)
            if disconnect:
                client.client_kill_filter(_type="normal")

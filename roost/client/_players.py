"""The methods of `Client` for registering and tokens."""

from collections.abc import Mapping

from roost.client import shapes
from roost.client._entrant import EntrantMethods
from roost.client._requests import without_none


class PlayerMethods(EntrantMethods):
    def register(
        self, name: str, *, bot: bool = False, code: str | None = None, key: str | None = None
    ) -> str:
        """Become a new player. Save the token that this returns: it is given only once.

        `code` is the server's registration code, if it has one. A later call with the same `key`,
        a random secret, gives the same token until that is first used.
        """
        self.token, body = None, without_none(name=name, bot=bot, code=code)
        return self._use_token(self._connection.call("POST", "/v1/players", body, key=key))

    def renew_token(self) -> str:
        """Change to a new token, and return it. The old one ends with this client's next call."""
        return self._use_token(self._connection.call("POST", "/v1/me/token"))

    def me(self) -> shapes.Player:
        """Who you are, and your unfinished games."""
        player: shapes.Player = self._connection.call("GET", "/v1/me")
        player["games"] = list(map(self._attend, player["games"]))
        return player

    def aliases(self) -> dict[str, str]:
        """What to show for each banned name in a signed log, by the name's SHA-256 in hex."""
        aliases: dict[str, str] = self._connection.call("GET", "/v1/aliases")["aliases"]
        return aliases

    def _use_token(self, credentials: Mapping[str, str]) -> str:
        self.token = credentials["token"]
        return self.token

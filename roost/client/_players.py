"""The methods of `Client` for registering and tokens."""

from collections.abc import Mapping

from roost.client import shapes
from roost.client._entrant import EntrantMethods


class PlayerMethods(EntrantMethods):
    def register(self, name: str, *, bot: bool = False) -> str:
        """Become a new player. Save the token that this returns: it is given only once."""
        self.token = None
        return self._use_token(
            self._connection.call("POST", "/v1/players", {"name": name, "bot": bot})
        )

    def renew_token(self) -> str:
        """Change to a new token, and return it. The old one ends with this client's next call."""
        return self._use_token(self._connection.call("POST", "/v1/me/token"))

    def me(self) -> shapes.Player:
        """Who you are, and your unfinished games."""
        player: shapes.Player = self._connection.call("GET", "/v1/me")
        player["games"] = list(map(self._attend, player["games"]))
        return player

    def _use_token(self, credentials: Mapping[str, str]) -> str:
        self.token = credentials["token"]
        return self.token

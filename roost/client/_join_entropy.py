"""Chooses the entropy of a player's joins, and knows it again in a log.

See docs/spec/evidence.md.
"""

import secrets
from typing import NamedTuple

from roost.client._checker import AnswerChecker
from roost.client._connection import Connection
from roost.client._recent import Recent
from roost.client._records import GameRecords
from roost.evidence.protocol.answers import Answer, seating_of
from roost.evidence.protocol.player_keys import PlayerKey, player_key
from roost.evidence.protocol.seat_keys import bound_key

_OTHER_ENTROPY = "You already have a seat in game {game}, with other entropy."


class Chosen(NamedTuple):
    """The entropy to send, and the key that it binds.

    It `is_disputed` if the player is seated already, with entropy that this device did not send.
    """

    entropy: str
    key: str | None
    is_disputed: bool = False


class JoinEntropy:
    """A `lobby` is the answer to a join or to `/commitment`. `text` is the player's own entropy."""

    def __init__(
        self, connection: Connection, checker: AnswerChecker, records: GameRecords
    ) -> None:
        self._connection, self._checker, self._records = connection, checker, records
        self._texts_sent: set[tuple[str, str | None, str | None]] = set()  # with game and token
        self._open_joins = Recent[str, dict[object, str]]()  # by game: entropy, by request

    def choose(
        self, game_id: str, lobby: Answer, seat: int | None, text: str | None, sign: bool | None
    ) -> Chosen:
        """Choose entropy that is new to the table, unless the player's seat has theirs already.

        A server that had seen it could pick another seat's entropy to suit.
        """
        name, binds = lobby["name"], text is None if sign is None else sign
        logged = _entropy_in(lobby, name)
        if logged and (logged == text or self.is_own(game_id, name, lobby)):
            if text and not binds and text != logged:
                self._warn_of_other_entropy(game_id)
            return Chosen(logged, bound_key(logged))
        if is_seated := seating_of(name, lobby["events"]) is not None:
            self._warn_of_other_entropy(game_id)
        key, created = self._key(name), lobby["events"][0]["hash"]
        fresh = key.fresh_entropy(created, text or "", takes_unsigned=binds and not sign)
        if binds:
            # Threads that join at once send one and the same signed request, which is one draw.
            same_request = name, lobby["opened"]["hash"], seat, text, sign
            entropy = self._open_joins.keep(game_id, {}).setdefault(same_request, fresh)
            return Chosen(entropy, key.key, is_seated)
        if text is not None and self._is_unsent(game_id, name, text):
            return Chosen(text, None, is_seated)
        if text is not None and not is_seated:
            self._checker.warn_once(
                f"Your entropy has been sent to game {game_id} before, so it is now mixed with "
                "random digits, and is not logged as it is."
            )
        return Chosen(fresh.rpartition(":")[2], None, is_seated)

    def choose_without_commitment(self, game_id: str, text: str | None) -> str:
        is_new_text = text is not None and self._is_unsent(game_id, None, text)
        return str(text) if is_new_text else secrets.token_hex(16)

    def note_refusal(self, game_id: str) -> None:
        self._open_joins.pop(game_id, None)

    def is_own(self, game_id: str, name: str, lobby: Answer) -> bool:
        """Say whether the player's seat has entropy that they sent."""
        logged = _entropy_in(lobby, name)
        if logged and self._key(name).has_made(logged, lobby["events"][0]["hash"]):
            return True
        return self._records.has_join(game_id, name, logged)

    def has_other_key(self, name: str, lobby: Answer) -> bool:
        """Say whether the player's seat is bound to a key that this device does not have."""
        return bound_key(_entropy_in(lobby, name)) not in (None, self._key(name).key)

    def may_be_own(self, game_id: str, name: str, lobby: Answer) -> bool:
        """Say whether another program or device of the player's may have taken the seat first."""
        if self.has_other_key(name, lobby):
            self._warn_of_other_entropy(game_id)
            return True
        return self.is_own(game_id, name, lobby)

    def _is_unsent(self, game_id: str, name: str | None, text: str) -> bool:
        """Say whether the player's own entropy is new to a table. After this call it is not."""
        mark = game_id, self._connection.token, text
        if mark in self._texts_sent:
            return False
        self._texts_sent.add(mark)
        return not self._records.has_join(game_id, name, text)

    def _key(self, name: str) -> PlayerKey:
        return player_key(self._checker.home.secret(), name)

    def _warn_of_other_entropy(self, game_id: str) -> None:
        self._checker.warn_once(_OTHER_ENTROPY.format(game=game_id))


def _entropy_in(lobby: Answer, name: str) -> str | None:
    joined = seating_of(name, lobby["events"])
    return joined["data"]["entropy"] if joined else None

"""`Client`, which has one method for each route. The methods are in one file for each subject."""

from roost.client._audits import AuditMethods
from roost.client._batches import BatchMethods
from roost.client._games import GameMethods
from roost.client._history import HistoryMethods
from roost.client._ladders import LadderMethods
from roost.client._lobby import LobbyMethods
from roost.client._players import PlayerMethods


class Client(
    PlayerMethods,
    GameMethods,
    BatchMethods,
    LobbyMethods,
    AuditMethods,
    HistoryMethods,
    LadderMethods,
):
    """A player or, with no token, a spectator. Threads may share one.

    A call is tried again for `patience` seconds (`math.inf` for ever), and a connection counts as
    dead after `timeout` seconds of silence. Every receipt is appended to `receipt_file`.
    Your key and the evidence of your games are kept in the folder `home`: see docs/evidence.md.
    """

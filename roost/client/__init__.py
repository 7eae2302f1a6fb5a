"""A client for Roost's HTTP API. docs/reference/client.md is its guide.

It imports none of `domain`, `service` and `workers`: a bot's author may have their own.
"""

from roost.bots import Position
from roost.client import shapes
from roost.client._batches import Played
from roost.client._client import Client
from roost.client._errors import Mismatch, Refused, Unreachable

__all__ = ["Client", "Mismatch", "Played", "Position", "Refused", "Unreachable", "shapes"]

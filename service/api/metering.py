"""Charging a request for what it uses: time, the size of its answer, and room in the store."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal, cast

from flask import Response

from service.common.usage import Usage
from service.players.quotas import Quotas
from service.players.stored_bytes import StoredBytes
from service.players.time_shares import TimeShares

Kind = Literal["move", "addition", "other"]
"""A move in a game; another request that adds to the store; or neither."""


@dataclass(frozen=True)
class Meter:
    quotas: Quotas
    stored: StoredBytes
    shares: TimeShares

    def run(
        self, address: str, answer: Callable[[], Response], kind: Kind, *, is_costly: bool
    ) -> Response:
        """Make the answer to a request. If it `is_costly`, all of it waits for a turn."""
        if kind != "other":
            self.stored.check(address, is_move=kind == "move")
        if kind == "move":
            self.shares.note_move()
        with Usage(partial(self.shares.turn, address)) as usage:
            try:
                if is_costly:
                    with usage.turn():
                        response = answer()
                else:
                    response = answer()
            finally:
                self.stored.charge(address, usage.stored_bytes)
        if kind == "move":
            return response
        if response.is_streamed:
            # An answer that has begun cannot be refused.
            patient = Usage(partial(self.shares.turn, address, may_refuse=False))
            chunks = cast(Iterator[bytes], response.response)
            response.response = patient.of_stream(chunks, is_costly=is_costly)
        else:
            self.quotas.charge_for_answer(address, response.content_length or 0)
        return response

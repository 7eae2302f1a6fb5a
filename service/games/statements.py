"""Checking the statements that players sign, and packing them for the log.

See docs/spec/evidence.md.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import orjson

from domain.log.chain import Event
from domain.table.state import Table
from roost.evidence.protocol.committed_entropy import committed_entropy
from roost.evidence.protocol.seat_keys import bound_key, takes_unsigned
from roost.evidence.protocol.signatures import is_signed
from roost.evidence.protocol.statements import LoggedStatement, Statement
from service.errors import RequestError, invalid
from service.games.receipt_proofs import lobby_events, seatings_of
from service.storage.game_log import GameLog

_SIGNATURE_BYTES = 64


class _Stored(NamedTuple):
    """The part of a statement that the log does not tell. It is stored after the signature."""

    seen: int
    seat: int | None
    command: dict[str, Any]
    is_unsigned_override: bool
    override_key: str | None
    proof: str | None = None  # of a join's entropy; it is left out if there is none


@dataclass(frozen=True)
class SignedRequest:
    """What a player asks for, with the `signed` field of the request if it had one."""

    name: str
    command: Mapping[str, Any]
    signed: Mapping[str, Any] | None
    asked_seat: int | None = None  # only for a join
    proof: str | None = None  # the same

    def check(self, log: GameLog, before: Table, event: Event) -> bytes | None:
        """Refuse the request unless it is signed as its seat needs. Return what to store."""
        is_join = event["type"] == "joined"
        seat = self.asked_seat if is_join else before.seat_of(self.name)
        entropy = event["data"]["entropy"] if is_join else before.seats[seat or 0].entropy
        bound = bound_key(entropy)
        seatings = [] if before.wait.step else seatings_of(self.name, lobby_events(log, before.seq))
        if is_join:
            self._check_proof(log, entropy)
        if is_join and seatings:
            _check_rejoining(log, seatings, bound)
        if bound is None:
            if self.signed is not None:
                raise invalid("signed", "your seat has no key, so leave this out")
            return None
        if self.signed is None and not is_join and takes_unsigned(entropy):
            signed: Mapping[str, Any] = {"replaces": bound}
        else:
            signed = self._require_signer(bound, is_join)
        seen: Mapping[str, Any] = signed.get("seen") or {"seq": before.seq, "hash": before.hash}
        earliest = seatings[-1]["seq"] if seatings else 1
        if not earliest <= seen["seq"] <= before.seq or log.hash_at(seen["seq"]) != seen["hash"]:
            detail = (
                "signed.seen is out of date, or no event of this game; read it, then sign again"
            )
            raise RequestError("stale", detail)
        key, is_unsigned_override = signed.get("key"), signed.get("replaces") is not None
        stored = _Stored(
            seen["seq"],
            seat,
            dict(self.command),
            is_unsigned_override,
            key if is_unsigned_override else None,
            self.proof,
        )
        signature = signed.get("signature")
        statement = _statement(log, self.name, before.wait.step, bound, stored, signature)
        if (key, signature) != (None, None) and not is_signed("statement", statement):
            raise _forbidden(
                "the signature does not fit; docs/spec/evidence.md gives the signed bytes"
            )
        fields = tuple(stored) if self.proof else stored[:-1]
        return bytes.fromhex(signature or "00" * _SIGNATURE_BYTES) + orjson.dumps(fields)

    def _check_proof(self, log: GameLog, entropy: str | None) -> None:
        """Refuse entropy that the proof does not give, or that a ladder needs a proof for."""
        keys = log.secrets.entry_keys
        key = keys and keys.by_name.get(self.name)
        if self.proof is None:
            if keys and keys.are_required:
                detail = "this ladder takes only the entropy that the key of your entry gives"
                raise RequestError("forbidden", f"{detail}; use that device", field="proof")
        elif not key:
            raise invalid("proof", "no key of a signed entry fixes this seat's entropy")
        elif not entropy or entropy != committed_entropy(key, log.hash_at(1), self.proof):
            detail = "it does not give this entropy; docs/spec/ladder-log.md says how to make both"
            raise RequestError("forbidden", detail, field="proof")

    def _require_signer(self, bound: str, is_join: bool) -> Mapping[str, Any]:
        signed = self.signed or {}
        key, replaces = signed.get("key"), signed.get("replaces")
        if (key, replaces) == (bound, None) or (replaces == bound != key and not is_join):
            return signed
        if is_join:
            raise _forbidden("this entropy binds a key, so that key must sign the join")
        where = " to POST /v1/games/ID/leave" if self.command["type"] == "leave" else ""
        raise _forbidden(
            "your seat signs its commands; without its key, "
            f'send "signed": {{"replaces": "{bound}"}}{where}, which the audit will show'
        )


def statements_in(log: GameLog) -> Iterator[LoggedStatement]:
    """Yield the statements that are stored with a game's events."""
    joins: dict[int, dict[str, Any]] = {}
    step = 0
    for event in log.events(0, log.table.seq):
        data = event["data"]
        if event["type"] == "joined":
            joins[data["seat"]] = data
        elif event["type"] == "awaited":
            step = data["step"]
        if packed := log.signed.get(event["seq"]):
            join = joins[data["seats"][0] if event["type"] == "left" else data["seat"]]
            signature, stored = packed[:_SIGNATURE_BYTES], _unpack(packed)
            statement = _statement(
                log,
                join["name"],
                step,
                bound_key(join["entropy"]),
                stored,
                signature.hex() if any(signature) else None,
            )
            yield {"seq": event["seq"], "statement": statement}


def proofs_in(log: GameLog) -> list[str | None]:
    """Return, by seat, the proof that came with its entropy."""
    proofs: list[str | None] = [None] * len(log.table.seats)
    for event in lobby_events(log, log.table.seq):
        if event["type"] == "joined" and (packed := log.signed.get(event["seq"])):
            proofs[event["data"]["seat"]] = _unpack(packed).proof
    return proofs


def _statement(
    log: GameLog, name: str, step: int, bound: str | None, stored: _Stored, signature: str | None
) -> Statement:
    return {
        "game": log.table.id,
        "name": name,
        "seat": stored.seat,
        "step": step,
        "command": stored.command,
        "seen": {"seq": stored.seen, "hash": log.hash_at(stored.seen)},
        "key": stored.override_key if stored.is_unsigned_override else bound,
        "replaces": bound if stored.is_unsigned_override else None,
        "signature": signature,
    }


def _check_rejoining(log: GameLog, seatings: list[Event], key: str | None) -> None:
    """Take only the same key after an unsigned override left, or anyone could reseat a player."""
    joined, unseated = seatings[-2:]
    packed = log.signed.get(unseated["seq"])
    if (
        packed
        and _unpack(packed).is_unsigned_override
        and key != bound_key(joined["data"]["entropy"])
    ):
        raise _forbidden(
            "you left this table without your seat's key, so only that key may join it again; "
            "use the device that first joined, or another table"
        )


def _unpack(packed: bytes) -> _Stored:
    return _Stored(*orjson.loads(packed[_SIGNATURE_BYTES:]))


def _forbidden(detail: str) -> RequestError:
    return RequestError("forbidden", detail, field="signed")

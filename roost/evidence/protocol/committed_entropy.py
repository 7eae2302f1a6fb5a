"""A ladder seat's entropy, which its entrant's key has fixed. See docs/spec/ladder-log.md."""

from roost.evidence.protocol import vrf
from roost.evidence.protocol.seat_keys import binding


def prove_entropy(private_key: bytes, created_hash: str) -> str:
    """Return the proof of a key's entropy for the game whose first event has this hash."""
    return vrf.prove(private_key, _message(created_hash)).hex()


def committed_entropy(key: str, created_hash: str, proof: str) -> str | None:
    """Return the only entropy that a key can have in a game, or None if the proof does not fit."""
    try:
        output = vrf.output_of(bytes.fromhex(key), _message(created_hash), bytes.fromhex(proof))
    except ValueError:
        return None
    # Whether the seat takes unsigned commands is fixed too, or its player could pick of two deals.
    return binding(key, output.hex()[:32], takes_unsigned=True) if output else None


def _message(created_hash: str) -> bytes:
    return f"roost/1/entropy/{created_hash}".encode()

"""A ladder's checkpoint: a C2SP tlog-checkpoint in a signed note. See docs/spec/ladder-log.md."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from nacl.exceptions import CryptoError
from nacl.signing import VerifyKey

from roost.evidence.protocol.merkle import Head, is_consistent
from roost.evidence.protocol.signatures import Signer

LOG_VERSION = 2
"""The newest version of a ladder's log that this Roost reads."""

_ED25519 = b"\x01"
_NOTE = re.compile(
    r"(?P<text>roost/ladder/(?P<ladder>[!-~]+)\n(?P<size>[1-9][0-9]{0,15})\n"
    r"(?P<root>[A-Za-z0-9+/]{43}=)\n(?:roost-log (?P<version>[1-9][0-9]{0,8})\n)?)\n"
    r"(?P<signatures>(?:\u2014 \S+ \S+\n){1,100})"
)


class Checkpoint(NamedTuple):
    """The server's word that a ladder's first `size` records have this `root`."""

    ladder: str
    size: int
    root: bytes
    note: str

    @classmethod
    def parse(cls, note: str) -> "Checkpoint":
        """Read a signed note. Raise `ValueError` if it is not a ladder's checkpoint."""
        if not (match := _NOTE.fullmatch(note)):
            raise ValueError("it is not a ladder's checkpoint")
        return cls(match["ladder"], int(match["size"]), b64decode(match["root"]), note)

    @property
    def log_version(self) -> int:
        match = _NOTE.fullmatch(self.note)
        return int(match["version"] or 1) if match else 1

    def signer(self, keys: Iterable[str]) -> str | None:
        """Return the one of these public keys, in hex, that signed it, or None."""
        text, _, lines = self.note.partition("\n\n")
        name = _origin(self.ladder)
        signatures = re.findall(rf"^\u2014 {re.escape(name)} (\S+)$", lines, re.MULTILINE)
        for key in keys:
            for encoded in signatures:
                with suppress(CryptoError, ValueError):
                    public, signature = bytes.fromhex(key), b64decode(encoded, validate=True)
                    if signature[:4] == _key_id(name, key):
                        VerifyKey(public).verify(f"{text}\n".encode(), signature[4:])
                        return key
        return None

    def extends(self, old: "Checkpoint", proof: Sequence[bytes]) -> bool:
        """Check a proof that this log is the `old` one with more records, or the same."""
        return is_consistent(Head(old.size, old.root), Head(self.size, self.root), proof)


def signed_checkpoint(
    signer: Signer, ladder_id: str, size: int, root: bytes, log_version: int = 1
) -> str:
    """Sign a checkpoint. One of a later version has a line that release 1.1 cannot read."""
    name = _origin(ladder_id)
    text = f"{name}\n{size}\n{b64encode(root).decode()}\n"
    text += f"roost-log {log_version}\n" if log_version > 1 else ""
    signature = _key_id(name, signer.key) + signer.sign_bytes(text.encode())
    return f"{text}\n\N{EM DASH} {name} {b64encode(signature).decode()}\n"


def verifier_key(ladder_id: str, key: str) -> str:
    """Write a public key as the tools for signed notes take it."""
    name, typed = _origin(ladder_id), _ED25519 + bytes.fromhex(key)
    return f"{name}+{_key_id(name, key).hex()}+{b64encode(typed).decode()}"


def _origin(ladder_id: str) -> str:
    return f"roost/ladder/{ladder_id}"


def _key_id(name: str, key: str) -> bytes:
    return sha256(f"{name}\n".encode() + _ED25519 + bytes.fromhex(key)).digest()[:4]

"""Reads a ladder's checkpoints, and checks its Merkle tree. See docs/ladder-evidence.md."""

import re
from base64 import b64decode
from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from nacl.exceptions import CryptoError
from nacl.signing import VerifyKey

_NOTE = re.compile(
    r"(?P<text>roost/ladder/(?P<ladder>[!-~]+)\n(?P<size>[1-9][0-9]{0,15})\n"
    r"(?P<root>[A-Za-z0-9+/]{43}=)\n)\n(?P<signatures>(?:\u2014 \S+ \S+\n){1,100})"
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

    def signer(self, keys: Iterable[str]) -> str | None:
        """Return the one of these public keys, in hex, that signed it, or None."""
        text, _, lines = self.note.partition("\n\n")
        name = f"roost/ladder/{self.ladder}"
        signatures = re.findall(rf"^\u2014 {re.escape(name)} (\S+)$", lines, re.MULTILINE)
        for key in keys:
            for encoded in signatures:
                with suppress(CryptoError, ValueError):
                    public, signature = bytes.fromhex(key), b64decode(encoded, validate=True)
                    if signature[:4] == sha256(f"{name}\n\x01".encode() + public).digest()[:4]:
                        VerifyKey(public).verify(f"{text}\n".encode(), signature[4:])
                        return key
        return None

    def extends(self, old: "Checkpoint", proof: Sequence[bytes]) -> bool:
        """Check a consistency proof, by the method of RFC 9162, section 2.1.4.2."""
        if old.size >= self.size:
            return (old.size, old.root) == (self.size, self.root)
        path = [old.root, *proof] if old.size.bit_count() == 1 else list(proof)
        if not path:
            return False
        node, last = old.size - 1, self.size - 1
        while node & 1:
            node, last = node >> 1, last >> 1
        old_root = new_root = path[0]
        for sibling in path[1:]:
            if not last:
                return False
            if node & 1 or node == last:
                old_root, new_root = _parent(sibling, old_root), _parent(sibling, new_root)
                while node and not node & 1:
                    node, last = node >> 1, last >> 1
            else:
                new_root = _parent(new_root, sibling)
            node, last = node >> 1, last >> 1
        return (old_root, new_root, last) == (old.root, self.root, 0)


class TreeEdge:
    """The right edge of a Merkle tree, which is all that is needed to follow a growing log.

    `subtrees` are the roots of the complete subtrees of the first `size` leaves, smallest first.
    The inclusion proof of a tree's last leaf is that list for the leaves before it.
    """

    def __init__(self, size: int = 0, subtrees: Sequence[bytes] = ()) -> None:
        if len(subtrees) != size.bit_count():
            raise ValueError("the proof has the wrong length")
        self.size, self._subtrees = size, list(subtrees)

    def copy(self) -> "TreeEdge":
        return TreeEdge(self.size, self._subtrees)

    def append(self, leaf: bytes) -> None:
        self.size += 1
        digest = sha256(b"\x00" + leaf).digest()
        while len(self._subtrees) >= self.size.bit_count():
            digest = _parent(self._subtrees.pop(0), digest)
        self._subtrees.insert(0, digest)

    def root(self) -> bytes:
        root, *larger = self._subtrees
        for left in larger:
            root = _parent(left, root)
        return root


def _parent(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right).digest()

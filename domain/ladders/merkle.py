"""The Merkle tree of a ladder's log, as RFC 6962 defines it. See docs/ladder-evidence.md."""

from hashlib import sha256

_BYTES = 32


class MerkleTree:
    """A tree that only grows. It can give the root and the proofs of any size that it has had.

    The hash of each complete subtree is kept, so appending and proving take logarithmic time.
    """

    def __init__(self) -> None:
        self._levels: list[bytearray] = []  # level n has the subtrees of 2**n leaves
        self.size = 0

    def append(self, leaf: bytes) -> None:
        digest = sha256(b"\x00" + leaf).digest()
        for level in self._levels:
            level += digest
            if len(level) % (2 * _BYTES):
                break
            digest = sha256(b"\x01" + level[-2 * _BYTES :]).digest()
        else:
            self._levels.append(bytearray(digest))
        self.size += 1

    def root(self, size: int) -> bytes:
        """Return the root of the first `size` leaves, of which there must be at least one."""
        return self._hash(0, size)

    def inclusion_proof(self, index: int, size: int) -> list[bytes]:
        """Prove that leaf `index`, counted from 0, is in the tree of `size` leaves."""
        proof, start, end = [], 0, size
        while end - start > 1:
            start, end, sibling = self._descend(start, end, index)
            proof.append(sibling)
        return proof[::-1]

    def consistency_proof(self, old: int, size: int) -> list[bytes]:
        """Prove that the tree of `size` leaves extends that of `old` leaves."""
        proof, start, end = [], 0, size
        while end != old:
            start, end, sibling = self._descend(start, end, old - 1)
            proof.append(sibling)
        if start:
            proof.append(self._hash(start, end))
        return proof[::-1]

    def _descend(self, start: int, end: int, index: int) -> tuple[int, int, bytes]:
        """Return the half of a subtree that has leaf `index`, and the hash of the other half."""
        middle = _middle(start, end)
        if index < middle:
            return start, middle, self._hash(middle, end)
        return middle, end, self._hash(start, middle)

    def _hash(self, start: int, end: int) -> bytes:
        width = end - start
        if width.bit_count() == 1:
            offset = start // width * _BYTES
            return bytes(self._levels[width.bit_length() - 1][offset : offset + _BYTES])
        middle = _middle(start, end)
        return sha256(b"\x01" + self._hash(start, middle) + self._hash(middle, end)).digest()


def _middle(start: int, end: int) -> int:
    """Split a range after the largest power of two that is less than its length."""
    return start + (1 << ((end - start - 1).bit_length() - 1))

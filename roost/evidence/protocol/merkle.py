"""The Merkle tree of a ladder's log, as RFC 6962 defines it. See docs/spec/ladder-log.md."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import cache
from hashlib import sha256
from typing import NamedTuple

_BYTES = 32
_TILE_HEIGHT = 8
_TILE = 1 << _TILE_HEIGHT


class Head(NamedTuple):
    """A tree's size and root."""

    size: int
    root: bytes


class MerkleTree:
    """A tree that only grows. It can give the root and the proofs of any size that it has had.

    The hash of each complete subtree is kept, so appending and proving take logarithmic time.
    """

    def __init__(self) -> None:
        self._levels: list[bytearray] = []  # level n has the subtrees of 2**n leaves
        self.size = 0
        self._pruned = 0  # leaves, for which the levels below a tile's root are not kept
        self._tile_at: Callable[[int], MerkleTree] | None = None

    def prune(self) -> None:
        """Keep only the root of each complete tile of 256 leaves. Proofs then need `reading`."""
        leaves, levels = self.size // _TILE * _TILE - self._pruned, self._levels
        lower = [level[(leaves >> n) * _BYTES :] for n, level in enumerate(levels[:_TILE_HEIGHT])]
        self._levels, self._pruned = lower + levels[_TILE_HEIGHT:], self._pruned + leaves

    def reading(self, leaves: Callable[[int, int], Iterable[bytes]]) -> "MerkleTree":
        """Return this tree as it is now, able to read pruned `leaves` by first index and count."""

        @cache
        def tile_at(start: int) -> MerkleTree:
            tile = MerkleTree()
            for leaf in leaves(start, _TILE):
                tile.append(leaf)
            return tile

        reader = copy(self)
        reader._tile_at = tile_at
        return reader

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
        """Prove that the tree of `size` leaves extends that of `old` leaves.

        Every tree extends the empty one, so that proof has no hashes.
        """
        proof, start, end = [], 0, size
        while old and end != old:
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
        if width < _TILE and start < self._pruned:
            assert self._tile_at
            first = start % _TILE
            return self._tile_at(start - first)._hash(first, first + width)
        if width.bit_count() == 1:
            offset = (start - self._pruned * (width < _TILE)) // width * _BYTES
            return bytes(self._levels[width.bit_length() - 1][offset : offset + _BYTES])
        middle = _middle(start, end)
        return _parent(self._hash(start, middle), self._hash(middle, end))


def _middle(start: int, end: int) -> int:
    """Split a range after the largest power of two that is less than its length."""
    return start + (1 << ((end - start - 1).bit_length() - 1))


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


def is_consistent(old: Head, new: Head, proof: Sequence[bytes]) -> bool:
    """Check a consistency proof, by the method of RFC 9162, section 2.1.4.2."""
    if old.size >= new.size:
        return (old.size, old.root) == (new.size, new.root)
    path = [old.root, *proof] if old.size.bit_count() == 1 else list(proof)
    if not path:
        return False
    node, last = old.size - 1, new.size - 1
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
    return (old_root, new_root, last) == (old.root, new.root, 0)


def _parent(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right).digest()

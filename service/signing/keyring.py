"""This node's signing key, and the public keys of all nodes."""

from roost.evidence.protocol.signatures import Signer
from service.storage.clock import Clock
from service.storage.public_keys import PublicKey, PublicKeyRepository


class Keyring:
    def __init__(
        self, signer: Signer | None, public_keys: PublicKeyRepository, clock: Clock
    ) -> None:
        """`signer` is None in a process that signs nothing, such as a worker."""
        self._signer = signer
        self._public_keys = public_keys
        self._clock = clock

    @property
    def signer(self) -> Signer:
        if self._signer is None:
            raise RuntimeError("this process was given no signing key")
        return self._signer

    def publish(self) -> None:
        """Make sure that the store lists this node's public key."""
        if self._signer:
            self._public_keys.add(self._signer.key, self._clock.now())

    def public_keys(self) -> list[PublicKey]:
        """Return every key that has signed. A restore may have lost this node's: add it again."""
        self.publish()
        return self._public_keys.all()

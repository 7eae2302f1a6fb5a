"""A ladder's checkpoint: a C2SP tlog-checkpoint in a signed note. See docs/ladder-evidence.md."""

from base64 import b64encode
from hashlib import sha256

from service.signing.signatures import Signer

_ED25519 = b"\x01"


def signed_checkpoint(signer: Signer, ladder_id: str, size: int, root: bytes) -> str:
    name = _origin(ladder_id)
    text = f"{name}\n{size}\n{b64encode(root).decode()}\n"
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

"""Making tokens. A token is its player's id, a dot and a secret."""

import hashlib
import hmac
import secrets
from base64 import urlsafe_b64encode


def new_token(player_id: str) -> str:
    return _token(player_id, secrets.token_bytes(32))


def derived_token(player_id: str, salt: bytes, request_key: bytes) -> str:
    """Make a token that can be made again, from a stored salt and a key that is not stored."""
    return _token(player_id, hmac.digest(salt, request_key, "sha256"))


def token_hash(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()


def _token(player_id: str, secret: bytes) -> str:
    return f"{player_id}.{urlsafe_b64encode(secret).decode().rstrip('=')}"

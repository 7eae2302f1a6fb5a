"""Signing receipts and replays, and keeping the keys that do it."""

from service.signing.signatures import Purpose, Receipt, Signer, is_signed

__all__ = ["Purpose", "Receipt", "Signer", "is_signed"]

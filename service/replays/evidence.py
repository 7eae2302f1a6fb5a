"""Read the files that a player checks a replay against: receipts, and the service's keys."""

import re
from collections.abc import Iterator
from typing import Any

from domain.log.schema import fields_of, validation_error
from service.replays.saved_json import NotAReplay, parsed, parsed_series, saved_text
from service.signing import Receipt

_KEY = re.compile("[0-9a-fA-F]{64}")


def read_receipts(raw: bytes, limit: int) -> list[Receipt]:
    """Read receipts, or API answers that have one: alone, in lists or one after another."""
    values = parsed_series(saved_text(raw, limit))
    receipts = [receipt for value in values for receipt in _receipts_in(value)]
    if not receipts:
        raise NotAReplay("the file has no receipt; the answer to a join or a command has one")
    for number, receipt in enumerate(receipts, 1):
        if reason := validation_error(receipt, Receipt, "receipt"):
            raise NotAReplay(f"receipt {number} of the file is malformed: {reason}")
    return receipts


def read_keys(raw: bytes, limit: int) -> list[str]:
    """Read public keys from a saved /v1/keys answer, or from hex words separated by spaces."""
    text = saved_text(raw, limit)
    keys: Any = [word.strip('"') for word in text.split()]
    if text.lstrip().startswith(("{", "[", "<")):
        keys = parsed(text)
        keys = keys.get("keys") if isinstance(keys, dict) else keys
    if not isinstance(keys, list) or not keys:
        raise NotAReplay("the file lists no keys; save the answer to GET /v1/keys")
    keys = [key.get("key") if isinstance(key, dict) else key for key in keys]
    if not all(isinstance(key, str) and _KEY.fullmatch(key) for key in keys):
        raise NotAReplay("a public key is 64 hex digits")
    return [key.lower() for key in keys]


def _receipts_in(value: Any) -> Iterator[Any]:
    match value:
        case list(items) | {"receipts": list(items)}:
            for item in items:
                yield from _receipts_in(item)
        case {"receipt": item}:
            yield from _receipts_in(item)
        case None | {"code": _} | {"commitment": _} | {"events": _}:
            pass  # refusals and other answers, saved along with those that have a receipt
        case dict():
            yield {name: value[name] for name in fields_of(Receipt) if name in value}
        case _:
            yield value

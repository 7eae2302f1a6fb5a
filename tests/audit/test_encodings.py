"""The quick encoders of replays give the standard library's bytes, whatever the text."""

import json

from roost.evidence.protocol.signatures import Signer, is_signed
from roost.evidence.verifier.game import as_text

EVERY_CHARACTER = "".join(map(chr, [*range(0xD800), *range(0xE000, 0x10100), 0x10FFFF]))
DOCUMENT = {"z": EVERY_CHARACTER, "a": [{"n": 2**53 - 1, "b": None}, -1, True]}


def test_a_signature_is_over_the_canonical_bytes():
    assert is_signed("replay", Signer(bytes(32)).sign("replay", DOCUMENT))


def test_a_replay_is_written_in_ascii():
    for document in (DOCUMENT, {"name": "\x7f"}, {"name": "ada"}):
        assert as_text(document) == json.dumps(document, separators=(",", ":")) + "\n"

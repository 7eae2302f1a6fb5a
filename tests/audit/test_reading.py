"""Replays saved in other ways, and files that are no replay."""

import gzip
import json

import pytest

from roost.evidence.verifier.game import NotAReplay, read_replay, verify
from tests.audit.forging import LIMIT, golden, golden_bytes, receipt_for

REPLAY = golden("piou-piou")
TEXT = json.dumps(REPLAY, ensure_ascii=False, indent=2)

SAVED = {
    "compact": json.dumps(REPLAY, separators=(",", ":"), ensure_ascii=False).encode(),
    "escaped to ASCII": json.dumps(REPLAY).encode(),
    "tabs and sorted keys": json.dumps(REPLAY, indent="\t", sort_keys=True).encode(),
    "CRLF and blank lines": f"\n{TEXT}\n\n".replace("\n", "\r\n").encode(),
    "BOM": TEXT.encode("utf-8-sig"),
    "two BOMs": f"\ufeff{TEXT}".encode("utf-8-sig"),
    "PowerShell's UTF-16": f"\ufeff{TEXT}\n".replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16, big-endian, no BOM": TEXT.encode("utf-16-be"),
    "UTF-32": TEXT.encode("utf-32"),
    "gzip": gzip.compress(TEXT.encode()),
    "gzip of UTF-16": gzip.compress(TEXT.encode("utf-16")),
    "whole numbers as fractions": json.dumps(json.loads(TEXT, parse_int=float)).encode(),
}


def refusal(raw, limit=LIMIT):
    with pytest.raises(NotAReplay) as caught:
        read_replay(raw, limit)
    return caught.value.kind, str(caught.value)


def dumped(value):
    return json.dumps(value).encode()


@pytest.mark.parametrize("way", SAVED)
def test_a_replay_that_was_only_saved_another_way_still_verifies(way):
    assert verify(read_replay(SAVED[way], LIMIT))["problems"] == []


NOT_REPLAYS = [
    (b"", "bad_json", "the file is empty"),
    (b"\xef\xbb\xbf \r\n", "bad_json", "the file is empty"),
    (b"<!DOCTYPE html><h1>502 Bad Gateway</h1>", "bad_json", "a web page, perhaps an error page"),
    (b"HTTP/1.1 200 OK\r\n\r\n{}", "bad_json", "begins with HTTP headers"),
    (b"404 page not found\n", "bad_json", "not JSON; it begins '404 page not found'"),
    (b"Bad Gateway", "bad_json", "not JSON; it begins 'Bad Gateway'"),
    (b"PK\x03\x04....", "bad_json", "a zip archive"),
    (b'{"format": "\xff\xfe\xfd"}', "bad_json", "not UTF-8 or UTF-16 text (at byte 12)"),
    (b"\x1f\x8b" + bytes(range(40)), "bad_json", "gzipped, but damaged"),
    (b'{\n"format" 1,\n"version": 1}', "bad_json", "broken at line 2, column 10"),
    (b'{"a": 1}\n{"a": 1}\n', "bad_json", "goes on after its JSON ends, on line 1"),
    (b'{"a": {"seat": 0, "seat": 1}}', "bad_json", "has the key 'seat' twice"),
    (b'{"seat": 0, "\\u0073eat": 1}', "bad_json", "has the key 'seat' twice"),
    (b'{"version": NaN}', "bad_json", "it has the value NaN"),
    (b'{"version": ' + b"9" * 5000 + b"}", "bad_json", "a number that is too long"),
    (b"[" * 17 + b"]" * 17, "bad_json", "nested more than 16 deep"),
    (b'{"a":' * 100_000, "bad_json", "nested more than 16 deep"),
    (b"[" + b"[]," * (2 << 20) + b"0]", "too_large", "more lists and objects than any replay"),
    (b"[" * 16 + b"]" * 16, "invalid", 'JSON, but lacks "format": "roost-replay"'),
    (b"null", "invalid", "JSON, but lacks"),
    (b'{"code": "not_finished", "detail": "wait"}', "invalid", "server, 'not_finished': 'wait'"),
    (b'{"status": "running", "commitment": "00"}', "invalid", "a snapshot of a game"),
    (b'{"events": [], "next": null}', "invalid", "a page of events"),
    (b'{"keys": []}', "invalid", "a list of keys"),
    (dumped(receipt_for(REPLAY, 1)), "invalid", "is a receipt"),
    (dumped({**REPLAY, "version": 2}), "invalid", "a newer format, version 2"),
    (dumped({"format": "roost-replay", "version": 2}), "invalid", "upgrade Roost"),
    (dumped({**REPLAY, "version": True}), "invalid", "version must be a whole number"),
    (dumped({**REPLAY, "events": {}}), "invalid", "no list of events"),
]


@pytest.mark.parametrize(("raw", "kind", "words"), NOT_REPLAYS, ids=[n[2] for n in NOT_REPLAYS])
def test_what_is_not_a_replay_is_called_what_it_is(raw, kind, words):
    found_kind, message = refusal(raw)
    assert found_kind == kind
    assert words in message


@pytest.mark.parametrize(
    "save", [str.encode, lambda t: t.encode("utf-16"), lambda t: gzip.compress(t.encode())]
)
def test_a_file_cut_off_at_any_byte_is_called_truncated(save):
    text = golden_bytes("cluk-cluk-cancelled").decode().strip()
    raw = save(text.replace('"ada"', r'"é🐔\n\ud83d\udc14", "n": -1.5e+3'))
    for length in range(4, len(raw)):
        assert "truncated" in refusal(raw[:length])[1], raw[:length]


def test_the_limit_holds_for_the_file_and_for_what_it_unzips_to():
    raw = SAVED["compact"]
    for saved in (raw, gzip.compress(raw)):
        assert read_replay(saved, len(raw)) == REPLAY
        assert refusal(saved, len(raw) - 1)[0] == "too_large"


def test_a_gzip_bomb_is_not_unpacked_past_the_limit():
    # Only a reader that unpacked all 512 MiB would meet the damage at the end.
    bomb = gzip.compress(bytes(1 << 20)) * 512 + b"damage"
    assert refusal(bomb) == ("too_large", "the file is larger than the limit of 16 MiB")

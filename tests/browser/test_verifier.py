"""The browser's own verifier, on a page that has no crypto.subtle."""

import gzip
import hashlib
import json

import pytest

from tests.audit.forging import (
    GOLDEN,
    changed,
    first,
    golden,
    paths,
    receipt_for,
    rechained,
    value_at,
)
from tests.audit.signature_vectors import vectors

FAILURES = """({ verify }, { replays, receipts }) => Promise.all(replays.map(async (replay) => {
    const { signature, ...findings } = await verify(replay, receipts);
    const failed = Object.entries(findings).filter(([, { state }]) => state === "failed");
    return Object.fromEntries(failed.map(([name, { seq }]) => [name, seq]));
}))"""
READ = """({ readReplay }, bytes) =>
    readReplay(new Blob([Uint8Array.from(bytes)])).catch((error) => error.message)"""


def failures(run_js, replays, receipts=()):
    return run_js("audit/verify", FAILURES, {"replays": replays, "receipts": receipts})


def test_sha256_is_right_at_every_length_near_a_block_boundary(run_js):
    texts = ["é" * (n // 2) + "x" * (n % 2) for n in range(200)]
    digests = "({ sha256, hex, utf8 }, texts) => texts.map((text) => hex(sha256(utf8(text))))"

    assert run_js("common/sha256 common/bytes", digests, texts) == [
        hashlib.sha256(text.encode()).hexdigest() for text in texts
    ]


def test_a_signature_fits_only_by_the_specified_rule(new_user):
    """This page is on the loopback address, where the browser has Ed25519."""
    check = """async ({ isSigned }, cases) => Object.fromEntries(await Promise.all(
        cases.map(async ({ name, receipt }) => [name, await isSigned("receipt", receipt)])))"""

    found = new_user().run("audit/ed25519", check, vectors())

    assert found == {vector["name"]: vector["fits"] for vector in vectors()}


def test_every_golden_replay_is_sound(run_js):
    replays = [golden(path.stem) for path in GOLDEN.glob("*.json")]

    assert replays
    assert failures(run_js, replays) == [{}] * len(replays)


def test_a_change_to_any_value_of_a_log_is_found(run_js):
    replay = golden("piou-piou-forfeit")
    places = [path for path in paths(replay) if path[0] == "events"]
    altered = [changed(replay, path, [value_at(replay, path)]) for path in places]

    found = failures(run_js, altered)

    assert [path for path, failed in zip(places, found, strict=True) if not failed] == []


@pytest.mark.parametrize(
    ("name", "kind", "field", "forge"),
    [
        ("piou-piou", "shuffled", "cards", lambda cards: cards[::-1]),
        ("piou-piou", "drew", "cards", lambda _: ["nest"] * 4),
        ("piou-piou", "first_seat_chosen", "seat", lambda seat: (seat + 1) % 3),
        ("cluk-cluk-race", "shuffled", "cards", sorted),
        (
            "cluk-cluk-race",
            "round_began",
            "event",
            lambda day: "storm" if day != "storm" else "weasel",
        ),
        ("cluk-cluk-race", "fed", "cards", lambda cards: ["hormones"] * len(cards)),
        ("cluk-cluk-race", "dealt", "cards", lambda cards: ["hide"] * len(cards)),
    ],
)
def test_a_stacked_deck_is_found_though_the_chain_is_made_to_fit(run_js, name, kind, field, forge):
    replay = golden(name)
    event = first(replay["events"], kind)
    event["data"][field] = forge(event["data"][field])

    forged = {**replay, "events": rechained(replay["events"])}

    assert failures(run_js, [forged]) == [{"shuffles": event["seq"]}]


def test_a_receipt_exposes_a_log_that_was_rewritten(run_js):
    replay, rewritten = golden("piou-piou"), golden("piou-piou")
    rewritten["events"][0]["data"]["creator"] = "someone else"
    rewritten["events"] = rechained(rewritten["events"])

    found = failures(run_js, [replay, rewritten], [receipt_for(replay, 20)])

    assert found == [{}, {"receipts": 20}]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"]
)
def test_a_file_saved_another_way_reads_the_same(run_js, encoding):
    replay = golden("piou-piou-forfeit")
    replay["events"][0]["data"]["creator"] = 'Zoë "🐔": {'
    saved = json.dumps(replay, indent=2, ensure_ascii=False).replace("\n", "\r\n").encode(encoding)

    for content in (saved, gzip.compress(saved)):
        assert run_js("audit/read-replay", READ, list(content)) == replay


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b'{"format": "roost-replay", "ver', "cut short"),
        (b"null", '"format"'),
        (b'{"format": "roost-replay", "version": 2}', "too new"),
        (b'{"id": 1, "\\u0069d": 2}', "twice"),
        (b"[" * 99 + b"]" * 99, "nested"),
        (b"\x1f\x8bnot gzip", "gzip"),
        (gzip.compress(bytes(17 << 20)), "over 16 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_not_a_replay_is_refused_with_its_cause(run_js, content, cause):
    assert cause in run_js("audit/read-replay", READ, list(content))

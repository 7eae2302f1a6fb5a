"""Seeded damage to replays. Nothing may crash, and nothing that was changed may pass.

For a longer run: `ROOST_FUZZ_ROUNDS=50000 pytest tests/audit/test_fuzz.py`.
"""

import gzip
import json
import os
from contextlib import suppress
from random import Random

from click.testing import CliRunner

from domain.errors import TooNew
from domain.log.schema import validation_error
from roost.cli import main
from roost.evidence.verifier.game import NotAReplay, Report, read_replay, verify
from roost.evidence.verifier.log import audit
from tests.audit.forging import (
    GOLDEN,
    LIMIT,
    changed,
    golden,
    golden_bytes,
    paths,
    rechained,
    seed_of,
    value_at,
)

ROUNDS = int(os.environ.get("ROOST_FUZZ_ROUNDS", 300))
NAMES = sorted(path.stem for path in GOLDEN.glob("*.json"))
REPLAYS = [(replay, list(paths(replay))) for replay in map(golden, NAMES)]
JUNK = [
    *[None, True, False, 0, 1, 2, -1, 7, 99, 2**53, -(10**400), 0.5, 1e308, "", "fox", "pass"],
    *["\ud800", "\x00\x1b", "x" * 5000, "1970-01-01T00:00:00.000Z", "8999-12-31T23:59:59.999Z"],
    *[[], [[]], [None], [0, 0], {}, {"type": []}, {"type": "pass"}, {"\udc00": 1}],
]


def damaged(random):
    """A golden replay with a few values replaced by junk, or by values from elsewhere in one."""
    original, places = random.choice(REPLAYS)
    replay = original
    for path in sorted(random.sample(places, random.randint(1, 3)), key=len, reverse=True):
        donor, donor_places = random.choice([(original, places), random.choice(REPLAYS)])
        alike = [p for p in random.choices(donor_places, k=200) if p[2:] == path[2:]]
        borrowed = alike and random.random() < 0.7
        replay = changed(
            replay, path, value_at(donor, alike[0]) if borrowed else random.choice(JUNK)
        )
    return original, replay


def assert_fit_to_send(problems):
    seqs = [problem["seq"] for problem in problems if problem["seq"] is not None]
    assert seqs == sorted(seqs)
    assert all(problem["detail"].isprintable() for problem in problems)


def test_damaged_bytes_are_refused_or_found_unless_they_mean_the_same():
    for seed in range(ROUNDS):
        random = Random(seed)
        name = random.choice(NAMES)
        raw = golden_bytes(name)
        raw = bytearray(
            random.choice([raw, raw, raw.decode().encode("utf-16"), gzip.compress(raw, 1, mtime=0)])
        )
        for _ in range(random.randint(1, 3)):
            at, piece = random.randrange(len(raw)), random.randrange(len(raw))
            patch = random.choice([b"", random.randbytes(1), b"\\", raw[piece : piece + 9]])
            raw[at : at + random.randrange(3)] = patch
        try:
            replay = read_replay(bytes(raw), LIMIT)
        except NotAReplay as error:
            message = str(error)
        else:
            report = verify(replay)
            assert report["valid"] == (replay == golden(name)), seed
            message = json.dumps(report)
        assert message.isprintable(), seed


def test_damaged_values_are_found():
    for seed in range(ROUNDS):
        original, replay = damaged(Random(seed))
        try:
            report = verify(read_replay(json.dumps(replay).encode(), LIMIT))
        except NotAReplay:
            continue
        assert report["valid"] == (json.dumps(replay) == json.dumps(original)), seed
        assert validation_error(report, Report, "report") is None, seed
        assert_fit_to_send(report["problems"])


def test_damage_under_a_recomputed_chain_never_crashes_the_auditor():
    for seed in range(ROUNDS):
        original, replay = damaged(Random(-seed - 1))
        secret = seed_of(original["events"])
        try:
            events = rechained(replay["events"], secret)
        except (KeyError, TypeError, UnicodeEncodeError):
            events = replay["events"]
        with suppress(TooNew):  # the damage may name another version or game
            assert_fit_to_send(audit(events, secret if seed % 2 else None))


def test_a_damaged_log_with_no_seed_never_crashes_the_replay_command():
    for seed in range(ROUNDS // 3):
        random = Random(seed)
        _, replay = damaged(random)
        events = replay["events"]
        cut = {**replay, "events": events[:-1] if isinstance(events, list) else events}
        flags = random.choice([[], ["--seat", "1"], ["--at", str(random.randint(1, 40))]])
        arguments = ["replay", "-", *flags, *random.choice([[], ["--json"]])]
        result = CliRunner().invoke(main, arguments, json.dumps(cut), catch_exceptions=False)
        assert result.exit_code in (1, 2), seed

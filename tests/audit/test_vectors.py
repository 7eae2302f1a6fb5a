"""The vectors of docs/spec/replay-format.md, against the code and against the page's formulas."""

import hashlib
import hmac
import json
import re
import struct

from nacl.signing import VerifyKey

from domain.games.registry import GAMES
from domain.log.events import TableFact
from domain.log.randomness import CommittedRandomness, _uniform, commitment
from domain.log.schema import by_type, fields_of
from roost.evidence.protocol.canonical import canonical
from roost.evidence.protocol.signatures import Signer
from roost.evidence.verifier.game import replay_of, verify
from tests.domain.driver import GameDriver, data
from tests.support import manual

PAGE = manual.page("replay-format.md")
VECTORS = json.loads(re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1])
SEED = bytes.fromhex(VECTORS["seed"])
CHANCE = VECTORS["chance"]


def test_canonical_bytes():
    assert canonical(VECTORS["canonical"]["value"]).hex() == VECTORS["canonical"]["hex"]


def test_the_commitment_the_salt_and_the_first_hash():
    preimage = json.loads(VECTORS["preimage"])
    assert commitment(SEED) == hashlib.sha256(SEED).hexdigest() == VECTORS["commitment"]
    assert hmac.digest(SEED, b"roost/1/salt/1", "sha256").hex() == VECTORS["salt_1"]
    assert preimage["salt"] == VECTORS["salt_1"]
    digest = hashlib.sha256(VECTORS["preimage"].encode()).hexdigest()
    assert digest == VECTORS["replay"]["events"][0]["hash"]


def test_the_key_the_words_and_a_shuffle():
    key = hmac.digest(SEED, b"roost/1/chance/" + canonical(CHANCE["entropy"]), "sha256")
    blocks = b"".join(hmac.digest(key, b"draw-0/%d" % n, "sha256") for n in (0, 1))
    assert (key.hex(), list(struct.unpack(">16I", blocks))[:10]) == (CHANCE["key"], CHANCE["words"])

    cards = list(CHANCE["shuffle"]["before"])
    for i, word in zip(range(9, 0, -1), CHANCE["words"], strict=False):
        j = word % (i + 1)
        cards[i], cards[j] = cards[j], cards[i]
    chance = CommittedRandomness(SEED, CHANCE["entropy"])
    assert chance.shuffle("draw-0", range(10)) == cards == CHANCE["shuffle"]["after"]
    assert chance.below("first-seat", 3) == CHANCE["first_seat"]


def test_a_word_that_would_bias_the_draw_is_skipped():
    assert _uniform(iter([2**32 - 1, 2**32 - 2]), 3) == (2**32 - 2) % 3


def test_the_tops_of_the_opening_decks():
    chance, tops = CommittedRandomness(SEED, CHANCE["entropy"]), {}
    for name in GAMES:
        for shuffled in data(GameDriver(name, 3, randomness=chance).events, "shuffled"):
            tops[shuffled.get("deck", "draw-0")] = shuffled["cards"][:6]
    assert tops == CHANCE["tops"]


def test_the_replay_and_the_receipt():
    signer = Signer(bytes.fromhex(VECTORS["private_key"]))
    replay, receipt = VECTORS["replay"], VECTORS["receipt"]
    assert replay_of(replay["events"], signer) == replay
    assert signer.receipt("example", 1, replay["events"][0]["hash"]) == receipt
    assert verify(replay, [receipt], [signer.key])["valid"]
    for prefix, document in ((b"roost/1/replay/", replay), (b"roost/1/receipt/", receipt)):
        body = canonical({name: value for name, value in document.items() if name != "signature"})
        key = VerifyKey(bytes.fromhex(document["key"]))
        assert key.verify(prefix + body, bytes.fromhex(document["signature"]))


def test_the_page_has_a_row_with_every_field_of_every_event():
    rows = [line for line in PAGE.splitlines() if line.startswith("| `")]
    for union in (TableFact, *(game.shapes.fact for game in GAMES.values())):
        for kind, shape in by_type(union).items():
            fields = [f"`{name}`" for name in fields_of(shape) if name != "type"]
            own = [row for row in rows if row.startswith(f"| `{kind}` |")]
            assert any(all(field in row for field in fields) for row in own), kind

"""Makes the test vectors of docs/evidence.md: `python -m tests.audit.evidence_vectors`."""

import json
from pathlib import Path

from domain.log.timestamps import add_millis
from roost.evidence.protocol.signatures import Signer
from roost.evidence.verifier.game import replay_of
from tests.audit.forging import HOUSE, STRANGER, changed, receipt_for
from tests.domain.driver import GameDriver

VECTORS = Path(__file__).parents[1] / "vectors"
KEYS = {"ada": Signer(bytes([1] * 32)), "bob": Signer(bytes([2] * 32))}
PHONE = Signer(bytes([3] * 32))


def entropy_of(signer):
    return f"ed25519:{signer.key}:{signer.key[:32]}"


class Table:
    """A game of ada and bob, with what an honest server and ada's client would keep of it."""

    def __init__(self):
        self.game = GameDriver("piou-piou", "? ?", first_seat=0)
        self.statements, self.late, self.sent = [], [], []

    def state(self, who, command, signer="own", **changes):
        """Log a statement for the next event. Any other signer, or None, overrides."""
        table, own = self.game.table, KEYS[who]
        signer = own if signer == "own" else signer
        body = {
            "game": table.id,
            "name": who,
            "seat": table.seat_of(who),
            "step": table.wait.step,
            "command": command,
            "seen": {"seq": table.seq, "hash": table.hash},
            "replaces": None if signer is own else own.key,
            **changes,
        }
        unsigned = {**body, "key": None, "signature": None}
        statement = signer.sign("statement", body) if signer else unsigned
        self.statements.append({"seq": table.seq + 1, "statement": statement})
        if who == "ada":
            self.sent.append({"sent": statement})

    def join(self, who, taken=None, **changes):
        self.state(who, {"type": "join", "entropy": entropy_of(KEYS[who])}, **changes)
        self.game.ask("join", who, taken, entropy_of(KEYS[who]))
        return self

    def leave(self, signer="own"):
        self.state("ada", {"type": "leave"}, signer)
        self.game.ask("unseat", self.game.table.seat_of("ada"))
        return self

    def start(self):
        return self.join("ada").join("bob")

    def move(self, signer="own", **changes):
        table = self.game.table
        seat = table.wait.seats[0]
        move = dict(table.game.default_move(table.state, seat))
        self.state(table.seats[seat].name, changes.pop("command", move), signer, **changes)
        self.game.ask("move", seat, move)
        return self

    def time_out(self, arrived_ms, signer=HOUSE, **changes):
        table = self.game.table
        note = {"game": table.id, "seat": table.wait.seats[0], "step": table.wait.step}
        arrived = add_millis(table.deadline, arrived_ms)
        self.late.append(signer.sign("late", {**note, "arrived": arrived, **changes}))
        self.game.time_out()
        return self

    def resign(self, signer="own"):
        self.state("ada", {"type": "resign"}, signer)
        self.game.ask("resign", self.game.table.seat_of("ada"))
        return self

    def unsigned(self, request, *args):
        self.game.ask(request, *args)
        return self

    def files(self, signer=HOUSE, record=(), **changes):
        replay = replay_of(self.game.events, HOUSE)
        evidence = {
            "format": "roost-evidence",
            "version": 1,
            "id": replay["id"],
            "seq": self.game.table.seq,
            "hash": self.game.table.hash,
            "statements": self.statements,
            "late": self.late,
        }
        evidence = signer.sign("evidence", {**evidence, **changes})
        return {"replay": replay, "evidence": evidence, "record": list(record)}


def sound(files, signed, cautions=0, stand_ins=(), remarks=()):
    expected = {"signed": signed, "cautions": cautions, "stand_ins": [*stand_ins]}
    return {"expected": {"sound": True, **expected, "remarks": [*remarks]}, **files}


def unsound(files, rule, seq):
    return {"expected": {"sound": False, "rule": rule, "seq": seq}, **files}


def sound_cases():
    honest = Table().start().move().move().resign()
    record = [*honest.sent, {"receipt": receipt_for(honest.files()["replay"], 1)}]
    phone = Table().start().move(PHONE).move().resign()
    made_up = Table().start().resign(None)
    reseated = Table().join("ada").leave(None).start().resign()
    return {
        "all-signed": sound(honest.files(record=record), 5),
        "no-evidence-file": sound({**honest.files(), "evidence": None}, 0, 1),
        "evidence-from-a-stranger": sound(honest.files(STRANGER, statements=[]), 0, 1),
        "another-device": sound(phone.files(), 4, 1, [10], ["key_change"] * 2),
        "another-device-with-its-record": sound(
            phone.files(record=phone.sent), 4, 0, [10], ["key_change"] * 2
        ),
        "resignation-by-stand-in": sound(made_up.files(), 2, 1, [10], ["key_change"]),
        "reseated-with-the-same-key": sound(
            reseated.files(), 4, 1, [3], ["reseating", "key_change", "reseating"]
        ),
        "late-move": sound(
            Table().start().time_out(250).resign().files(), 3, 0, [], ["refused_move"]
        ),
        "move-in-time-refused": sound(
            Table().start().time_out(-250).resign().files(), 3, 1, [], ["refused_move"]
        ),
    }


def unsound_cases():
    def with_move(signer="own", **changes):
        return Table().start().move(signer, **changes).resign().files()

    honest = Table().start().move().resign()
    statements, files = honest.statements, honest.files()
    extra = {**statements[2], "seq": 11}
    resigned = changed(statements, (2, "statement", "signature"), "00" * 64)
    keyless = {**statements[2]["statement"], "key": None, "signature": None}
    replayed = Table().join("ada").leave()
    replayed.join("ada", seen=replayed.statements[0]["statement"]["seen"]).join("bob").resign()
    reseated = Table().join("ada").leave(None).unsigned("join", "ada", 0, "picked").join("bob")
    made_up = Table().start().resign(None)
    dropped = Table().unsigned("join", "ada", 0, None).join("bob").unsigned("resign", 0)
    rewritten = {"receipt": HOUSE.receipt(files["replay"]["id"], 10, "0" * 64)}
    withheld = {**made_up.files(record=made_up.sent[:1]), "evidence": None}
    return {
        "evidence-changed": unsound(changed(files, ("evidence", "statements"), []), 1, None),
        "evidence-for-another-log": unsound(honest.files(hash="0" * 64), 1, None),
        "evidence-with-another-field": unsound(honest.files(note="hello"), 1, None),
        "resignation-made-up": unsound(Table().start().unsigned("resign", 0).files(), 2, 10),
        "statement-for-a-draw": unsound(
            honest.files(statements=[*statements[:3], extra, statements[3]]), 2, 11
        ),
        "statement-twice": unsound(honest.files(statements=[*statements, statements[3]]), 2, None),
        "signed-for-another-game": unsound(with_move(game="other"), 3, 10),
        "signed-for-another-name": unsound(with_move(name="bob"), 3, 10),
        "signed-for-another-seat": unsound(with_move(seat=1), 3, 10),
        "signed-for-another-step": unsound(with_move(step=7), 3, 10),
        "seat-picked-by-the-server": unsound(
            Table().join("ada", 1).join("bob").resign().files(), 3, 2
        ),
        "signed-in-another-history": unsound(with_move(seen={"seq": 9, "hash": "0" * 64}), 4, 10),
        "join-used-twice": unsound(replayed.files(), 4, 4),
        "move-swapped": unsound(with_move(command={"type": "steal", "target": 1}), 5, 10),
        "signature-forged": unsound(honest.files(statements=resigned), 6, 10),
        "signature-left-out": unsound(
            honest.files(statements=changed(statements, (2, "statement"), keyless)), 6, 10
        ),
        "signed-by-another-key": unsound(with_move(PHONE, replaces=None), 6, 10),
        "join-by-stand-in": unsound(
            Table().join("ada", signer=PHONE).join("bob").resign().files(), 6, 2
        ),
        "reseated-with-other-entropy": unsound(reseated.unsigned("resign", 0).files(), 7, 4),
        "note-for-no-timeout": unsound(
            Table().start().time_out(5, step=2).resign().files(), 8, None
        ),
        "note-from-a-stranger": unsound(
            Table().start().time_out(5, STRANGER).resign().files(), 8, None
        ),
        "log-rewritten": unsound(honest.files(record=[rewritten]), 9, 10),
        "stand-in-never-sent": unsound(made_up.files(record=made_up.sent[:1]), 10, 10),
        "evidence-withheld": unsound(withheld, 10, 10),
        "entropy-dropped": unsound(dropped.files(record=honest.sent[:1]), 10, 2),
    }


def vectors():
    cases = {**sound_cases(), **unsound_cases()}
    return {name: {"keys": [HOUSE.key], **case} for name, case in cases.items()}


def saved_vectors():
    return {path.stem: json.loads(path.read_text()) for path in sorted(VECTORS.glob("*.json"))}


if __name__ == "__main__":
    VECTORS.mkdir(exist_ok=True)
    for name, case in vectors().items():
        (VECTORS / f"{name}.json").write_text(json.dumps(case) + "\n")

"""Makes the test vectors of docs/spec/evidence.md: `python -m tests.audit.evidence_vectors`."""

import json
from pathlib import Path

from domain.log.timestamps import add_millis
from domain.table.views import snapshot
from roost.evidence.protocol.record_lines import head_of, shown_in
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

    def try_to_join(self, entropy):
        """Ada sends a join that the server does not log."""
        self.state("ada", {"type": "join", "entropy": entropy})
        self.statements.pop()
        return self

    def fail_to_move(self, code):
        """Ada sends a legal move that is not her default. With no `code`, it gets no answer."""
        table = self.game.table
        legal = table.game.legal_moves(table.state, 0)
        self.state("ada", next(m for m in legal if m != table.game.default_move(table.state, 0)))
        self.statements.pop()
        self.sent += [{"code": code, "failed": self.sent[-1]["sent"]}] if code else []
        return self

    def show(self, **changes):
        table = self.game.table
        shown = shown_in({**snapshot(table, 0, table.at), **changes})
        self.sent.append({"code": "shown", "shown": shown})
        return self

    def time_out_within(self, ms):
        since = head_of(self.game.events[1])
        self.game.time_out()
        span = {"since": since, "until": head_of(self.game.events[-1]), "ms": ms}
        self.sent.append(
            {"code": "timed", "timed": {"game": self.game.table.id, "seat": 0, **span}}
        )
        return self

    def with_record(self):
        return self.files(record=self.sent)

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


def sound(files, signed, cautions=0, stand_ins=(), remarks=(), safe_deals=()):
    expected = {"signed": signed, "cautions": cautions, "stand_ins": [*stand_ins]}
    expected["safe_deals"] = [*safe_deals]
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
    rewritten = {"receipt": HOUSE.receipt(files["replay"]["id"], 10, "0" * 64)}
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
    }


def record_cases():
    """Rules 8, 10 and 11 with ada's record."""
    own, other = entropy_of(KEYS["ada"]), f"ed25519:{KEYS['ada'].key}:{'0' * 32}"
    made_up = Table().start().resign(None)
    never_sent = made_up.files(record=made_up.sent[:1])
    dropped = Table().unsigned("join", "ada", 0, None).join("bob").unsigned("resign", 0)
    swapped = Table().start().fail_to_move("mismatch").move(None).resign()
    del swapped.sent[3]
    last = Table().join("bob").join("ada").resign()
    seated = Table().join("bob").join("ada").try_to_join(other).resign()
    stale = Table().try_to_join(own).join("bob").join("ada").resign()
    draws = Table().join("bob").try_to_join(other).join("ada").resign()
    stranger = Table().start().time_out(-250, STRANGER).resign()
    misplaced = Table().start().time_out(5, step=2).resign()
    return {
        "stand-in-never-sent": sound(never_sent, 2, 1, [10], ["key_change"]),
        "evidence-withheld": sound({**never_sent, "evidence": None}, 0, 2),
        "entropy-dropped": sound(dropped.files(record=made_up.sent[:1]), 1, 2),
        "swapped-after-a-mismatch": unsound(swapped.with_record(), 10, 10),
        "joined-last": sound(last.with_record(), 3, safe_deals=[1]),
        "joined-last-with-no-record": sound(last.files(), 3),
        "join-repeated": sound(last.files(record=last.sent[:1] + last.sent), 3, safe_deals=[1]),
        "join-repeated-when-seated": sound(seated.with_record(), 3, safe_deals=[1]),
        "entropy-sent-again": sound(stale.with_record(), 3, 1),
        "several-draws": sound(draws.with_record(), 3, 1),
        "note-held-from-a-stranger": sound(
            stranger.files(record=[{"note": stranger.late[0]}], late=[]), 3
        ),
        "note-held-for-no-timeout": unsound(
            misplaced.files(record=[{"note": misplaced.late[0]}], late=[]), 8, None
        ),
    }


def full_audit_cases():
    """Rules 12 to 14, which the browser does not check."""

    def ended(table):
        return table.move().resign().with_record()

    cases = {
        "view-true": sound(ended(Table().start().show()), 4),
        "view-false": unsound(ended(Table().start().show(legal=[])), 12, 9),
        "view-from-another-log": sound(ended(Table().start().show(legal=[], hash="0" * 64)), 4, 1),
        "legal-move-refused": unsound(ended(Table().start().fail_to_move("illegal_move")), 13, 9),
        "legal-move-replaced": sound(ended(Table().start().fail_to_move(None)), 4, 1),
        "legal-move-rate-limited": sound(ended(Table().start().fail_to_move("rate_limited")), 4, 1),
        "timeout-too-soon": sound(ended(Table().start().time_out_within(2600)), 4, 1),
        "timeout-when-due": sound(ended(Table().start().time_out_within(60_000)), 4),
    }
    return {name: {**case, "full_audit": True} for name, case in cases.items()}


def vectors():
    cases = {**sound_cases(), **unsound_cases(), **record_cases(), **full_audit_cases()}
    return {name: {"keys": [HOUSE.key], **case} for name, case in cases.items()}


def saved_vectors():
    return {path.stem: json.loads(path.read_text()) for path in sorted(VECTORS.glob("*.json"))}


if __name__ == "__main__":
    VECTORS.mkdir(exist_ok=True)
    for name, case in vectors().items():
        (VECTORS / f"{name}.json").write_text(json.dumps(case) + "\n")

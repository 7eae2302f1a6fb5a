"""An operator who acts in an entrant's name, or picks deals with a puppet, is caught or stopped."""

import json
from pathlib import Path

import pytest

from roost.client import Client, Refused
from roost.evidence.protocol.entries import signed_terms
from roost.evidence.protocol.signatures import Signer
from service.storage.redis import journal, keys
from tests.ladders.hosting import wait
from tests.lying.harness import refusal
from tests.lying.ladders import Contest, verify
from tests.support.api import Caller, ok, refused

CASES = Path(__file__).with_name("ladder_cases")
RELEASE = Path(__file__).parents[1] / "upgrades" / "v1.1.0"
either_kind = pytest.mark.parametrize("signed_entries", [False, True])


def caller_of(operator, client):
    return Caller(operator.world.http, client.token)


def other_device(operator, client):
    return Client(client.url, client.token, transport=operator, home=operator.folder / "other")


def append(contest, *records):
    db, stream = contest.world.db, keys.stream("ladder", contest.id)
    version, now = journal.read(db, stream)[-1][0], contest.world.clock.now()
    assert journal.append(db, stream, version, records, now, [], ("statement", "proofs"))


def kinds(verdict):
    return sorted(total["kind"] for total in json.loads(verdict.text)["totals"])


@pytest.mark.parametrize(
    ("case", "status", "words"),
    [
        ("results-swapped-by-listed-as", 1, "record 6: the rules refuse it"),
        ("ghost-game-under-another-key", 0, "ada has 2 keys"),
        ("ghost-game-under-another-key", 0, "these files have no trace of it"),
        ("forged-withdrawal", 0, "6 games forfeited, all to the leader, bob"),
    ],
)
def test_the_lies_that_release_1_1_called_sound(case, status, words, monkeypatch):
    monkeypatch.chdir(CASES / case)
    files = (
        "--public-key",
        "keys.json",
        "--checkpoint",
        "ada.ladder.jsonl",
        "--receipt",
        "ada.games",
    )
    verdict = verify("--ladder", "ladder", *files)
    assert (verdict.status, words in verdict.text) == (status, True), verdict.text
    assert verdict.text.startswith(("ladder: not sound", "ladder: sound, with"))


@either_kind
def test_an_honest_ladder_has_no_caution(operator, ada, bob, signed_entries):
    contest = Contest(operator, ada, bob, games=1, signed_entries=signed_entries)
    contest.play(loser=bob)
    contest.download()
    ada.leave_ladder(contest.id)
    verdict = contest.verify_as_ada()
    assert (verdict.status, "Caution" in verdict.text) == (0, False), verdict.text
    assert "listed signed 3 of the 3 entries and withdrawals" in verdict.text
    assert ada.player_key()[:24] + "ada" in verdict.text.replace(" ", "")
    assert ada.checkpoint(contest.id).split()[2] in verdict.text


def test_release_1_1_can_read_a_log_with_no_new_term_and_is_told_to_upgrade_for_any_other(
    operator, ada, bob
):
    released = json.loads((RELEASE / "openapi.json").read_text())["components"]["schemas"]
    plain, signed = (
        Contest(operator, ada, bob, games=1, signed_entries=it) for it in (False, True)
    )
    plain.play(loser=bob)
    plain.download(), ada.leave_ladder(plain.id)
    for record in plain.records():
        assert record.keys() <= released[f"Ladder{record['type'].title()}"]["properties"].keys()

    plain_note, refusal = (
        operator.world.spectator.get(f"/v1/ladders/{it.id}/checkpoint") for it in (plain, signed)
    )
    assert "upgrade Roost" in refused(refusal, 422, "invalid")["detail"]
    notes = plain_note.text, ada.checkpoint(signed.id)
    assert [note.split("\n")[3] for note in notes] == ["", "roost-log 2"]


def test_a_puppet_that_joins_last_has_no_choice_of_entropy(operator, ada, bob):
    contest = Contest(operator, ada, bob, signed_entries=True)
    ada.game(game := contest.next_game())
    puppet, path, sent = caller_of(operator, bob), f"/v1/games/{game}/join", []
    operator.lie_once("/join", lambda body, serve: sent.append(body) or puppet.post(path, {}))
    with pytest.raises(Refused):
        bob.game(game)
    [body] = sent
    picked = body["entropy"][:-1] + ("0" if body["entropy"][-1] != "0" else "1")
    without_proof = {name: value for name, value in body.items() if name != "proof"}
    closed = body["entropy"].replace(":6f70656e", ":00000000")

    for other in (
        {"entropy": "four nests"},
        without_proof,
        *(body | {"entropy": it} for it in (picked, closed)),
    ):
        assert refused(puppet.post(path, other), 403, "forbidden")["field"] == "proof"
    assert ok(puppet.post(path, body))["status"] == "running"


@either_kind
def test_a_seat_that_the_operator_takes_under_its_own_key(
    operator, ada, bob, signed_entries, monkeypatch
):
    contest = Contest(operator, ada, bob, games=1, signed_entries=signed_entries)
    game = contest.next_game()
    with monkeypatch.context() as patch, other_device(operator, ada) as ghost:
        patch.setattr("service.games.statements.SignedRequest._check_proof", lambda *_: None)
        ghost.join(game), bob.game(game), ghost.resign(game)

    verdict = contest.verify("--checkpoint", ada.ladder_file(contest.id))
    assert verdict.status == signed_entries
    assert "ada's seat has another key than its entry's" in verdict.text
    assert "ada has 2 keys" in verdict.text

    (file := contest.download() / "evidence.jsonl").write_text(
        "\n".join(file.read_text().splitlines()[:2])
    )
    assert operator.verify("--ladder", file.parent).status == 1
    file.write_text("")
    verdict = operator.verify("--ladder", file.parent, "--checkpoint", ada.ladder_file(contest.id))
    assert verdict.status == 1


@either_kind
@pytest.mark.parametrize("how", ["no statement", "by its own key", "an old one", "admitted"])
def test_a_withdrawal_is_made_up(operator, ada, bob, signed_entries, how):
    contest = Contest(operator, ada, bob, paused=True, signed_entries=signed_entries)
    ada.leave_ladder(contest.id), ada.enter_ladder(contest.id)
    old = ada.ladder_evidence(contest.id)[2]["statement"]
    unsigned = {name: value for name, value in old.items() if name != "signature"}
    evidence = {
        "no statement": {},
        "by its own key": {"statement": Signer(bytes(32)).sign("entry", unsigned | {"seen": 5})},
        "an old one": {"statement": old},
        "admitted": {"statement": None},
    }[how]
    append(contest, {"type": "withdrew", "name": "ada", "reason": "left", **evidence})

    verdict = contest.verify()
    if how == "admitted" and not signed_entries:
        assert "sound, with 1 caution" in verdict.text
    else:
        assert (verdict.status, "record 6" in verdict.text) == (1, True), verdict.text


def test_with_signed_entries_a_name_keeps_its_key(operator, ada, bob):
    contest = Contest(operator, ada, bob, paused=True, signed_entries=True)
    with other_device(operator, ada) as other, pytest.raises(Refused, match="copy its player"):
        other.enter_ladder(contest.id)

    stated = ada.ladder_evidence(contest.id)[0]["statement"] | {"seen": 3}
    del stated["signature"]
    forged = Signer(bytes(32)).sign("entry", stated)
    append(contest, {"type": "entered", "name": "ada", "joins": True, "statement": forged})
    verdict = contest.verify()
    assert (verdict.status, "record 4: the rules refuse it" in verdict.text) == (1, True)


@pytest.mark.parametrize("terms", [{"games": 2.0}, {"signed_entries": 0}])
def test_terms_must_be_signed_in_the_ladders_own_spelling(operator, ada, bob, terms):
    ladder = bob.create_ladder("Cup", "piou-piou", 2, games=2)
    signed = {"terms": signed_terms(ladder) | terms, "seen": 1}
    facts = {"ladder": ladder["id"], "name": "ada", "act": "enter", "version": None, "joins": True}
    statement = Signer(bytes(32)).sign("entry", facts | signed)
    signed |= {field: statement[field] for field in ("key", "signature")}
    answer = caller_of(operator, ada).post(
        f"/v1/ladders/{ladder['id']}/entries", {"joins": True, "signed": signed}
    )
    refused(answer, 409, "stale")


def test_a_deal_is_not_proved_if_a_player_had_no_part_in_it(operator, ada, bob):
    contest = Contest(operator, ada, bob, games=1, bob_joins=False)
    contest.play(loser=bob)
    verdict = json.loads(contest.verify("--json").text)
    assert not any("pick" in claim for claim in verdict["proved"])
    assert any("nobody picked 1 deal" in claim for claim in verdict["unproved"])


def test_a_log_cannot_end_between_a_ruling_and_its_voiding(operator, ada, bob):
    contest = Contest(operator, ada, bob, games=1)
    game = contest.play(loser=bob)
    operator.world.work()
    ruling = {"dispute": f"{game}-1", "game": game, "name": "bob", "ruling": "Yes."}
    append(contest, {"type": "ruled", "status": "upheld", "by": "operator", **ruling})
    verdict = contest.verify()
    assert (verdict.status, "a voided record must follow" in verdict.text) == (1, True)


@either_kind
def test_a_host_cannot_rule_on_a_game_that_they_missed(operator, ada, bob, signed_entries):
    contest = Contest(operator, ada, bob, games=1, signed_entries=signed_entries)
    bob.game(game := contest.next_game())
    wait(operator.world, 61)
    dispute = bob.dispute(game, "Nobody came.")["id"]
    with pytest.raises(Refused, match="you had a seat"):
        ada.rule_on_dispute(contest.id, dispute, "rejected", "No.")

    ruling = {"dispute": dispute, "game": game, "name": "bob", "ruling": "No."}
    append(contest, {"type": "ruled", "status": "rejected", "by": "host", **ruling})
    assert contest.verify().status == signed_entries  # release 1.1 allowed it


def test_a_folder_that_release_1_1_has_touched_is_no_false_alarm(operator, ada, bob):
    contest = Contest(operator, ada, bob, games=1)
    folder = contest.download()
    earlier = {name: (folder / name).read_text() for name in ("evidence.jsonl", "history.jsonl")}
    contest.play(loser=bob)
    contest.download()
    for name, text in earlier.items():
        (folder / name).write_text(text)
    stale = operator.verify("--ladder", folder)
    for name in earlier:
        (folder / name).unlink()
    missing = operator.verify("--ladder", folder, "--checkpoint", ada.ladder_file(contest.id))

    for verdict in (stale, missing):
        assert (verdict.status, "download it again" in verdict.text) == (2, True)
    assert operator.verify("--ladder", folder, "--strict").status == 0


def test_a_download_that_cannot_get_the_evidence_fails_and_keeps_what_it_had(operator, ada, bob):
    contest = Contest(operator, ada, bob, paused=True, signed_entries=True)
    folder = contest.download()
    operator.lie_once("/evidence", refusal(404, "not_found"))
    with pytest.raises(Refused):
        contest.download()
    assert operator.verify("--ladder", folder).status == 0


def test_a_key_that_cannot_be_saved_is_not_entered_for_good(operator, ada, bob):
    ladder = bob.create_ladder("Cup", "piou-piou", 2, signed_entries=True)["id"]
    (operator.folder / "other").write_text("a file, where the folder should be")
    with other_device(operator, ada) as other, pytest.raises(OSError, match="ROOST_HOME"):
        other.enter_ladder(ladder)
    assert bob.ladder_evidence(ladder) == []


def test_an_entrys_key_is_ignored_at_a_table_of_no_ladder(operator, ada, table):
    sent = []
    operator.lie_once(
        "/commitment", lambda body, serve: serve(body) | {"entry_key": ada.player_key()}
    )
    operator.lie_once("/join", lambda body, serve: sent.append(body) or serve(body))
    ada.join(table)
    assert "proof" not in sent[0]


def test_a_change_of_device_is_a_caution_and_no_more(operator, ada, bob):
    contest = Contest(operator, ada, bob)
    contest.play(loser=bob)
    with other_device(operator, ada) as contest.ada:
        contest.ada.enter_ladder(contest.id)
        contest.play(loser=bob)
    verdict = contest.verify("--json")
    assert (verdict.status, kinds(verdict)) == (0, ["key"]), verdict.text
    contest.ada = ada
    assert contest.verify_as_ada().status == 0


def test_without_the_key_a_player_can_leave_only_a_ladder_that_allows_it(operator, ada, bob):
    for signed_entries in (False, True):
        contest = Contest(operator, ada, bob, paused=True, signed_entries=signed_entries)
        path, by_curl = f"/v1/ladders/{contest.id}/entries", caller_of(operator, ada)
        if signed_entries:
            assert "use that device" in refused(by_curl.delete(path), 403, "forbidden")["detail"]
            refused(by_curl.post(path, {"joins": True}), 403, "forbidden")
        else:
            ok(by_curl.delete(path)), ok(by_curl.post(path))
        assert kinds(contest.verify("--json")) == ([] if signed_entries else ["key"])
        (operator.folder / "ladder").rename(operator.folder / contest.id)


def test_an_entry_is_signed_again_if_the_terms_have_changed_meanwhile(operator, ada, bob):
    ladder = bob.create_ladder("Cup", "piou-piou", 2)["id"]

    def change_first(body, _):
        bob.edit_ladder(ladder, move_seconds=5)
        return caller_of(operator, ada).post(f"/v1/ladders/{ladder}/entries", body)

    operator.lie_once("/entries", change_first)
    ada.enter_ladder(ladder)
    [line] = ada.ladder_evidence(ladder)
    assert (line["seq"], line["statement"]["terms"]["move_seconds"]) == (3, 5)


def test_cautions_are_totalled_by_who_gained(operator, ada, bob):
    contest = Contest(operator, ada, bob, games=3)
    for voided in (True, False, True, False):
        game = contest.play(loser=bob if voided else ada)
        operator.world.work()
        if voided:
            operator.service.disputes.close(bob.dispute(game, "Luck.")["id"], "upheld", "Yes.")
    bob.game(contest.next_game())
    wait(operator.world, 61)

    text = contest.verify().text
    assert "sound, with 3 cautions" in text
    assert (
        "2 games voided, all lost by the leader, bob. 1 game forfeited, to the leader, bob." in text
    )


@pytest.mark.parametrize("unknown", [{"type": "crowned"}, {"type": "stopped", "why": "rain"}])
def test_what_is_unknown_is_too_new(operator, ada, bob, unknown):
    contest = Contest(operator, ada, bob, paused=True)
    with (contest.download() / "events.jsonl").open("a") as log:
        print(json.dumps(unknown | {"seq": 4, "at": operator.world.clock.now()}), file=log)
    verdict = operator.verify("--ladder", operator.folder / "ladder")
    assert (verdict.status, "too new" in verdict.text) == (2, True)

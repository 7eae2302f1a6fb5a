"""Forgeries by the operator, who recomputes the chain. Only the rules give them away."""

import re

import pytest

from domain.log.randomness import commitment
from domain.log.timestamps import add_millis
from roost.evidence.verifier.log import audit
from tests.audit.forging import changed, first, golden, rechained, seed_of
from tests.domain.driver import GameDriver, Stacked

PIOU, CLUK = "piou-piou", "cluk-cluk-race"


def only_problem(events, seed=None):
    [problem] = audit(rechained(events, seed))
    return problem["seq"], problem["detail"]


def test_rechaining_alone_changes_nothing():
    assert rechained(golden(PIOU)["events"]) == golden(PIOU)["events"]


@pytest.mark.parametrize(
    ("game", "tops"),
    [
        ("piou-piou", {"draw-0": ["hen", "hen", "rooster", "nest"]}),
        ("cluk-cluk", {"feed": ["hormones", "slim"]}),
    ],
)
def test_a_stacked_deck_is_found_though_the_game_was_played_fairly_from_it(game, tops):
    driver = GameDriver(game, randomness=Stacked(tops))
    driver.play_default()
    driver.ask("resign", 1)

    seq, detail = only_problem(driver.events)

    assert seq == first(driver.events, "shuffled")["seq"]
    assert "not in the order that the seed and the players' entropy give: expected" in detail


def test_a_stacked_reshuffle_is_found():
    events = golden(PIOU)["events"]
    reshuffle = [event for event in events if event["type"] == "shuffled"][1]
    reshuffle["data"]["cards"].sort()
    assert only_problem(events)[0] == reshuffle["seq"]


def test_a_players_entropy_cannot_be_left_out():
    events = golden(PIOU)["events"]
    first(events, "joined", name="ada")["data"]["entropy"] = None
    assert only_problem(events)[0] == first(events, "shuffled")["seq"]


def test_a_seed_swapped_after_the_commitment_is_found():
    events = golden("cluk-cluk-cancelled")["events"]
    events[-1]["data"]["seed"] = bytes(32).hex()
    problem = audit(rechained(events))[0]
    assert problem["seq"] == 1
    assert f"found one with {commitment(bytes(32))}" in problem["detail"]


@pytest.mark.parametrize(
    ("name", "kind", "where", "change", "words"),
    [
        (PIOU, "first_seat_chosen", {}, {"seat": 0}, "expected data.seat to be 2, found 0"),
        (PIOU, "drew", {"count": 1}, {"cards": ["hen"]}, "expected fox, found hen"),
        (PIOU, "moved", {}, {"move": {"type": "hatch", "cluck": ""}}, "you have no egg"),
        (PIOU, "moved", {}, {"move": {"type": "discard", "card": "fox"}}, "you have no fox"),
        (PIOU, "moved", {}, {"seat": 0, "by": "player"}, "the game awaits seat 2"),
        (PIOU, "moved", {}, {"seat": 9}, "expected a seat from 0 to 2, found seat 9"),
        (PIOU, "moved", {}, {"by": "player"}, 'data.by to be "bot", found "player"'),
        (PIOU, "moved", {}, {"by": "timeout"}, "no clock was running"),
        (PIOU, "moved", {}, {"by": "absence"}, "expected a move by seat 2, found the move"),
        (PIOU, "moved", {}, {"seat": True}, "data.seat must be a whole number"),
        (PIOU, "finished", {}, {"winners": [1]}, "the result is wrong"),
        (PIOU, "finished", {}, {"ranks": [1, 3, 2]}, "to be [1,2,3], found [1,3,2]"),
        (PIOU, "finished", {}, {"reason": "forfeit"}, "the result is wrong"),
        (PIOU, "extended", {}, {"deadline": "2026-12-26T00:00:00.000Z"}, "exactly the time lost"),
        (PIOU, "extended", {}, {"until": "2026-12-26T00:00:00.000Z"}, "expected a past outage"),
        (PIOU, "joined", {"name": "Zoë"}, {"seat": 1}, "seat 1 is reserved"),
        (PIOU, "joined", {"name": "ada"}, {"name": "Zoë"}, "expected an unseated player"),
        (PIOU, "unseated", {}, {"seat": 2}, "no player holds seat 2"),
        (PIOU, "created", {}, {"seats": []}, "no such table can be created"),
        (PIOU, "created", {}, {"options": {}}, "the table is not set up as the rules require"),
        (PIOU, "created", {}, {"rules": 0}, "data.rules must be a version number"),
        (PIOU, "created", {}, {"game": 7}, "data.game must be text"),
        (CLUK, "laid", {}, {"eggs": [3, 1, 2]}, "wrong: expected data.eggs to be [3,0,2], found"),
        (CLUK, "struck", {"event": "weasel"}, {"eggs": [0, 0, -1]}, "the score is wrong"),
        (CLUK, "round_began", {}, {"event": "farmer"}, "as the event deck has it"),
        (CLUK, "fed", {}, {"cards": ["slim", "slim", "slim"]}, "not from the top of the deck"),
        (CLUK, "fed", {}, {"stashed": [0, 0, 0]}, "must be true or false"),
        (CLUK, "dealt", {}, {"cards": [None, "hide", None]}, "not from the top of the deck"),
        (CLUK, "awaited", {}, {"seats": [0, 2]}, "to be [0,1,2], found [0,2]"),
        (CLUK, "awaited", {}, {"deadline": "2026-12-25T10:00:09.000Z"}, "expected data.deadline"),
        (CLUK, "moved", {"by": "timeout"}, {"move": {"type": "hide"}}, 'to be "pass", found'),
        (CLUK, "moved", {}, {"move": {"type": "eat", "card": "slim"}}, "your stash has no slim"),
        (CLUK, "left", {}, {"seats": [2]}, "no player holds seat 2"),
        (CLUK, "left", {}, {"seats": [1, 0]}, "expected data.seats to be [1], found [1,0]"),
        (CLUK, "left", {}, {"reason": "timeouts"}, "found an event of type left"),
    ],
)
def test_a_forged_event_is_found_with_what_was_expected(name, kind, where, change, words):
    events = golden(name)["events"]
    forged = first(events, kind, **where)
    forged["data"].update(change)

    seq, detail = only_problem(events)

    assert seq == forged["seq"]
    assert words in detail


def test_a_timeout_one_millisecond_early_is_found():
    events = golden("cluk-cluk-abandoned")["events"]
    timeout = first(events, "moved", by="timeout")
    deadline, early = timeout["at"], add_millis(timeout["at"], -1)

    seq, detail = only_problem([{**e, "at": early} if e["at"] == deadline else e for e in events])

    assert seq == timeout["seq"]
    assert detail == (
        f"the timeout came early: expected none before the deadline, {deadline}; "
        f"found one at {early}"
    )


def test_a_timeout_at_the_deadline_from_before_an_outage_is_early():
    game = GameDriver("cluk-cluk")
    table, since = game.table, game.now
    game.wait(10)
    game.ask("excuse_outage", since, game.now)
    game.table = table
    game.time_out()
    game.ask("resign", 0)
    assert "the timeout came early" in only_problem(game.events)[1]


def test_an_early_expiry_is_found():
    events = golden("piou-piou-expired")["events"]
    events[-1]["at"] = add_millis(events[-1]["at"], -1)
    assert "the game does not expire until" in only_problem(events)[1]


def test_time_cannot_go_back_and_a_consequence_cannot_come_later_than_its_cause():
    events = golden(PIOU)["events"]
    back = audit(rechained(changed(events, (12, "at"), events[0]["at"])))[0]
    late = audit(rechained(changed(events, (13, "at"), add_millis(events[13]["at"], 1))))[0]
    assert (back["seq"], late["seq"]) == (13, 14)
    assert back["detail"].startswith("time goes back")
    assert late["detail"].startswith("expected the time of the event's cause")


@pytest.mark.parametrize("reason", ["three_chicks", "forfeit", "abandoned", "cancelled", "expired"])
def test_a_running_game_cannot_be_declared_over(reason):
    events = golden(PIOU)["events"]
    ending = changed(events[-1], ("data", "reason"), reason)
    assert only_problem([*events[:12], ending])[0] == 13


def test_no_event_can_be_dropped_or_repeated_and_none_can_follow_the_end():
    events = golden("piou-piou-turn-limit")["events"]
    for i in range(len(events) - 1):
        assert audit(rechained(events[:i] + events[i + 1 :]))
        assert audit(rechained(events[: i + 1] + events[i:]))
    assert only_problem([*events, events[-1]])[1].startswith("expected nothing after the end")


def test_given_its_seed_an_unfinished_log_is_sound_unless_it_stops_within_a_request():
    events = golden(PIOU)["events"]
    assert audit(events[:12], seed_of(events)) == []
    assert audit(events[:13], seed_of(events)) == [
        {"seq": 14, "detail": "expected an event of type drew, found that the log stops"}
    ]


@pytest.mark.parametrize(
    ("index", "change"),
    [
        (6, {"cards": ["nest"] * 47}),
        (7, {"cards": ["nest"] * 4}),
        (12, {"move": {"type": "steal", "target": 0}}),
    ],
)
def test_until_the_game_ends_a_problem_names_no_card(index, change):
    events = golden(PIOU)["events"]
    events[index]["data"].update(change)

    problems = audit(events[:15], seed_of(events))

    assert [problem["seq"] for problem in problems] == [index + 1] * 2
    assert not re.search(r"\b(fox|rooster|hen|nest)\b", str(problems))

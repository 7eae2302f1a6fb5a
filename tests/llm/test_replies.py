"""A model's reply as a move."""

import json
import pickle
import re
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roost import llm, sim
from tests.domain.driver import move

PIOU = sim.make_position(
    "piou-piou", 3, hand=["fox", "hen", "hen", "nest"], eggs=[1, 1, 1], seed=1
).snapshot
CLUK = sim.make_position(
    "cluk-cluk", 3, hand=["take", "shove", "hide"], feed=["slim", "double", "double"], seed=1
).snapshot


def test_the_moves_that_these_tests_number():
    expected = "hatch", "steal 1", "steal 2", "discard fox", "discard hen", "discard nest"
    assert PIOU["legal"] == [move(text) for text in expected]


@pytest.mark.parametrize(
    "reply",
    [
        "3",
        " 3.\r\n",
        "Move 3.",
        "#3",
        "(3)",
        "[3]",
        "Option 3",
        "**3**",
        "`3`",
        "```\n3\n```",
        "Answer: 3",
        "Answer: 3\nThis answer is better than move 2.",
        "Answer: 3\nAfter this my best move is to discard a fox.",
        "ANSWER:3",
        '"Answer: 3"',
        "**Answer:** 3",
        "__Answer__: *3*",
        "### Final answer\n\n3",
        "Answer:\n\n3. sends the fox to Seat 2",
        "The answer is 3.",
        "The best move is 3, since move 1 can wait.\nAnswer: 3",
        "My move is number 3 because it hurts the leader",
        "Answer: 3 (steal)",
        "<answer>3</answer>",
        "So the final answer is $\\boxed{3}$.",
        "3. sends the fox to Seat 2",
        "3 - steal from Seat 2",
        "3. This lets me hatch 2 eggs later.",
        "Move 3\n\nSeat 2 has 1 egg, and I can hatch next turn.",
        "sends the fox to Seat 2",
        "Send the fox to seat 2!",
        "steal from player_2",
        "I can't lay, so I steal from Seat 2.",
        "I'll go with 3.",
        "Move 3 is the best.",
        "Move 1 hatches now. Move 2 hits Seat 1. I choose move 3.",
        "I could hatch or discard a nest. I\u2019ll play the fox: steal from seat 2.\n\n3",
        "1. I hold 2 hens.\n2. Seat 2 is ahead.\n\nAnswer: 3",
        "Answer: 1\nWait, that is worse.\nAnswer: 3",
        "<think>Answer: 1? No.</think>\n3",
        "Perhaps move 1.</think>Move 3",
        '{"move": 3}',
        '{"reason": "move 1 is slow {sic}; answer: 2", "Answer": "3"}',
        '{"action": "sends the fox to Seat 2"}',
        'Here you go:\n```json\n{"type": "steal", "target": 2, "why": "ahead"}\n```',
        '{"move": {"type": "steal", "target": 2}}',
        "{'type': 'steal', 'target': 2}",
        'Not {"type": "hatch"}. Answer: {"type": "steal", "target": 2}',
    ],
)
def test_a_reply_is_read(reply):
    assert llm.read_move(PIOU, reply) == move("steal 2")


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        ("", "chooses no move"),
        ("I have 2 hens and 1 egg.", "chooses no move"),
        ("I will not hatch.", "chooses no move"),
        ("Hatch is not good here.", "chooses no move"),
        ("Should I hatch?", "chooses no move"),
        ("2.5", "chooses no move"),
        ("<think>Answer: 3", "chooses no move"),
        ("I resign", "chooses no move"),
        ("Answer: N", "chooses no move"),
        ("0", "no move 0: the moves are 1 to 6"),
        ("-1", "no move -1"),
        ("Answer: 7", "no move 7"),
        ("9" * 5000, "no move 999999999:"),
        ("2 or 3", "more than one move: 2 and 3"),
        ("Answer: 2, 3", "more than one move"),
        ("Answer: 2/3", "more than one move"),
        ("Answer: 2-3", "more than one move"),
        ("Answer: 2 or maybe 3", "more than one move"),
        ("Move 1 is good, and so is move 3.", "chooses no move"),
        ("If I hatch, my hens are gone.", "chooses no move"),
        ("Answer: 1\nNext turn, my move is 3.", "more than one move"),
        ("Answer: 1\n\nTheir best move: 2", "more than one move"),
        ("Answer: 1\nThe alternative answer is 2 but it is worse", "more than one move"),
        ("Answer: 2, actually 3", "more than one move"),
        ("Answer: 1\nOn second thoughts, I choose 3.", "more than one move"),
        ("Move 1 is tempting, but I discard a fox.", "more than one move"),
        ("1. Actually, discard a hen instead.", "more than one move"),
        ("1\n2\n3", "more than one move"),
        ("1. hatches a chick\n2. sends the fox to Seat 1", "more than one move"),
        ("Answer: 4. discards a hen", "more than one move: 4 and 5"),
        ('{"move": 1} {"move": 2}', "more than one move"),
        ("steal", '"steal" could be move 2 or 3'),
        ("discard a rooster", "is not a legal move now"),
        ("lay an egg", "is not a legal move now"),
        ("steal from seat 0", "is not a legal move now"),
        ('{"type": "resign"}', "is not a legal move now"),
        ('{"type": "steal", "target": 0}', "is not a legal move now"),
        ('{"type": "steal", "target": true}', "not a valid move: steal.target"),
        (json.dumps({"type": "hatch", "cluck": "x" * 41}), "not a valid move: hatch.cluck"),
    ],
    ids=lambda text: text[:40],
)
def test_a_doubtful_reply_is_refused_with_words_for_the_model(reply, problem):
    with pytest.raises(llm.BadReply, match=re.escape(problem)) as caught:
        llm.read_move(PIOU, reply)
    assert "Answer: N" in str(pickle.loads(pickle.dumps(caught.value)))


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Pass.", "pass"),
        ("I am hiding from the farmer", "hide"),
        ("take the double from Seat 2", "take double 2"),
        ("Take seat 1's double", "take double 1"),
        ("shove the double to seat 1 from seat 2", "shove double 2 1"),
        ("shove from my plate onto Seat 2", "shove slim 0 2"),
    ],
)
def test_words_tell_a_source_from_a_target(reply, expected):
    assert llm.read_move(CLUK, reply) == move(expected)


def test_a_cluck_is_kept_as_it_was_written():
    hatch = {"type": "hatch", "cluck": "**Move 2**, {Zoë}!"}
    assert llm.read_move(PIOU, json.dumps(hatch)) == hatch


@pytest.mark.parametrize(("name", "seats"), [("piou-piou", 3), ("cluk-cluk", 4)])
def test_every_listed_move_is_read_from_its_line_its_words_and_its_json(name, seats):
    state, kinds = sim.new_game(name, seats, seed=3), set()
    while state.awaiting and state.turn < 40:
        position = state.position(seat := state.awaiting[0])
        snapshot = position.snapshot
        lines = re.findall(r"^(\d+\. (.*))$", llm.describe(snapshot), re.MULTILINE)
        for legal, (line, words) in zip(snapshot["legal"], lines, strict=True):
            for reply in line, words, json.dumps(legal):
                assert llm.read_move(snapshot, reply) == legal
            kinds.add(legal["type"])
        state = state.play(seat, sim.heuristic(position))
    assert len(kinds) == 6


PIECES = [*'{}":,.\n\0 -1239', '{"move":', '{"type":', "Answer:", "steal", "seat ", "<think>"]


@pytest.mark.slow
@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, '{"move":1}', '"\\u00009"'])).map("".join) | st.text())
def test_any_text_is_a_legal_move_or_is_refused(reply):
    try:
        chosen = llm.read_move(PIOU, reply)
    except llm.BadReply:
        return
    assert chosen in PIOU["legal"]


@pytest.mark.slow
@pytest.mark.parametrize("piece", ['{"move":', "answer: ", "i pick a, ", "{'", "_", "1 ", "hatch "])
def test_a_model_that_repeats_itself_is_read_quickly(piece):
    began = time.process_time()
    with pytest.raises(llm.BadReply):
        llm.read_move(CLUK, piece * 100_000)
    assert time.process_time() - began < 2


def test_a_mistake_of_the_program_is_not_blamed_on_the_model():
    with pytest.raises(TypeError, match="reply's text, not a NoneType"):
        llm.read_move(PIOU, None)
    with pytest.raises(ValueError, match="no legal moves") as caught:
        llm.read_move({**PIOU, "legal": []}, "1")
    assert not isinstance(caught.value, llm.BadReply)

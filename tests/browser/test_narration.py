"""The browser's commentary and Python's narration use the same sentences."""

import re
from random import Random

import pytest

from domain.games.registry import GAMES
from domain.log.events import TableFact
from domain.log.schema import by_type
from domain.table.narration import narrate
from domain.table.views import redact_event
from tests.audit.forging import GOLDEN, golden
from tests.domain.driver import NAMES, GameDriver, play_out

COMMENTARY = """({ GameHistory }, logs) => logs.map((events) => {
    const history = new GameHistory();
    events.forEach((event) => history.add(event));
    return history.lines.map(({ seq, text }) => [seq, text]);
})"""

# The commentary leaves out routine events, whose effect the board shows.
LEFT_OUT = {
    "piou-piou": {"started", "awaited", "drew"},
    "cluk-cluk": {"started", "awaited", "shuffled", "fed", "dealt"},
}


def with_api_names(text):
    for level, name in {"Silly": "random", "Clever": "heuristic", "Cunning": "search"}.items():
        text = text.replace(f"{level} bot", name)
    return text


def counted_from_one(text, log):
    """The app numbers the copies of a house bot, and Python gives each its seat."""
    names = [place["name"] for place in log[0]["data"]["seats"]]
    return re.sub(r"#(\d)", lambda it: f"#{names[: int(it[1]) + 1].count(names[int(it[1])])}", text)


def is_shown(game, event):
    if event["type"] == "struck":
        return event["data"]["event"] not in ("ordinary_day", "storm")
    return event["type"] not in LEFT_OUT[game.name]


@pytest.fixture(scope="module", params=LEFT_OUT)
def game(request):
    return GAMES[request.param]


@pytest.fixture(scope="module")
def logs(game):
    """The golden logs, and games of every size with timeouts, outages and resignations."""
    found = [golden(path.stem)["events"] for path in sorted(GOLDEN.glob(f"{game.name}*.json"))]
    for size in game.seats:
        with_bots = " ".join([*NAMES[: max(size - 2, 1)], "bot", "bot"][:size])
        for seed, (seats, mishaps) in enumerate([(size, 0.4), (with_bots, 0.05)]):
            found.append(
                play_out(GameDriver(game.name, seats, seed=seed), Random(seed), mishaps).events
            )
    reseated = GameDriver(game.name, "ada ?")
    reseated.ask("unseat", 0)
    forfeited = GameDriver(game.name, "ada bob")
    forfeited.ask("resign", 0)
    return [*found, reseated.events, forfeited.events]


def test_the_logs_hold_every_type_of_event_and_move_and_every_ending(game, logs):
    events = [event for log in logs for event in log]
    moves = [event["data"] for event in events if event["type"] == "moved"]
    reasons = {event["data"]["reason"] for event in events if "reason" in event["data"]}

    assert {event["type"] for event in events} == {*by_type(TableFact), *by_type(game.shapes.fact)}
    assert {move["move"]["type"] for move in moves} == set(by_type(game.shapes.move))
    assert {move["by"] for move in moves} == {"player", "bot", "timeout", "absence"}
    assert reasons >= {*game.narration.endings, "forfeit", "resigned", "timeouts"}


@pytest.mark.parametrize("viewer", ["whole log", None, 0])
def test_the_commentary_is_what_python_tells_a_spectator(run_js, game, logs, viewer):
    """Even from a whole log, the commentary names no hidden card: a replay can hide hands."""

    def seen_by(seat, log):
        return log if seat == "whole log" else [redact_event(game, event, seat) for event in log]

    commentaries = run_js("table/history", COMMENTARY, [seen_by(viewer, log) for log in logs])

    for log, commentary in zip(logs, commentaries, strict=True):
        lines = narrate(seen_by(None, log))
        told = [[seq, with_api_names(text)] for seq, text in commentary]
        assert told == [
            [e["seq"], counted_from_one(text, log)] for e, text in lines if is_shown(game, e)
        ]


def test_python_adds_only_the_order_of_a_shuffle_when_it_has_the_whole_log(game, logs):
    for log in logs:
        public = narrate(redact_event(game, event, None) for event in log)
        for (event, text), (_, public_text) in zip(narrate(log), public, strict=True):
            if event["type"] == "shuffled":
                assert text == f"{public_text[:-1]}: {', '.join(event['data']['cards'])}."
            elif is_shown(game, event):
                assert text == public_text

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from domain.log.timestamps import to_millis
from tests.support.api import Caller, frames, ok, play_on, refused, register, seated


@contextmanager
def listening(caller, path, **headers):
    with caller.http.stream("GET", path, headers={**caller.headers(), **headers}) as answer:
        assert answer.headers["Content-Type"].startswith("text/event-stream")
        assert answer.headers["X-Accel-Buffering"] == "no"
        yield filter(None, frames(answer.iter_lines()))


def test_each_viewer_is_streamed_the_events_as_they_may_see_them_up_to_the_last(http):
    game, (ada, bo) = seated(http, max_turns=20)
    with (
        listening(ada, f"{game}/stream") as own,
        listening(Caller(http), f"{game}/stream") as open_,
    ):
        play_on(game, [ada, bo])
        for viewer, stream in ((ada, own), (Caller(http), open_)):
            assert list(stream) == [(event["seq"], event) for event in viewer.events(game)]


def test_a_stream_resumes_after_a_seq_and_answers_204_at_the_end(http):
    game, (ada, _) = seated(http)
    last = ok(ada.send(game, {"type": "resign"}))["seq"]
    with listening(ada, f"{game}/stream?after=1", **{"Last-Event-ID": "8"}) as stream:
        assert [seq for seq, _ in stream] == list(range(9, last + 1))
    assert ada.get(f"{game}/stream", after=last).status_code == 204
    for resumed in (str(last + 1), "x"):
        refused(http.get(f"{game}/stream", headers={"Last-Event-ID": resumed}), 422, "invalid")


def test_a_listener_who_then_takes_a_seat_sees_their_own_cards(http):
    ada = register(http)
    game = ada.create(seats=[{}, {"bot": "random"}], first_seat=0)
    with listening(ada, f"{game}/stream") as stream:
        hand = ada.join(game)["view"]["hand"]
        assert next(e for _, e in stream if e["type"] == "drew")["data"]["cards"] == hand


def test_a_cancelled_game_ends_its_stream(http):
    ada = register(http)
    game = ada.create()
    with listening(ada, f"{game}/stream") as stream:
        ok(ada.delete(game))
        assert [event["type"] for _, event in stream] == ["created", "finished"]


def test_quiet_streams_have_a_heartbeat_within_ten_seconds(http):
    ada = register(http)
    game = ada.create()
    with (
        http.stream("GET", f"{game}/stream?after=1", timeout=10) as of_game,
        http.stream("GET", "/v1/me/stream", headers=ada.headers(), timeout=10) as of_player,
    ):
        for stream in (frames(of_game.iter_lines()), frames(of_player.iter_lines())):
            assert [next(stream), next(stream)] == [None, None]


def test_a_players_stream_has_a_snapshot_whenever_a_game_awaits_them_or_ends(http):
    game, (ada, bo) = seated(http)
    with listening(ada, "/v1/me/stream") as stream:
        assert next(stream)[1]["step"] == 1
        ok(ada.send(game, ada.see(game)["legal"][-1]))
        ok(bo.send(game, bo.see(game)["legal"][-1]))
        assert next(stream)[1]["step"] == 3
        other = bo.create("cluk-cluk")
        ada.join(other), bo.join(other)
        assert next(stream)[1]["legal"] == ada.see(other)["legal"]
        ok(bo.send(other, {"type": "pass"}))
        ok(bo.send(game, {"type": "resign"}))
        assert next(stream)[1]["result"]["reason"] == "forfeit"


def test_a_long_poll_answers_at_the_next_event_or_unchanged_when_its_wait_runs_out(http):
    game, (ada, bo) = seated(http)
    before = bo.see(game)
    idle = bo.see(game, after=before["seq"], wait=0.3)
    assert idle["seq"] == before["seq"]
    assert to_millis(idle["now"]) - to_millis(before["now"]) >= 290
    with ThreadPoolExecutor() as pool:
        polled = pool.submit(bo.see, game, after=before["seq"], wait=60)
        bo.see(game, after=before["seq"], wait=0.1)
        ok(ada.send(game, ada.see(game)["legal"][-1]))
        assert polled.result(4)["awaiting"] == [1]


def test_other_origins_may_call_the_api(http):
    asked = {"Origin": "https://hen.example", "Access-Control-Request-Method": "POST"}
    preflight = http.options("/v1/games", headers=asked)
    assert preflight.status_code == 204
    assert "Idempotency-Key" in preflight.headers["Access-Control-Allow-Headers"]
    for answer in (preflight, http.get("/v1/rules"), http.get("/v1/me")):
        assert answer.headers["Access-Control-Allow-Origin"] == "*"


@pytest.mark.parametrize("game", ["piou-piou", "cluk-cluk"])
def test_workers_play_bots_and_timeouts_with_no_client_traffic(http, game):
    path, (ada,) = seated(http, game, players=1, bots=["heuristic"], move_seconds=1, bot_delay_ms=0)
    with listening(ada, f"{path}/stream") as stream:
        events = [event for _, event in stream]
    assert events[-1]["data"]["reason"] == "forfeit"
    timeouts = 0
    for event in events:
        if event["type"] in ("awaited", "extended"):
            deadline = event["data"]["deadline"]
        elif event["data"].get("by") == "timeout":
            timeouts += 1
            assert event["at"] >= deadline
    assert timeouts == 3


def test_the_streams_of_a_retired_token_end_and_show_no_more_cards(http):
    old = register(http)
    game = old.create(seats=[{}, {"bot": "random"}], first_seat=0)
    with listening(old, "/v1/me/stream") as turns, listening(old, f"{game}/stream") as events:
        assert next(events)[0] == 1
        Caller(http, ok(old.post("/v1/me/token"))["token"]).join(game)
        assert (list(turns), list(events)) == ([], [])

"""Feeds and hosts' tables as they happen, on a real server: waiting, streams and commands."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import httpx
import pytest

from roost.client import Client
from tests.live.test_streams import listening
from tests.support.api import Caller, ok, play_on, refused, register
from tests.support.processes import ROOST, Serve, eventually, roost

pytestmark = pytest.mark.slow


def while_waiting(request, act):
    """Return the answer to a request that waits, which `act` must end at once."""
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(request)
        time.sleep(0.5)
        assert not waiting.done()
        act()
        return waiting.result(3)


def test_a_feed_waits_for_its_own_next_entry(http):
    ada = register(http)
    _, cursor = ada.feed("/v1/me/feed")
    register(http).create()
    page = while_waiting(lambda: ada.see("/v1/me/feed", cursor=cursor, wait=20), ada.create)
    assert [it["game"]["creator"] for it in page["entries"]] == [ada.name]
    quiet = ada.see("/v1/me/feed", cursor=page["next"], wait=0.2)
    assert (quiet["entries"], quiet["more"]) == ([], False)


def test_a_stream_resumes_after_its_last_id(http):
    ada = register(http)
    with listening(Caller(http), "/v1/feed/stream?cursor=now") as stream:
        game = ada.create()
        cursor, entry = next(it for it in stream if it[1]["game"]["creator"] == ada.name)
    assert (entry["type"], entry["cursor"]) == ("created", cursor)
    ok(ada.delete(game))
    with listening(ada, "/v1/feed/stream?cursor=now", **{"Last-Event-ID": cursor}) as stream:
        assert (
            next(it for _, it in stream if it["game"]["creator"] == ada.name)["type"] == "cancelled"
        )


def test_revoking_a_token_ends_its_stream_before_another_entry(http):
    ada = register(http)
    made = ok(ada.post("/v1/me/tokens", {"label": "bot", "scope": "read"}), 201)
    with listening(Caller(http, made["token"]), "/v1/me/feed/stream") as stream:
        ada.create()
        assert next(stream)[1]["type"] == "created"
        ok(ada.delete(f"/v1/me/tokens/{made['id']}"))
        ada.create()
        assert list(stream) == []


def test_a_host_hears_of_each_turn_at_its_tables_on_one_stream(serve, http):
    host, ada, bob = (register(http) for _ in range(3))
    older = host.create()
    with Client(serve.url, host.token) as client:
        tables = client.follow_hosted()
        assert next(tables)["id"] == older[-24:]
        game = host.create(first_seat=0)
        assert next(tables)["id"] == game[-24:]
        for player in (ada, bob):
            seq = player.join(game)["seq"]
            assert next(tables)["seq"] == seq
        for _ in range(4):
            now, began = play_on(game, [ada, bob], moves=1), time.monotonic()
            shown = next(tables)
            assert (shown["seq"], shown["awaiting"]) == (now["seq"], now["awaiting"])
            assert (shown["you"], shown["legal"]) == (None, [])
            assert time.monotonic() - began < 3  # by a message, not at a later look
        ok(ada.send(game, {"type": "resign"}))
        assert next(tables)["result"]


def test_a_hosts_batch_waits_for_a_change_and_for_a_new_table(http):
    host = register(http)
    game = host.create()

    def wait(seen):
        return ok(host.post("/v1/commands", {"hosted": seen, "wait": 20}))["hosted"]

    [joined] = while_waiting(lambda: wait({game[-24:]: 1}), lambda: register(http).join(game))
    [new] = while_waiting(lambda: wait({joined["id"]: joined["seq"]}), host.create)
    assert (joined["seq"], new["seq"]) == (2, 1)


def test_the_command_prints_each_entry_once_and_remembers_its_place(serve, http, tmp_path):
    ada = register(http)

    def types(*flags):
        done = roost("feed", "--url", serve.url, "--token", ada.token, "--mine", *flags)
        assert done.returncode == 0, done.stderr
        return [json.loads(line)["type"] for line in done.stdout.splitlines()]

    game = ada.create()
    assert types() == ["created"]
    ok(ada.delete(game))
    assert (types(), types()) == (["cancelled"], [])
    file = tmp_path / "place"
    assert types("--cursor-file", file) == types("--from", "oldest") == ["created", "cancelled"]
    assert roost("feed", "--url", serve.url, "--token", "ended", "--from", "now").returncode == 0
    file.write_text("nonsense")
    failed = roost("feed", "--url", serve.url, "--cursor-file", file)
    assert (failed.returncode, file.read_text()) == (1, "nonsense")
    assert "--from oldest" in failed.stderr


def test_following_outlasts_a_restart_and_the_server_trims_by_itself(tmp_path):
    with Serve(tmp_path / "data", "--workers", 0, "--web-processes", 1) as server:
        with Client(server.url) as ada:
            ada.register("ada")
            first = ada.feed()["next"]
            out = tmp_path / "out"
            with out.open("w") as file:
                command = [*ROOST, "feed", "--url", server.url, "--follow"]
                follower = subprocess.Popen(command, stdout=file, stderr=subprocess.DEVNULL)
            try:
                made = [ada.create_game("piou-piou", [{}, {}])["id"] for _ in range(17)]
                eventually(lambda: out.read_text().count("\n") == 17, 20)
                server.stop()
                server.start()
                made.append(ada.create_game("piou-piou", [{}, {}])["id"])
                eventually(lambda: out.read_text().count("\n") >= 18, 20)
            finally:
                follower.terminate()
                follower.wait()
            lines = out.read_text().splitlines()
            assert sorted(json.loads(line)["game"]["id"] for line in lines) == made
            assert len(list(islice(ada.follow_feed(first), 18))) == 18

        server.stop()
        server.command += ["--feed-seconds", "1"]
        server.start()
        with httpx.Client(base_url=server.url, trust_env=False) as http:
            eventually(lambda: http.get("/v1/feed", params={"cursor": first}).is_error, 30)
            refused(http.get("/v1/feed/stream", params={"cursor": first}), 409, "stale")


def test_the_token_commands(serve, http):
    ada = register(http)

    def token(*words):
        return roost("token", *words, "--url", serve.url, "--token", ada.token)

    reader = Caller(http, token("create", "chat bot", "--read-only").stdout.strip())
    refused(reader.post("/v1/me/token"), 403, "forbidden")
    first, second = token("list").stdout.splitlines()
    assert (first.split()[-2:], second.split()[1]) == (["(this", "one)"], "read")
    assert "no token has" in token("revoke", "chat").stderr
    token("create", "spare")
    assert "you are using" in token("revoke", "first").stderr
    assert token("revoke", "chat bot").stdout == "Revoked chat bot.\n"
    refused(reader.get("/v1/me"), 401, "unauthorized")

"""Signing never gets in the way: other processes, devices, servers and nodes all keep working."""

import json
import stat
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from roost.client import Client, Mismatch, Refused
from roost.client._home import Home
from roost.evidence.verifier.game import read_saved, verify
from tests.client.in_process import InProcessTransport, player, started_game
from tests.support.world import World


def again(client, transport, **options):
    return Client(client.url, client.token, transport=transport, **options)


def discard(client, game):
    snapshot = client.game(game)
    return client.move(snapshot, snapshot["legal"][-1])


def unsigned_overrides(client, game):
    """Check a finished game, and return for each statement whether it is an unsigned override."""
    evidence = client.evidence(game)
    assert verify(client.replay(game), evidence=evidence)["problems"] == []
    return [entry["statement"]["replaces"] is not None for entry in evidence["statements"]]


@pytest.fixture
def ada(transport, tmp_path):
    return player(transport, "ada", home=tmp_path / "home")


@pytest.fixture
def bob(transport):
    return player(transport, "bob")


def test_a_restarted_program_signs_with_the_same_key(transport, ada, bob, tmp_path, caplog):
    game = started_game(ada, bob)
    restarted = again(ada, transport, home=tmp_path / "home")
    restarted.renew_token()
    assert restarted.join(game)["you"] == 0
    discard(restarted, game)
    restarted.resign(game)
    assert unsigned_overrides(bob, game) == [False] * 4
    assert caplog.text == ""
    assert stat.S_IMODE((tmp_path / "home/player.key").stat().st_mode) == 0o600


def test_another_device_plays_on_and_the_first_can_come_back(transport, ada, bob, tmp_path, caplog):
    game = started_game(ada, bob)
    discard(again(ada, transport, home=tmp_path / "other"), game)
    assert "Copy player.key" in caplog.text
    ada.resign(game)
    assert unsigned_overrides(bob, game) == [False, False, True, False]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_copied_key_makes_another_device_the_same(transport, ada, bob, tmp_path, encoding):
    game = started_game(ada, bob)
    (tmp_path / "other").mkdir()
    text = (tmp_path / "home/player.key").read_text().upper().replace("\n", "\r\n")
    (tmp_path / "other/player.key").write_bytes(text.encode(encoding))
    again(ada, transport, home=tmp_path / "other").resign(game)
    assert unsigned_overrides(bob, game) == [False] * 3


@pytest.mark.parametrize(("has_key", "cautions"), [(False, 1), (True, 0)])
def test_a_change_of_device_is_at_most_a_caution(transport, ada, bob, tmp_path, has_key, cautions):
    game = started_game(ada, bob)
    (tmp_path / "other").mkdir()
    if has_key:
        (tmp_path / "other/player.key").write_bytes((tmp_path / "home/player.key").read_bytes())
    other = again(ada, transport, home=tmp_path / "other")
    other.join(game)
    discard(other, game)
    bob.resign(game)

    def cautions_with(*devices):
        record = b"".join(device.record_file(game).read_bytes() for device in devices)
        saved = read_saved(record, 1 << 20)[game]
        report = verify(bob.replay(game), evidence=bob.evidence(game), saved=saved)
        assert report["valid"]
        return len(report["cautions"])

    assert (cautions_with(ada), cautions_with(other)) == (cautions, cautions)
    assert cautions_with(ada, other) == 0


def test_a_home_that_cannot_be_written_warns_once_and_signs(transport, bob, tmp_path, caplog):
    (tmp_path / "file").touch()
    ada = player(transport, "ada", home=tmp_path / "file/home")
    game = started_game(ada, bob)
    discard(ada, game)
    assert caplog.text.count("cannot keep your key") == 1
    again(ada, transport, home=tmp_path / "file/home").resign(game)
    assert unsigned_overrides(bob, game) == [False] * 4


def test_a_damaged_key_file_is_named_and_left_alone(tmp_path, caplog):
    (tmp_path / "player.key").write_text("oops")
    assert len(Home(tmp_path).secret()) == 32
    assert "player.key should hold 64 hex digits" in caplog.text
    assert (tmp_path / "player.key").read_text() == "oops"


def test_programs_that_start_together_agree_on_one_secret(tmp_path):
    with ThreadPoolExecutor(8) as threads:
        secrets = set(threads.map(lambda _: Home(tmp_path / "new").secret(), range(8)))
    assert secrets == {bytes.fromhex((tmp_path / "new/player.key").read_text())}


def test_entropy_that_is_given_is_logged_as_it_is_unless_asked_to_sign(ada, bob):
    game = ada.create_game("piou-piou", [{}, {}], first_seat=0)["id"]
    plain, signing = ada.join(game, entropy="hens"), bob.join(game, entropy="hens", sign=True)
    assert (plain["events"][-1]["data"]["entropy"], plain["seat_key"]) == ("hens", None)
    assert signing["seat_key"] in signing["events"][-1]["data"]["entropy"]
    discard(ada, game)
    bob.resign(game)
    assert unsigned_overrides(bob, game) == [False] * 2


def test_a_move_may_come_with_any_snapshot_of_its_step(transport, ada, bob):
    game = started_game(ada, bob)
    spectator = Client(ada.url, transport=transport)
    views = (spectator.game, ada.game, lambda game: {"id": game, "step": 3.0})
    for mover, view in zip((ada, bob, ada), views, strict=True):
        mover.move(view(game), mover.game(game)["legal"][-1])
    bob.resign(game)
    assert unsigned_overrides(bob, game) == [False] * 6


def test_a_resignation_is_sent_again_if_the_game_moves_on(transport, ada, bob, monkeypatch):
    game, send = started_game(ada, bob), transport.handle_request

    def let_ada_move_first(request):
        if request.method == "POST":
            monkeypatch.undo()
            discard(ada, game)
        return send(request)

    monkeypatch.setattr(transport, "handle_request", let_ada_move_first)
    assert bob.resign(game)["result"]["winners"] == [0]


def test_a_node_with_a_key_of_its_own_is_accepted(real_world, ada, bob, tmp_path):
    game = started_game(ada, bob)
    node = World(real_world.db, tmp_path / "second.key", real_world.clock)
    discard(again(ada, InProcessTransport(node), home=tmp_path / "home"), game)
    assert len(json.loads(ada.pins_file.read_text())["keys"]) == 2
    node.close()


def test_a_new_server_at_an_old_address_starts_afresh(real_world, ada, bob, tmp_path):
    started_game(ada, bob)
    real_world.db.call("FLUSHALL")
    server = World(real_world.db, tmp_path / "second.key")
    transport = InProcessTransport(server)
    ada = player(transport, "ada", home=tmp_path / "home")
    discard(ada, started_game(ada, player(transport, "bob")))
    server.close()


def test_a_server_that_drops_all_its_pinned_keys_is_refused(real_world, ada, bob, tmp_path):
    game = started_game(ada, bob)
    real_world.db.call("DEL", "roost:public-keys")
    node = World(real_world.db, tmp_path / "second.key", real_world.clock)
    with pytest.raises(Mismatch, match="not a pinned key"):
        discard(again(ada, InProcessTransport(node), home=tmp_path / "home"), game)
    node.close()


def test_a_late_move_leaves_its_note_in_the_record(real_world, ada, bob):
    snapshot = ada.game(started_game(ada, bob, move_seconds=5))
    real_world.pass_time(6)
    real_world.work()
    with pytest.raises(Refused, match="stale") as caught:
        ada.move(snapshot, snapshot["legal"][-1])
    last = ada.record_file(snapshot["id"]).read_text().splitlines()[-1]
    assert json.loads(last) == {"note": caught.value.note}
    assert caught.value.note["step"] == 1


class FirstRelease(InProcessTransport):
    """Hides all that release 1.0 lacks, and fails the test if it is sent a signature."""

    def handle_request(self, request):
        assert b'"signed"' not in request.read()
        if request.url.path.endswith(("/commitment", "/leave")):
            return httpx.Response(404, json={"code": "not_found", "detail": "No such route."})
        response = super().handle_request(request)
        answer = json.loads(response.read())
        for field in ("seat_key", "prev", "salts", "opened"):
            answer.pop(field, None)
        return httpx.Response(response.status_code, json=answer)


def test_a_server_of_the_first_release_is_played_unsigned(real_world, caplog):
    ada, bob = (player(FirstRelease(real_world), name) for name in ("ada", "bob"))
    spare = ada.create_game("piou-piou", [{}, {}])["id"]
    ada.join(spare)
    assert ada.leave(spare)["you"] is None
    game = started_game(ada, bob)
    assert discard(ada, game)["receipt"] == ada.receipts[game]
    assert bob.resign(game)["result"]["winners"] == [0]
    assert "takes no signatures" in caplog.text

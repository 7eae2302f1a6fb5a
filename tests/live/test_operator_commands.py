import json

from roost.server.embedded import url_of
from tests.support.api import ok, play_on, register, seated
from tests.support.processes import eventually, roost


def test_the_operator_lists_and_closes_a_dispute_beside_a_running_serve(serve, http):
    game, (ada, _) = seated(http)
    dispute = ok(ada.post(f"{game}/disputes", {"reason": "stacked\x1b[2J\ndeck"}), 201)["id"]
    seq = ada.see(game)["seq"]

    def disputes(*args):
        return roost("disputes", "--data-dir", serve.data_dir, *args)

    [line] = (line for line in disputes().stdout.splitlines() if dispute in line)
    assert line.endswith("stacked\\x1b[2J\\ndeck")
    assert "The deal was fair" in disputes(dispute, "--reject", "The deal was fair").stdout
    assert "was rejected" in disputes(dispute, "--uphold", "On second thoughts").stderr
    assert dispute not in disputes().stdout
    [closed] = ada.see(f"{game}/disputes")["disputes"]
    assert closed in json.loads(disputes("--all", "--json").stdout)["disputes"]
    assert (closed["status"], ada.see(game)["seq"]) == ("rejected", seq)
    assert "no such dispute" in disputes("nonsense").stderr


def test_exported_replays_are_those_served_and_verify_in_bulk(serve, http, tmp_path):
    game, (ada, bo) = seated(http, max_turns=2)
    private, (cy, _) = seated(http, private=True)
    play_on(game, [ada, bo])
    ok(cy.send(private, {"type": "resign"}))
    terms = {"game": "cluk-cluk", "players": 2, "bots": ["random", "heuristic"], "games": 5}
    ladder = ok(register(http).post("/v1/ladders", {"name": "L", **terms}), 201)["id"]
    eventually(lambda: ada.see(f"/v1/ladders/{ladder}")["status"] == "finished")
    folder, store = tmp_path / "replays", ("--data-dir", serve.data_dir)
    for choice, files in [
        (("--player", ada.name), 1),
        (("--game", private.rpartition("/")[2]), 2),
        (("--ladder", ladder), 7),
    ]:
        assert roost("export", folder, *store, *choice).returncode == 0
        assert len(list(folder.iterdir())) == files
    assert (folder / f"{ada.see(game)['id']}.json").read_text() == ada.get(f"{game}/replay").text
    (keys := tmp_path / "keys.json").write_text(ada.get("/v1/keys").text)
    assert "7 sound" in roost("verify", folder, "--public-key", keys).stdout
    assert "no player is named" in roost("export", folder, *store, "--player", "nobody").stderr


def test_a_folder_with_no_store_is_not_given_one(tmp_path):
    done = roost("rebuild", "--data-dir", tmp_path / "typo")
    assert (done.returncode, "there is no store" in done.stderr) == (1, True)
    assert not (tmp_path / "typo").exists()


def test_export_never_makes_a_signing_key(serve, tmp_path):
    done = roost("export", "replays", "--redis-url", url_of(serve.data_dir), cwd=tmp_path)
    assert (done.returncode, "--key-file" in done.stderr) == (1, True)
    assert list(tmp_path.iterdir()) == []

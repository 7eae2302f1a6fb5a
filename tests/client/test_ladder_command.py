"""`roost register` and `roost ladder`, against a real server."""

import json
from uuid import uuid4

import pytest
from click.testing import CliRunner

from roost.cli import main
from roost.client import Client, Refused
from roost.runner.practice import practice_ladder, speed_up
from tests.support.processes import eventually


@pytest.fixture
def run(serve, tmp_path, monkeypatch):
    monkeypatch.delenv("ROOST_HOME")
    for variable in ("HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setenv("ROOST_URL", serve.url)
    monkeypatch.delenv("ROOST_TOKEN", raising=False)

    def run(*words, status=0):
        result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


def new_name():
    return f"Zoë {uuid4().hex[:8]}"


def create(run, *flags):
    return run("ladder", "create", "Final", "--game", "piou-piou", *flags).stdout.strip()


def shown(run, ladder):
    return json.loads(run("ladder", "show", ladder, "--json").stdout)


def test_a_host_registers_creates_edits_pauses_and_stops(run):
    assert "roost register" in run("ladder", "list", "--mine", status=2).output
    name = new_name()
    assert run("register", name).stdout == run("register", name.upper()).stdout
    flags = ["--round-robin", "--allow", "ada", "--allow", "bob", "--entry-code", "hens"]
    ladder = create(run, *flags, "--private", "--starts-at", "2999-01-01 09:00Z")
    assert "still to come: ada, bob" in run("ladder", "show", ladder).stdout
    assert ladder not in run("ladder", "list").stdout
    run("ladder", "edit", ladder, "--allow", "cy", "--drop", "ADA", "--clear", "starts-at")
    run("ladder", "pause", ladder)
    assert f"{ladder}  paused" in run("ladder", "list", "--mine").stdout
    run("ladder", "resume", ladder)
    terms = shown(run, ladder)
    assert (terms["allowed"], terms["starts_at"], terms["phase"]) == (
        ["bob", "cy"],
        None,
        "waiting",
    )
    run("register", new_name())
    assert "only a ladder's creator" in run("ladder", "stop", ladder, status=1).output
    run("ladder", "stop", ladder, "--as", name)
    assert shown(run, ladder)["status"] == "stopped"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_roster_is_read_however_it_was_saved(run, tmp_path, encoding):
    run("register", new_name())
    (roster := tmp_path / "class.txt").write_bytes("Zoë \r\n\r\nBo Li\r\n".encode(encoding))
    ladder = create(run, "--roster", roster, "--entry-code", "hens")
    assert shown(run, ladder)["allowed"] == ["Zoë", "Bo Li"]


def test_a_host_reads_a_dispute_and_rules_on_it(run, serve):
    run("register", new_name())
    ladder = create(run, "--bot", "random", "--games", 1)
    with Client(serve.url) as ada:
        ada.register(new_name())
        ada.enter_ladder(ladder)
        [game] = eventually(lambda: ada.me()["games"])
        dispute = ada.dispute(game["id"], "Robbed\x1b[2J")["id"]
    listed = run("ladder", "disputes", ladder).stdout
    assert (dispute in listed, "Robbed" in listed, "\x1b" in listed) == (True, True, False)
    assert "the deadline was" in run("ladder", "disputes", ladder, dispute).stdout
    run("ladder", "rule", ladder, dispute, "--reject", "Nothing happened.")
    assert "no open disputes" in run("ladder", "disputes", ladder).stdout
    assert "Nothing happened." in run("ladder", "show", ladder).stdout
    run("ladder", "stop", ladder)


def test_a_bots_own_ladder_is_resumed_until_it_is_over(serve):
    terms = {"game": "piou-piou", "players": 2, "games": 9, "bots": ["random"]}
    with Client(serve.url) as ada:
        ada.register(new_name())
        first = practice_ladder(ada, "ada", terms)["id"]
        assert practice_ladder(ada, "ada", {**terms, "games": 8})["id"] != first
        speed_up(ada, ada.ladder(first))
        assert ada.ladder(first)["concurrency"] == 32
        resumed = practice_ladder(ada, "ada", terms)
        assert (resumed["id"], resumed["concurrency"]) == (first, 8)
        ada.stop_ladder(first)
        assert practice_ladder(ada, "ada", terms)["id"] != first


@pytest.mark.parametrize(
    ("wrong", "hinted"), [({"bots": ["mine.py"]}, True), ({"games": 0}, False)]
)
def test_only_a_wrong_opponent_gets_the_hint_about_the_arena(serve, capsys, wrong, hinted):
    terms = {"game": "piou-piou", "players": 2, "games": 9, "bots": ["random"], **wrong}
    with Client(serve.url) as ada:
        ada.register(new_name())
        with pytest.raises(Refused):
            practice_ladder(ada, "ada", terms)
    assert ("use `roost arena`" in "".join(capsys.readouterr())) == hinted

"""Downloading honest ladders of every kind, all of which must verify."""

import json
from uuid import uuid4

import click
import pytest
from click.testing import CliRunner

from roost.cli.ladder.downloading import download, download_ladder
from roost.client import Client
from service.moderation.admin import Note
from tests.client.in_process import player
from tests.ladders.hosting import wait
from tests.lying.ladders import verify
from tests.support.processes import roost


def report_on(client, ladder_id, folder):
    download_ladder(client, ladder_id, folder)
    status, text = verify("--ladder", folder, "--json")
    assert status == 0, text
    return json.loads(text)


def resign_all(world, *players):
    """Join every open game, and let the first player who sits in each resign it."""
    world.work()
    for each in players:
        each.me()
    for each in players:
        for game in each.me()["games"]:
            if game["status"] == "running" and game["you"] not in game["left"]:
                each.resign(game["id"])
    world.work()


def test_a_private_round_robin_with_forfeits_a_version_and_a_ruling(
    real_world, transport, tmp_path
):
    world, folder = real_world, tmp_path / "ladder"
    host, ada, bob, _ = (player(transport, name) for name in ("host", "ada", "bob", "cy"))
    terms = {"schedule": "round_robin", "allowed": ["ada", "bob", "cy"], "private": True}
    starts = {"starts_at": world.clock.now(), "grace_seconds": 1}
    ladder = host.create_ladder("Final", "cluk-cluk", 3, games=1, **terms, **starts)["id"]
    ada.enter_ladder(ladder, version="v2")
    bob.enter_ladder(ladder, joins=False)
    wait(world, 1)
    wait(world, 2)
    stranger = Client(transport=transport)
    assert "is not counted yet" in report_on(stranger, ladder, folder)["cautions"][0]["detail"]
    game = ada.me()["games"][0]["id"]
    host.rule_on_dispute(ladder, ada.dispute(game, "No.")["id"], "upheld", "Yes.")
    ada.resign(game)
    bob.leave_ladder(ladder)
    resign_all(world, ada, bob)
    wait(world, 2)
    wait(world, 2)
    report = report_on(stranger, ladder, folder)
    ada.check_ladder(ladder)
    records = stranger.ladder_events(ladder)
    assert {"forfeited", "voided", "rated"} <= {record["type"] for record in records}
    assert any(record["type"] == "paired" and "fixture" in record for record in records)
    assert report["standings"] == stranger.ladder(ladder)["standings"]
    assert report["checkpoints"] == 1
    assert (folder / "games" / f"{game}.evidence.json").exists()
    with pytest.raises(click.BadParameter, match="not this ladder's"):
        download_ladder(host, host.create_ladder("Other", "piou-piou", 2)["id"], folder)


def test_a_bot_that_starts_again_plays_on_in_its_earlier_games(real_world, transport, caplog):
    ada = player(transport, "ada")
    ladder = ada.create_ladder("Henhouse", "piou-piou", 2, bots=["random"], games=1)["id"]
    ada.enter_ladder(ladder, joins=False)
    real_world.work()
    again = Client(ada.url, ada.token, transport=transport)
    again.enter_ladder(ladder)
    resign_all(real_world, again)
    again.check_ladder(ladder)
    assert "was dealt before you entered" in caplog.text


def test_the_alias_of_a_banned_entrant_is_no_false_alarm(real_world, transport, tmp_path):
    ada = player(transport, "ada")
    ladder = ada.create_ladder("ada's own", "piou-piou", 2, bots=["random"], games=1)["id"]
    ada.enter_ladder(ladder, version="rude")
    resign_all(real_world, ada)
    real_world.service.admin.ban("ada", Note("root", "a test"))
    report = report_on(Client(transport=transport), ladder, tmp_path / "ladder")
    assert "[banned 1]@1" in (tmp_path / "ladder" / "ladder.json").read_text()
    assert [row["name"] for row in report["standings"]] == ["random", "ada@rude"]


@pytest.mark.slow
def test_a_bot_keeps_checkpoints_and_stops_at_a_log_that_does_not_extend_them(
    serve, tmp_path, monkeypatch
):
    monkeypatch.setenv("ROOST_HOME", str(tmp_path))
    with Client(serve.url) as host:
        host.register(f"host-{uuid4().hex[:8]}")
        ladder = host.create_ladder("Henhouse", "piou-piou", 2, bots=["heuristic"], games=1)["id"]
        kept, server = host.ladder_file(ladder), ("--url", serve.url)
    bot = ("bot", "examples.starter:play", "--ladder", ladder, "--name", uuid4().hex, *server)
    assert (done := roost(*bot)).returncode == 0, done.stderr
    folder = tmp_path / "download"
    assert CliRunner().invoke(download, [ladder, str(folder), *server]).exit_code == 0
    status, text = verify("--ladder", folder, "--checkpoint", kept, "--receipt", tmp_path / "games")
    assert (status, "Caution" in text, "saved checkpoints" in text) == (0, False, True), text

    name, size, rest = (folder / "checkpoint.txt").read_text(encoding="utf-8").split("\n", 2)
    kept.write_text(json.dumps({"checkpoint": f"{name}\n{int(size) + 1}\n{rest}"}))
    done = roost(*bot)
    assert (done.returncode, "does not extend" in done.stderr) == (1, True), done.stderr

"""`roost starter llm`, as its user runs it, against a stand-in for a model."""

import json
import os
import shlex
from uuid import uuid4

import pytest
from click.testing import CliRunner

from roost.cli.starter import command
from tests.llm.stand_in import completion, stand_in
from tests.support.processes import free_port, roost

pytestmark = pytest.mark.slow

KEY = "sk-a-secret-of-the-user"
ARENA = "arena", "piou-piou", "my_bot:play", "heuristic", "--games", 2, "--jobs", 1, "--json"


@pytest.fixture(autouse=True)
def hint(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return CliRunner().invoke(command, ["llm"]).stdout


def run(url, *words, key=KEY):
    settings = {"ROOST_LLM_URL": url, "ROOST_LLM_MODEL": "tiny", "ROOST_LLM_KEY": key}
    done = roost(*words, env={**os.environ, **settings, "no_proxy": "127.0.0.1"})
    assert KEY[:9] not in done.stdout + done.stderr
    return done


def faults(done):
    return json.loads(done.stdout)["bots"][0]["faults"]


def test_the_suggested_trial_sends_the_position_the_model_and_the_key(hint):
    with stand_in(lambda _: completion("That looks best.\n\n**Answer:** 1")) as (url, requests):
        done = run(url, *shlex.split(hint.partition("try it: roost")[2]), "--json")
    assert faults(done) == 0
    sent = {(it["path"], it["model"], it["authorization"], len(it["messages"])) for it in requests}
    assert sent == {("/v1/chat/completions", "tiny", f"Bearer {KEY}", 1)}
    assert "What has happened" in requests[0]["messages"][0]["content"]


def test_on_a_ladder_a_bad_reply_is_sent_back_once_with_what_was_wrong(serve):
    def answer(request):
        return completion("1 or 2" if len(request["messages"]) == 1 else "2")

    ladder = "--game", "cluk-cluk", "--games", 2, "--against", "random", "--name", uuid4().hex
    with stand_in(answer) as (url, requests):
        done = run(url, "bot", "my_bot:play", "--url", serve.url, *ladder)
    assert "finished, 2 games rated" in done.stdout, done.stderr
    assert "0 faults" in done.stderr
    assert {it["authorization"] for it in requests} == {f"Bearer {KEY}"}
    assert [len(it["messages"]) for it in requests] == [1, 3] * (len(requests) // 2)
    _, reply, correction = requests[1]["messages"]
    assert reply == {"role": "assistant", "content": "1 or 2"}
    assert "more than one move: 1 and 2" in correction["content"]


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        (completion(None), "chooses no move"),
        ((401, {"error": f"{KEY[:9]}... is wrong"}), "answered 401 (check ROOST_LLM_KEY)"),
        ((400, {"error": f"{KEY} is used up"}), 'answered 400 {"error": "[key] is used up"}'),
    ],
)
def test_two_failures_are_one_fault_which_does_not_show_the_key(answer, shown):
    with stand_in(lambda _: answer) as (url, requests):
        done = run(url, *ARENA)
    assert len(requests) == 2 * faults(done) > 0
    assert shown in done.stderr


def test_with_no_key_none_is_sent_and_a_busy_address_is_tried_again():
    with stand_in(lambda _: (503, {}) if len(requests) % 2 else completion("1")) as (url, requests):
        assert faults(run(url, *ARENA, key="")) == 0
    assert {it["authorization"] for it in requests} == {None}


def test_a_missing_address_or_a_damaged_key_stops_it_before_any_game():
    done = run("", *ARENA)
    assert (done.returncode, "set ROOST_LLM_URL" in done.stderr) == (2, True)
    done = run(f"http://127.0.0.1:{free_port()}", *ARENA, key=f"{KEY}\nmore")
    assert (done.returncode, "copy it again" in done.stderr) == (2, True)

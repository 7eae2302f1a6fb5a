"""One folder and one registration make a game playable over HTTP, in the arena, and auditable."""

import json

import pytest

from tests.audit.forging import first, rechained, signed
from tests.extending.installs import Install
from tests.support.api import ok, play_on, refused, register, seated
from tests.support.unions import ambiguities


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    return Install(tmp_path_factory.mktemp("install")).add_game("matches")


@pytest.fixture(scope="module")
def http(install, tmp_path_factory):
    with install.serve(tmp_path_factory.mktemp("serve") / "data") as client:
        yield client


def test_the_api_describes_it(http):
    rules = ok(http.get("/v1/rules/matches"))
    assert (rules["commands"], rules["bots"]) == (["take", "resign"], ["random"])
    document = ok(http.get("/openapi.json"))
    components = document["components"]["schemas"]
    assert ambiguities(document) == set()  # though Cluk Cluk has a `take` too
    assert components["MatchesTakeCommand"]["properties"]["count"]["maximum"] == 2
    assert components["MatchesSnapshot"]["examples"][0]["game"] == "matches"


def test_it_is_played_over_http_against_a_house_bot_and_its_replay_verifies(
    http, install, tmp_path
):
    game, (ada,) = seated(http, "matches", 1, ["random"], bot_delay_ms=0)
    assert ada.see(game)["default_move"] == {"type": "take", "count": 1}
    assert refused(ada.send(game, {"type": "take", "count": 3}), 422, "invalid")["field"] == "count"
    assert "Matches has no evaluator" in refused(ada.get(f"{game}/hint"), 422, "invalid")["detail"]

    result = play_on(game, [ada])["result"]

    replay = ada.see(f"{game}/replay")
    assert result["winners"] == [replay["events"][-2]["data"]["seat"]]
    assert ok(ada.post("/v1/replays/verify", replay))["valid"]
    (file := tmp_path / "replay.json").write_text(json.dumps(replay))
    story = install.run("replay", file)
    assert (story.returncode, story.stderr) == (0, "")
    assert f"{ada.name} plays take (count: " in story.stdout


def test_a_house_bot_that_it_lacks_is_refused(http):
    asked = {"game": "matches", "seats": [{}, {"bot": "search"}]}
    problem = refused(register(http).post("/v1/games", asked), 422, "invalid")
    assert "Matches has no search bot; choose random" in problem["detail"]


def test_it_is_played_in_the_arena_and_a_forged_result_is_found(install, tmp_path):
    flags = "--games", 2, "--seed", 1, "--jobs", 1, "--replays", tmp_path
    match = install.run("arena", "matches", "random", "random", *flags)
    assert match.returncode == 0, match.stderr
    honest, other = sorted(tmp_path.glob("*.json"))
    replay = json.loads(other.read_text())
    ending = first(replay["events"], "finished")
    ending["data"]["ranks"].reverse()
    other.write_text(json.dumps(signed(replay, events=rechained(replay["events"]))))

    assert install.run("verify", honest).returncode == 0
    verdict = install.run("verify", other)
    assert verdict.returncode == 1
    assert f"seq {ending['seq']}: the result is wrong" in verdict.stdout

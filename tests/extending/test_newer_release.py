"""One data folder under an older release, a newer one, and the older one again.

The newer release has a second version of Matches, a new Piou Piou option and a new table option.
"""

import json

import pytest

from tests.audit.forging import GOLDEN
from tests.extending.installs import Install
from tests.support.api import ok, play_on, refused, seated
from tests.support.unions import ambiguities

pytestmark = pytest.mark.slow

TAKE_THREE = {"type": "take", "count": 3}


@pytest.fixture(scope="module")
def older(tmp_path_factory):
    return Install(tmp_path_factory.mktemp("older")).add_game("matches")


@pytest.fixture(scope="module")
def newer(tmp_path_factory):
    """Each option's default differs from the value that older logs play by, so a mix-up shows."""
    install = Install(tmp_path_factory.mktemp("newer")).add_game("matches").add_game("matches_v2")

    state, game = "domain/games/piou_piou/state.py", "domain/games/piou_piou/__init__.py"
    install.edit(state, "    ages: ", "    first_eggs: Annotated[int, Between(0, 2)]\n    ages: ")
    install.edit(state, "return {", 'return {"first_eggs": asked.get("first_eggs", 1), ')
    install.edit(state, "eggs=(0,)", 'eggs=(options["first_eggs"],)')
    install.edit(game, "    setup=", '    added_options={"first_eggs": 0},\n    setup=')

    events, creation = "domain/log/events.py", "domain/table/creation.py"
    install.edit(events, "    private: bool\n", "    private: bool\n    chat: bool\n")
    install.edit(events, "dict[str, Any] = {}", 'dict[str, Any] = {"chat": False}')
    install.edit(creation, '"private": False', '"private": False, "chat": True')
    return install


def finish(game, players):
    """Play to the end, and return the replay once the server has signed and verified it."""
    play_on(game, players)
    replay = players[0].see(f"{game}/replay")
    report = ok(players[0].post("/v1/replays/verify", replay))
    assert (report["problems"], report["signer"]) == ([], "trusted")
    return replay


def last_taker_won(replay):
    *_, moved, finished = replay["events"]
    return finished["data"]["winners"] == [moved["data"]["seat"]]


def through(http, players):
    return [player.through(http) for player in players]


def test_released_replays_verify_after_options_are_added(newer):
    verdict = newer.run("verify", *sorted(GOLDEN.glob("*.json")))
    assert verdict.returncode == 0, verdict.stdout + verdict.stderr


def test_each_log_keeps_its_own_rules_and_an_older_release_refuses_newer_logs(
    older, newer, tmp_path
):
    data = tmp_path / "data"
    with older.serve(data) as http:
        old_matches, matches_players = seated(http, "matches", move_seconds=None)
        old_piou, piou_players = seated(http, "piou-piou", move_seconds=None, max_turns=6)

    with newer.serve(data) as http:
        players = through(http, piou_players)
        shown = players[0].see(old_piou)
        assert (shown["options"]["first_eggs"], shown["options"]["chat"]) == (0, False)
        assert shown["view"]["eggs"] == [0, 0]
        old_replays = [finish(old_piou, players)]

        new_piou, players = seated(http, "piou-piou", max_turns=6)
        shown = players[0].see(new_piou)
        assert (shown["view"]["eggs"], shown["options"]["chat"]) == ([1, 1], True)
        new_replays = [finish(new_piou, players)]

        ada, _ = players = through(http, matches_players)
        assert ada.see(old_matches)["rules"] == 1
        refused(ada.send(old_matches, TAKE_THREE), 422, "invalid")
        old_replays.append(finish(old_matches, players))
        assert last_taker_won(old_replays[-1])

        rematch = ok(ada.post(f"{old_matches}/rematch"), 201)
        assert (rematch["rules"], rematch["options"]["smallest_pile"]) == (2, 10)
        new_matches = f"/v1/games/{rematch['id']}"
        for player in players:
            player.join(new_matches)
        first_mover = next(player for player in players if player.see(new_matches)["legal"])
        ok(first_mover.send(new_matches, TAKE_THREE))
        new_replays.append(finish(new_matches, players))
        assert not last_taker_won(new_replays[-1])

        document = ok(http.get("/openapi.json"))
        components = document["components"]["schemas"]
        # `rules` tells the snapshots apart, but the two versions of `take` are the same JSON.
        assert {newer for _, newer in ambiguities(document)} == {
            "MatchesV2Take",
            "MatchesV2TakeCommand",
        }
        assert {"MatchesSnapshot", "MatchesV2Snapshot", "MatchesV2PiledEvent"} <= {*components}

    with older.serve(data) as http:
        ada = ada.through(http)
        assert ada.see(f"{old_matches}/replay") == old_replays[-1]
        for path in (new_piou, new_matches, f"{new_matches}/replay"):
            assert "too new" in refused(ada.get(path), 503, "unavailable")["detail"]
        for replay in new_replays:
            answer = ada.post("/v1/replays/verify", replay)
            assert "too new" in refused(answer, 422, "invalid")["detail"]

    files = [tmp_path / f"{number}.json" for number in range(4)]
    for file, replay in zip(files, old_replays + new_replays, strict=True):
        file.write_text(json.dumps(replay))
    assert newer.run("verify", *files).returncode == 0
    for command in ("verify", "replay"):
        verdict = older.run(command, files[-1])
        said = verdict.stdout + verdict.stderr
        assert verdict.returncode == 2
        assert "too new for this Roost, which lacks version 2 of the rules of Matches" in said
        assert "not a replay" not in said

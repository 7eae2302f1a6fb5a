import hashlib

import pytest

from tests.support.api import ok, play_on, refused


def test_rules_list_the_games_their_options_and_the_house_bots(world):
    catalogue = world.spectator.see("/v1/rules")
    assert catalogue["bots"] == ["random", "heuristic", "search"]
    assert catalogue["all_bots"] == [*catalogue["bots"], "expert", "gentle"]
    piou, cluk = catalogue["games"]
    assert (piou["bots"], piou["all_bots"]) == (catalogue["bots"], catalogue["all_bots"])
    assert (piou["min_seats"], piou["max_seats"], piou["options"]["max_turns"]) == (2, 5, 1000)
    assert world.spectator.see("/v1/rules/cluk-cluk") == cluk
    refused(world.spectator.get("/v1/rules/chess"), 404, "not_found")


def test_creating_seats_nobody_and_commits_to_the_seed_that_the_end_reveals(world):
    ada, bo = world.player(), world.player()
    seats = [{}, {"player": bo.name.upper()}, {"bot": "random"}]
    made = ok(ada.post("/v1/games", {"game": "cluk-cluk", "seats": seats}), 201)
    assert [(s["kind"], s["name"]) for s in made["seats"]] == [
        ("open", None),
        ("reserved", bo.name),
        ("bot", "random"),
    ]
    assert (made["status"], made["you"], made["view"], made["seq"]) == ("waiting", None, None, 1)
    game = f"/v1/games/{made['id']}"
    assert ok(ada.delete(game))["result"] == {
        "winners": [],
        "ranks": [1, 1, 1],
        "reason": "cancelled",
    }
    seed = ada.see(f"{game}/replay")["events"][-1]["data"]["seed"]
    assert hashlib.sha256(bytes.fromhex(seed)).hexdigest() == made["commitment"]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"game": "chess"}, "game"),
        ({"seats": [{}]}, "seats"),
        ({"seats": [{}] * 6}, "seats"),
        ({"seats": [{}, {"bot": "oracle"}]}, "seats.1.bot"),
        ({"seats": [{}, {"player": "nobody"}]}, "seats.1.player"),
        ({"seats": [{}, {"player": "ada", "bot": "random"}]}, "seats.1"),
        ({"seats": [{"player": "ada"}, {"player": "ADA"}]}, "seats"),
        ({"seats": [{}, None]}, "seats.1"),
        ({"seed": 1}, "seed"),
        ({"options": {"scramble": "race"}}, "options.scramble"),
        ({"options": {"move_seconds": 0}}, "options.move_seconds"),
        ({"options": {"move_seconds": 604_801}}, "options.move_seconds"),
        ({"options": {"move_seconds": "60"}}, "options.move_seconds"),
        ({"options": {"move_seconds": True}}, "options.move_seconds"),
        ({"options": {"private": 1}}, "options.private"),
        ({"options": {"first_seat": 2}}, "options.first_seat"),
        ({"options": {"ages": [7]}}, "options.ages"),
        ({"options": {"ages": [7, 8], "first_seat": 0}}, "options.ages"),
        ({"options": {"max_turns": 10_001}}, "options.max_turns"),
    ],
)
def test_a_table_that_cannot_be_created_is_refused_by_its_field(real_world, change, field):
    ada = real_world.player("ada")
    answer = ada.post("/v1/games", {"game": "piou-piou", "seats": [{}, {}], **change})
    assert refused(answer, 422, "invalid")["field"] == field
    assert ada.see("/v1/games")["games"] == []


def test_only_the_youngest_seat_is_stored_never_an_age(world):
    game, (ada, _) = world.seated(first_seat=None, ages=[141, 137])
    assert ada.see(game)["awaiting"] == [1]
    assert "ages" not in ada.events(game)[0]["data"]["options"]


def test_the_last_seat_starts_the_game_and_joining_again_changes_nothing(world):
    ada, bo, cy = world.player(), world.player(), world.player()
    game = ada.create()
    assert ada.join(game, seat=1, entropy="hen")["status"] == "waiting"
    assert ada.join(game, seat=0, entropy="fox")["seq"] == 2
    refused(bo.post(f"{game}/join", {"seat": 1}), 409, "seat_taken")
    refused(bo.post(f"{game}/join", {"seat": 2}), 422, "invalid")
    joined = bo.join(game)
    assert (joined["status"], joined["you"], joined["step"]) == ("running", 0, 1)
    assert joined["receipt"]["seq"] == joined["seq"]
    refused(cy.post(f"{game}/join"), 409, "seat_taken")


def test_a_seat_can_be_given_back_and_a_game_cancelled_only_while_waiting(world):
    ada, bo = world.player(), world.player()
    game = ada.create(seats=[{}, {"player": bo.name}])
    bo.join(game)
    refused(ada.delete(f"{game}/join"), 403, "not_seated")
    refused(bo.delete(game), 403, "forbidden")
    assert ok(bo.delete(f"{game}/join"))["seats"][1]["kind"] == "reserved"
    refused(ada.post(f"{game}/join", {"seat": 1}), 409, "seat_taken")
    ada.join(game), bo.join(game)
    assert "resign" in refused(ada.delete(game), 409, "illegal_move")["detail"]
    refused(bo.delete(f"{game}/join"), 409, "illegal_move")


def test_a_rematch_is_one_game_with_the_same_seats_and_options(world):
    game, (ada, bo) = world.seated(bots=["random"], max_turns=2, move_seconds=5)
    refused(ada.post(f"{game}/rematch"), 409, "not_finished")
    play_on(game, [ada, bo])
    refused(world.player().post(f"{game}/rematch"), 403, "not_seated")
    first = ok(bo.post(f"{game}/rematch"), 201)
    assert ok(ada.through(world.node().http).post(f"{game}/rematch"), 201)["id"] == first["id"]
    assert [seat["kind"] for seat in first["seats"]] == ["reserved", "reserved", "bot"]
    assert first["options"] == ada.see(game)["options"]
    assert first["commitment"] != ada.see(game)["commitment"]
    assert f"/v1/games/{first['rematch_of']}" == game


def test_lists_are_newest_first_and_filter_by_game_status_and_player(world):
    ada = world.player()
    waiting = ada.create("cluk-cluk")
    running, (bo, _) = world.seated()
    finished, (_, di) = world.seated("cluk-cluk")
    ok(di.send(finished, {"type": "resign"}))
    ada.join(waiting)

    def listed(**query):
        return [f"/v1/games/{g['id']}" for g in ada.see("/v1/games", **query)["games"]]

    assert listed() == [finished, running, waiting]
    assert listed(game="cluk-cluk") == [finished, waiting]
    assert [listed(status=s) for s in ("waiting", "running")] == [[waiting], [running]]
    assert listed(player=bo.name.upper()) == [running]
    assert listed(player=di.name, status="finished", game="cluk-cluk") == [finished]
    assert listed(player=ada.name) == [waiting]
    ok(ada.delete(f"{waiting}/join"))
    assert listed(player=ada.name) == listed(player="nobody") == listed(ladder="none") == []


def test_pages_skip_and_repeat_nothing_while_games_are_added(world):
    ada = world.player()
    made = [ada.create().rpartition("/")[2] for _ in range(21)]
    found, query = [], {}
    while True:
        page = ada.see("/v1/games", limit=7, **query)
        found += [game["id"] for game in page["games"]]
        ada.create()
        if page["next"] is None:
            break
        query = {"cursor": page["next"]}
    assert found == made[::-1]


@pytest.mark.parametrize(
    "query", ["limit=0", "limit=x", "cursor=zz", "cursor=", "status=over", "game=go", "sort=1"]
)
def test_a_malformed_query_is_refused_by_its_field(real_world, query):
    problem = refused(real_world.http.get(f"/v1/games?{query}"), 422, "invalid")
    assert problem["field"] == query.partition("=")[0]


def test_a_private_game_is_unlisted_and_like_no_game_at_all_without_its_invite(world):
    ada, bo, cy, stranger = (world.player() for _ in range(4))
    body = {"game": "piou-piou", "seats": [{}, {"player": bo.name}], "options": {"private": True}}
    made = ok(ada.post("/v1/games", body), 201)
    game, nowhere, invite = f"/v1/games/{made['id']}", f"/v1/games/{'0' * 24}", made["invite"]
    assert ada.see("/v1/games")["games"] == ada.see("/v1/games", player=bo.name)["games"] == []

    def answers(path):
        for tail in ("", "?at=99", "?after=0&wait=1", "/events", "/stream", "/replay", "/disputes"):
            yield stranger.get(path + tail, invite="wrong")
        for tail, sent in [("join", {}), ("rematch", {}), ("commands", {"type": "nonsense"})]:
            yield stranger.post(f"{path}/{tail}", sent)
        yield stranger.post(f"{path}/disputes", {"reason": "?"})
        yield from (stranger.delete(path), stranger.delete(f"{path}/join"))

    for hidden, absent in zip(answers(game), answers(nowhere), strict=True):
        assert refused(hidden, 404, "not_found") == absent.json()
    assert bo.see(game)["invite"] == bo.join(game)["invite"] == invite
    assert "invite" not in ok(stranger.get(game, invite=invite))
    ok(cy.post(f"{game}/join", invite=invite))
    assert ok(world.spectator.get(game, invite=invite))["status"] == "running"
    ok(cy.send(game, {"type": "resign"}))
    assert invite not in cy.get(f"{game}/replay").text + cy.get(f"{game}/events").text
    assert ada.see(game)["invite"] == invite


def test_a_rematch_that_was_cancelled_or_played_is_followed_by_a_new_one(world):
    game, (ada, bo) = world.seated(private=True)
    ok(bo.send(game, {"type": "resign"}))

    def rematch(player, **key):
        return f"/v1/games/{ok(player.post(f'{game}/rematch', **key), 201)['id']}"

    cancelled = rematch(bo, key="first")
    ok(bo.delete(cancelled))
    played = rematch(ada)
    assert rematch(bo) == played != cancelled
    ada.join(played)
    bo.join(played)
    assert rematch(bo) == played
    ok(ada.send(played, {"type": "resign"}))

    newest = bo.see(rematch(bo))
    assert (newest["status"], f"/v1/games/{newest['rematch_of']}") == ("waiting", played)
    assert rematch(ada).endswith(newest["id"])
    assert rematch(bo, key="first") == cancelled


def test_a_cancelled_rematch_can_have_a_rematch(world):
    game, (ada, bo) = world.seated()
    ok(bo.send(game, {"type": "resign"}))
    second = f"/v1/games/{ok(bo.post(f'{game}/rematch'), 201)['id']}"
    ok(bo.delete(second))
    assert ok(ada.post(f"{second}/rematch"), 201)["status"] == "waiting"

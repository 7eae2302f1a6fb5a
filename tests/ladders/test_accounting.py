"""What a ladder keeps of each entrant: its versions, how it played, and the rulings on it."""

from tests.ladders.hosting import games_of, host, records, resign, rows, wait
from tests.support.api import ok, refused


def test_each_version_has_its_own_row_and_a_game_counts_for_the_one_it_began_with(world):
    ada, bob = world.player("ada"), world.player("bob")
    ladder = host(world, ada, bob, concurrency=1)
    entries = f"{ladder}/entries"
    world.work()
    ok(ada.post(entries, {"version": "typo"}))
    assert ok(ada.post(entries, {"version": "v2"}))["row"] == "ada@v2"
    for loser in (ada, bob):
        resign(loser, games_of(loser)[0])
        world.work()
    fields = "player", "version", "status", "games", "wins", "games_playing"
    assert {name: tuple(map(row.get, fields)) for name, row in rows(world, ladder).items()} == {
        "ada": ("ada", None, "left", 1, 0, 0),
        "ada@v2": ("ada", "v2", "entered", 1, 1, 1),
        "bob": ("bob", None, "entered", 2, 1, 1),
    }
    assert world.service.rebuild.run().problems == []


def test_a_version_cannot_pass_for_another_players_row(real_world):
    ada, twin = real_world.player("ada"), real_world.player("ada@v2")
    entries = host(real_world, twin) + "/entries"
    for version in ("V2", "\x1b[2J", " "):
        assert (
            refused(ada.post(entries, {"version": version}), 422, "invalid")["field"] == "version"
        )


def test_timeouts_thinking_time_and_reported_faults_are_totalled(world):
    ladder = host(world, *(players := [world.player(), world.player()]), games=1, move_seconds=10)
    world.work()
    [game] = games_of(players[0])
    first, second = sorted(players, key=lambda player: player.see(game)["you"])
    wait(world, 2)
    world.go_down(5)
    wait(world, 9)
    shown = second.see(game)
    for _ in range(2):
        ok(second.post(f"{game}/faults", {"step": shown["step"]}))
    refused(second.post(f"{game}/faults", {"step": 99}), 422, "invalid")
    refused(world.player().post(f"{game}/faults", {"step": 1}), 403, "not_seated")
    wait(world, 3)
    ok(second.send(game, shown["default_move"]))
    resign(first, game)
    world.work()
    refused(second.post(f"{game}/faults", {"step": 1}), 409, "not_running")
    fields, table = ("timeouts", "thinking_seconds", "faults", "forfeits"), rows(world, ladder)
    assert tuple(map(table[first.name].get, fields)) == (1, 11, 0, 1)
    assert tuple(map(table[second.name].get, fields)) == (0, 3, 1, 0)


def disputed_game(world, by, loser, other):
    ladder = host(world, loser, other, by=by, games=2, concurrency=1)
    world.work()
    [game] = games_of(loser)
    resign(loser, game)
    world.work()
    return ladder, ok(loser.post(f"{game}/disputes", {"reason": "I was robbed."}), 201)["id"]


def test_the_host_rules_on_their_own_ladder_and_anyone_reads_the_ruling(world):
    teacher, ada, bob = world.player(), world.player(), world.player()
    _, elsewhere = disputed_game(world, ada, world.player(), world.player())
    ladder, dispute = disputed_game(world, teacher, ada, bob)
    assert rows(world, ladder)[bob.name]["wins"] == 1
    refused(ada.get(f"{ladder}/disputes"), 403, "forbidden")
    assert [each["id"] for each in teacher.see(f"{ladder}/disputes")["disputes"]] == [dispute]
    asked, path = {"dispute": dispute, "status": "upheld", "ruling": "So you were."}, "/rulings"
    refused(ada.post(ladder + path, asked), 403, "forbidden")
    refused(teacher.post(ladder + path, {**asked, "dispute": elsewhere}), 404, "not_found")
    ruling = ok(teacher.post(ladder + path, asked))
    assert ok(teacher.post(ladder + path, asked)) == ruling
    refused(teacher.post(ladder + path, {**asked, "status": "rejected"}), 403, "forbidden")
    world.work()
    assert world.spectator.see(ladder + path)["rulings"] == [ruling]
    assert (ruling["by"], ruling["name"], ruling["ruling"]) == ("host", ada.name, "So you were.")
    assert len(records(world, ladder, "ruled")) == len(records(world, ladder, "voided")) == 1
    assert rows(world, ladder)[bob.name]["wins"] == 0


def test_the_operator_rules_where_the_host_played_and_that_is_public_too(real_world):
    world, ada = real_world, real_world.player()
    ladder, dispute = disputed_game(world, ada, ada, world.player())
    asked = {"dispute": dispute, "status": "upheld", "ruling": "I agree with myself."}
    assert "had a seat" in refused(ada.post(f"{ladder}/rulings", asked), 403, "forbidden")["detail"]
    world.service.disputes.close(dispute, "rejected", "You resigned.")
    world.work()
    [ruling] = world.spectator.see(f"{ladder}/rulings")["rulings"]
    assert (ruling["by"], ruling["status"]) == ("operator", "rejected")
    assert (ada.see(ladder)["games_played"], world.scheduled("ladders")) == (1, [])

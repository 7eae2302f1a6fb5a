"""The feed: what is in it, for whom, and when a cursor stops working."""

import pytest

from service.moderation.admin import Note
from service.presenting import feed as presenting
from service.storage.redis import keys
from tests.archive.moving import restore, snapshot_of
from tests.support.api import ok, play_on, refused
from tests.support.history import resigned

MINE = "/v1/me/feed"
NOTE = Note("operator")
WEEK = 7 * 86_400


def story(entries, game=None):
    return [it["type"] for it in entries if game is None or game.endswith(it["game"]["id"])]


def many_tables(player, count):
    return [player.create()[-24:] for _ in range(count)]


def trim(world):
    while world.service.feed_trimmer.trim():
        pass


def test_an_empty_feed_has_a_cursor_that_gets_the_first_entry(world):
    page = world.spectator.see("/v1/feed")
    assert (page["entries"], page["more"]) == ([], False)
    world.player().create()
    assert story(world.spectator.feed(cursor=page["next"])[0]) == ["created"]


def test_each_entry_has_the_game_as_it_was_then(world):
    game, players = world.seated(max_turns=3)
    play_on(game, players)
    entries, _ = world.spectator.feed()
    assert story(entries) == ["created", "started", "finished"]
    created, started, finished = (entry["game"] for entry in entries)
    assert (created["status"], created["seats"][0]["kind"]) == ("waiting", "reserved")
    assert (started["status"], started["seats"][0]["kind"]) == ("running", "player")
    assert [finished] == world.spectator.see("/v1/games")["games"]


def test_games_that_start_at_once_are_cancelled_or_expire(world):
    ada = world.player()
    of_bots, cancelled = ada.create(seats=[{"bot": "random"}] * 2, max_turns=2), ada.create()
    unplayed, (idle, _) = ada.create(), world.seated(move_seconds=None)
    ok(ada.delete(cancelled))
    for _ in range(5):
        world.pass_time(31 * 86_400)
        world.work()
    entries, _ = world.node(feed_seconds=10**8).spectator.feed()
    assert story(entries, of_bots) == story(entries, idle) == ["created", "started", "finished"]
    assert story(entries, cancelled) == story(entries, unplayed) == ["created", "cancelled"]


def test_an_ordinary_move_and_a_repeated_request_add_nothing(world):
    ada, body = world.player(), {"game": "piou-piou", "seats": [{}, {}]}
    for _ in range(2):
        ok(ada.post("/v1/games", body, key="once"), 201)
    game, players = world.seated()
    entries, cursor = world.spectator.feed()
    assert story(entries) == ["created", "created", "started"]
    play_on(game, players, moves=4)
    assert world.spectator.feed(cursor=cursor) == ([], cursor)


@pytest.mark.parametrize("path", ["/v1/feed", MINE])
def test_pages_are_full_and_any_entrys_cursor_goes_on_from_it(real_world, path):
    ada = real_world.player()
    made = []
    for _ in range(60):
        made += many_tables(ada, 10)
        real_world.pass_time(0.001)
    page = ada.see(path, limit=1000)
    assert (len(page["entries"]), page["more"]) == (200, True)
    entries, _ = ada.feed(path, limit=77)
    assert sorted(it["game"]["id"] for it in entries) == made
    assert [it["at"] for it in entries] == sorted(it["at"] for it in entries)
    for number in (0, 76, 333, 599):
        rest, _ = ada.feed(path, entries[number]["cursor"], limit=200)
        assert [it["game"] for it in rest] == [it["game"] for it in entries[number + 1 :]]


def test_now_skips_the_past(world):
    ada = world.player()
    ada.create()
    entries, cursor = ada.feed(MINE, "now")
    later = ada.create()
    assert entries == []
    assert [it["game"]["id"] for it in ada.feed(MINE, cursor)[0]] == [later[-24:]]


def test_a_private_game_is_only_for_its_creator_and_its_players(world):
    host, ada, bob, other = (world.player() for _ in range(4))
    game = host.create(seats=[{"player": ada.name}, {}], private=True)
    ada.join(game)
    ok(bob.post(f"{game}/join", {}, invite=host.see(game)["invite"]))
    ok(bob.send(game, {"type": "resign"}))
    assert host.feed()[0] == other.feed(MINE)[0] == []
    for player in (host, ada):
        assert story(player.feed(MINE)[0]) == ["created", "started", "finished"]
    assert story(bob.feed(MINE)[0]) == ["started", "finished"]
    assert host.see(game)["invite"] not in host.get(MINE).text
    refused(world.spectator.get(MINE), 401, "unauthorized")


def test_a_page_passes_only_so_many_entries_and_says_that_there_are_more(world, monkeypatch):
    monkeypatch.setattr(presenting, "_MOST_PASSED", 3)
    ada = world.player()
    for _ in range(7):
        ada.create(private=True)
    world.pass_time(1)
    ada.create()
    page = ada.see("/v1/feed")
    assert (page["entries"], page["more"]) == ([], True)
    assert story(ada.feed()[0]) == ["created"]


def test_bans_and_hiding_hold_for_entries_that_were_written_before(world):
    ada, rude = world.player(), world.player("rude name")
    shown, hidden = resigned(ada, rude), resigned(rude, ada)
    world.service.admin.ban(rude.name, NOTE)
    world.service.admin.hide(hidden[-24:], NOTE)
    for path, games in (("/v1/feed", {shown}), (MINE, {shown, hidden})):
        answer = ada.get(path)
        assert {f"/v1/games/{it['game']['id']}" for it in ok(answer)["entries"]} == games
        assert "[banned 1]" in answer.text
        assert rude.name not in answer.text


def test_a_ruling_is_for_its_filer_and_a_ladders_game_is_voided_once(world):
    host, ada, bob = (world.player() for _ in range(3))
    terms = {"name": "Cup", "game": "piou-piou", "players": 2, "games": 1}
    ladder = ok(host.post("/v1/ladders", terms), 201)["id"]
    for player in (ada, bob):
        ok(player.post(f"/v1/ladders/{ladder}/entries"))
    world.work()
    rated = f"/v1/games/{ada.see('/v1/me')['games'][0]['id']}"
    ok(ada.send(rated, {"type": "resign"}))
    friendly = resigned(ada, bob)
    cursors = {player: player.feed(MINE)[1] for player in (ada, bob)}
    _, public = ada.feed()
    for game in (rated, rated, friendly):
        dispute = ok(ada.post(f"{game}/disputes", {"reason": "unfair"}), 201)["id"]
        for _ in range(2):
            world.service.disputes.close(dispute, "upheld", "it was")
    world.work()

    own, _ = ada.feed(MINE, cursors[ada])
    assert (story(own, rated), story(own, friendly)) == (["ruled", "voided", "ruled"], ["ruled"])
    rulings = {it["dispute"]["id"]: it["dispute"] for it in own if it["type"] == "ruled"}
    assert rulings == {it["id"]: it for it in ada.see("/v1/me/disputes")["disputes"]}
    for entries, _ in (bob.feed(MINE, cursors[bob]), ada.feed(cursor=public)):
        assert (story(entries, rated), story(entries, friendly)) == (["voided"], [])
        assert all(it["game"]["voided"] for it in entries if it["type"] == "voided")


def test_a_ruling_that_races_with_the_end_of_its_game_has_the_ended_game(world, monkeypatch):
    game, (ada, _) = world.seated()
    dispute = ok(ada.post(f"{game}/disputes", {"reason": "unfair"}), 201)["id"]
    repository, elsewhere = world.service.store.disputes, ada.through(world.node().http)
    save = repository.save

    def end_the_game_first(log):
        elsewhere.send(game, {"type": "resign"})
        return save(log)

    monkeypatch.setattr(repository, "save", end_the_game_first)
    world.service.disputes.close(dispute, "rejected", "no")
    last = ada.feed(MINE)[0][-1]
    assert (last["type"], last["game"]["status"]) == ("ruled", "finished")


@pytest.mark.parametrize("path", ["/v1/feed", MINE])
def test_old_entries_go_and_only_a_cursor_that_lacks_them_is_refused(world, path):
    ada = world.player()
    _, before = ada.feed(path)
    many_tables(ada, 40)
    _, caught_up = ada.feed(path)
    world.pass_time(WEEK - 1)
    trim(world)
    assert len(ada.feed(path, before)[0]) == len(ada.feed(path)[0]) == 40

    world.pass_time(WEEK / 50)
    new = many_tables(ada, 3)
    trim(world)
    problem = refused(ada.get(path, cursor=before), 409, "stale")
    assert "too old" in problem["detail"]
    assert "cursor=now" in problem["detail"]
    for cursor in (None, caught_up):
        assert sorted(it["game"]["id"] for it in ada.feed(path, cursor)[0]) == new
    lengths = world.db.batch([("XLEN", keys.feed(part)) for part in keys.PARTITIONS])
    indexed = [
        world.db.call("ZCARD", key) for key in world.db.call("KEYS", keys.everywhere("feed"))
    ]
    assert sum(lengths) == sum(indexed) <= 16 + len(new)


@pytest.mark.parametrize("path", ["/v1/feed", MINE])
@pytest.mark.parametrize("games_since", [0, 60])
def test_a_cursor_from_a_history_that_was_lost_is_refused(real_world, path, games_since):
    ada = real_world.player()
    many_tables(ada, 5)
    backup, (_, older) = snapshot_of(real_world.db), ada.feed(path)
    real_world.pass_time(1)
    ada.create()
    _, lost = ada.feed(path)
    restore(real_world.db, backup)
    real_world.pass_time(1)
    many_tables(ada, games_since)
    assert "restore" in refused(ada.get(path, cursor=lost), 409, "stale")["detail"]
    assert len(ada.feed(path, older)[0]) == games_since


def test_a_cursor_that_is_damaged_or_of_another_feed_is_refused(world):
    ada, bob = world.player(), world.player()
    _, own = ada.feed(MINE)
    for caller, path, cursor in [
        (ada, "/v1/feed", own),
        (bob, MINE, own),
        *((ada, MINE, it) for it in (own[:-4], f"B{own[1:]}", "é", "yesterday")),
        (ada, f"{MINE}/stream", "yesterday"),
    ]:
        assert refused(caller.get(path, cursor=cursor), 422, "invalid")["field"] == "cursor"

"""Handing in to a hosted ladder, and what its host may do for the entrants."""

import hashlib
import io
import stat
import zipfile

import httpx
import pytest

from roost.client import Client, Refused
from roost.evidence.protocol.submissions import MOST_BYTES, pack, unpack
from service.api.app import create_app
from service.api.routes import BLUEPRINTS
from service.moderation.admin import Note
from tests.ladders.hosting import edit, hand_in, host, records, rows, sheet, wait
from tests.support.api import ok, refused

FILES = {"bot.py": b"play = None", "data/weights.txt": b"1 2 3"}
PASSED = {"trial": {"status": "passed", "outcome": "It won."}}


def zipped(files, **attributes):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name, (2020, 2, 2, 2, 2, 2))
            for attribute, value in {"compress_type": zipfile.ZIP_DEFLATED, **attributes}.items():
                setattr(entry, attribute, value)
            archive.writestr(entry, content)
    return {"Bot.ZIP": packed.getvalue()}


@pytest.fixture
def owner(world):
    return world.player("teacher")


@pytest.fixture
def ladder(world, owner):
    return host(world, by=owner, hosted=True, concurrency=1, scoring=2)


@pytest.fixture
def act_for(world, owner, ladder, tmp_path):
    """Gives a client by which the host acts for an entrant."""
    transport, clients = httpx.WSGITransport(app=create_app(world.service)), []

    def client(name, token=owner.token):
        options = {"home": tmp_path / name, "transport": transport, "patience": 0}
        clients.append(Client("http://roost.test", token, entrant=(ladder[-24:], name), **options))
        return clients[-1]

    yield client
    for each in clients:
        each.close()


@pytest.fixture
def game(world, owner, ladder, act_for):
    """A hosted game that waits for joins, with the authors and the clients that act for them."""
    authors, clients = [world.player("ada"), world.player("bob")], []
    for author in authors:
        ok(edit(owner, f"{ladder}/submissions/{ok(hand_in(author, ladder), 201)['id']}", **PASSED))
        clients.append(act_for(author.name))
        clients[-1].enter_ladder(ladder[-24:], version="v1")
        clients[-1].move_many()
    world.work()
    assert world.spectator.see(ladder)["playing"] == []  # there is no runner yet
    ok(owner.post(f"{ladder}/runner", {"runner": "lab"}))
    world.work()
    return f"/v1/games/{world.spectator.see(ladder)['playing'][0]}", authors, clients


def test_the_same_files_in_any_form_are_one_submission_that_only_two_can_fetch(
    world, owner, ladder
):
    ada, bob = world.player("ada"), world.player("bob")
    first = ok(hand_in(ada, ladder, FILES), 201)
    clutter = {"__MACOSX/._bot.py": b"", ".env": b"TOKEN=1", "data/": b""}
    windows = {"./bot.py": FILES["bot.py"], "data\\weights.txt": FILES["data/weights.txt"]}
    for form in (zipped(FILES | clutter), zipped(windows)):
        assert ok(hand_in(ada, ladder, form), 201) == first
    path = f"{ladder}/submissions/{first['id']}"
    for reader in (ada, owner):
        packed = reader.get(f"{path}/zip").content
        assert (unpack(packed), hashlib.sha256(packed).hexdigest()) == (FILES, first["digest"])
    ok(hand_in(bob, ladder), 201)
    for route in (path, f"{path}/zip"):
        refused(bob.get(route), 404, "not_found")
        refused(world.spectator.get(route), 401, "unauthorized")
    assert [it["name"] for it in bob.see(f"{ladder}/submissions")["submissions"]] == ["bob"]
    refused(edit(ada, path, **PASSED), 403, "forbidden")
    refused(hand_in(bob, ladder, name="ada"), 403, "forbidden")


def test_a_digest_never_changes():
    digest = hashlib.sha256(pack(FILES.items())).hexdigest()
    assert digest == "650d12cc779210c37593f03f5965032a80bd32d603899324cdc845321674a64c"


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({"../bot.py": b""}, "leaves the submission"),
        (zipped({"a/../../bot.py": b""}), "leaves the submission"),
        (zipped({"/etc/bot.py": b""}), "leaves the submission"),
        (zipped({"C:\\bot.py": b""}), "leaves the submission"),
        (zipped({"bot.py": b"../rival"}, external_attr=stat.S_IFLNK << 16), "is a link"),
        (zipped({"bot.py": bytes(MOST_BYTES + 1)}), "at most 200 files and 5 MiB"),
        (zipped({f"{n}.py": b"" for n in range(201)}), "at most 200 files"),
        (zipped({"bot.py": b""}, compress_type=zipfile.ZIP_BZIP2), "compression is unusual"),
        (zipped({"a": b"", "a/b": b""}), "used twice"),
        (zipped({"a\x1b.py": b""}), "too odd a name"),
        (zipped({".git/config": b""}), "no files"),
        ({"bot.zip": zipped(FILES)["Bot.ZIP"][:-30]}, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_unsafe_or_too_large_is_refused_with_its_cause(world, ladder, files, problem):
    ada = world.player()
    answer = hand_in(ada, ladder, files)
    refused(answer, 422, "invalid")
    assert problem in answer.json()["detail"]
    assert ada.see(f"{ladder}/submissions")["submissions"] == []


def test_a_body_that_is_no_form_and_a_ladder_that_is_not_hosted_say_so(world, ladder):
    ada = world.player()
    assert "curl -F" in ada.post(f"{ladder}/submissions", {"file": "bot.py"}).json()["detail"]
    assert "roost bot" in hand_in(ada, host(world)).json()["detail"]
    assert "roost submit" in ada.post(f"{ladder}/entries").json()["detail"]


def test_a_class_is_handed_in_for_and_each_invitation_opens_its_own(world, owner):
    ladder = host(world, by=owner, hosted=True, invitations=True, allowed=["ada", "bob"])
    code = sheet(owner.get(f"{ladder}/invitations.csv"))[0]["invitation"]
    path = f"{ladder}/submissions/{ok(hand_in(owner, ladder, FILES, name='ADA'), 201)['id']}/zip"
    refused(hand_in(owner, ladder, name="cy"), 403, "forbidden")
    impostor, real = world.player("ada"), world.player("the real ada")
    refused(impostor.get(path), 404, "not_found")
    refused(hand_in(impostor, ladder), 403, "forbidden")
    assert real.get(path, invite=code).is_success
    second = ok(hand_in(real, ladder, invite=code), 201)
    assert (second["name"], second["version"], real.get(path).is_success) == ("ada", "v2", True)
    assert sheet(owner.get(f"{ladder}/invitations.csv"))[0]["player"] == "the real ada"
    world.service.admin.hide(ladder[-24:], Note("rude", "operator"))
    assert [it.get(ladder).status_code for it in (real, impostor)] == [200, 404]

    ok(edit(owner, ladder, allowed=["ada 2", "bob"]))  # as when an invitation has leaked
    code = sheet(owner.get(f"{ladder}/invitations.csv"))[0]["invitation"]
    assert ok(hand_in(real, ladder, invite=code), 201)["name"] == "ada 2"


def test_an_invited_entrants_games_are_not_those_of_a_stranger_with_the_name(
    world, owner, tmp_path
):
    ladder = host(world, by=owner, hosted=True, invitations=True, allowed=["ada"], bots=["random"])
    stranger, author = world.player("ada"), world.player("the real ada")
    code = sheet(owner.get(f"{ladder}/invitations.csv"))[0]["invitation"]
    own = ok(hand_in(author, ladder, invite=code), 201)
    ok(edit(owner, f"{ladder}/submissions/{own['id']}", **PASSED))
    options = {"transport": httpx.WSGITransport(app=create_app(world.service)), "home": tmp_path}
    with Client(
        "http://roost.test", owner.token, entrant=(ladder[-24:], "ada"), **options
    ) as runner:
        runner.enter_ladder(ladder[-24:], version="v1")
        ok(owner.post(f"{ladder}/runner"))
        world.work()
        runner.move_many()
        runner.resign(game := world.spectator.see(ladder)["playing"][0])
    refused(stranger.post(f"/v1/games/{game}/disputes", {"reason": "Why?"}), 403, "not_seated")
    assert stranger.feed("/v1/me/feed")[0] == stranger.see("/v1/me/games")["games"] == []
    world.service.admin.ban("the real ada", Note("cheating", "operator"))
    assert rows(world, ladder)["ada@v1"]["status"] == "removed"


def test_without_a_code_the_host_hands_in_only_for_registered_names(owner, ladder):
    for name in ("nobody yet", "search"):
        refused(hand_in(owner, ladder, name=name), 422, "invalid")


def test_old_versions_lose_their_files_but_the_last_good_one_does_not(world, owner, ladder):
    ada, path = world.player(), f"{ladder}/submissions"
    for number in range(10):
        new = ok(hand_in(ada, ladder, {"bot.py": b"%d" % number}), 201)
        if number < 5:
            trial = {"status": "failed" if number else "passed", "outcome": "So."}
            ok(edit(owner, f"{path}/{new['id']}", trial=trial, errors="Traceback"))
    found = ada.see(path)["submissions"]
    kept = [it["version"] for it in found if ada.get(f"{path}/{it['id']}/zip").is_success]
    assert kept == ["v1", "v3", "v4", "v5", "v8", "v9", "v10"]
    assert [it["status"] for it in found[5:8]] == ["skipped", "skipped", "waiting"]
    assert ada.see(f"{path}/{found[4]['id']}")["errors"] == "Traceback"


def test_the_log_has_the_digest_and_only_a_passed_version_enters(world, ladder, game):
    _, (ada, _), (for_ada, _) = game
    digest = ada.see(f"{ladder}/submissions")["submissions"][0]["digest"]
    assert records(world, ladder, "entered")[0]["digest"] == digest
    ok(hand_in(ada, ladder, FILES), 201)
    with pytest.raises(Refused, match="passed its trial"):
        for_ada.enter_ladder(ladder[-24:], version="v2")
    refused(ada.delete(f"{ladder}/entries"), 403, "forbidden")


def test_an_author_only_watches_their_bots_game_and_may_dispute_it_afterwards(world, game):
    path, (ada, _), clients = game
    refused(ada.post(f"{path}/join", {"entropy": "mine"}), 403, "forbidden")
    assert "join_by" not in ada.see(path)
    for client in clients:
        client.move_many()
    assert ada.see(path) | {"now": None} == world.spectator.see(path) | {"now": None}
    assert ada.events(path) == world.spectator.events(path)
    assert (ada.see("/v1/me")["games"], ok(ada.post("/v1/commands"))["turns"]) == ([], [])
    refused(ada.send(path, {"type": "resign"}), 403, "not_seated")
    assert clients[0].game(path[-24:])["you"] is not None
    clients[0].resign(path[-24:])
    world.work()
    ok(ada.post(f"{path}/disputes", {"reason": "Why?"}), 201)
    profile = ada.see("/v1/players/ada")
    assert (profile["ladders"], {it["played"] for it in profile["records"]}) == ([], {0})


def test_the_hosts_right_ends_at_the_ladders_games(world, owner, ladder, game, act_for):
    _, (ada, bob), (for_ada, _) = game
    own, other = ada.create(seats=[{}, {"bot": "random"}]), host(world, by=owner, hosted=True)
    ada.join(own)
    headers = owner.headers() | {"Roost-Entrant": f"{ladder[-24:]}/ada"}
    assert own[-24:] not in world.http.post("/v1/commands", headers=headers).text
    for route in (route for blueprint in BLUEPRINTS for route in blueprint.routes):
        subject = (other if route.path.startswith("/v1/ladders") else own)[-24:]
        path = route.path.format(
            id=subject, name="ada", game="piou-piou", submission="x", token_id="x"
        )
        if route.cost and route.path not in ("/v1/keys", "/v1/commands", "/v1/me/stream"):
            body = {"step": 1} if path.endswith("faults") else {}
            status = world.http.request(route.method, path, json=body, headers=headers).status_code
            assert status in (403, 404), (route.method, path)
    for stranger in (act_for("ada", bob.token), act_for("teacher")):
        with pytest.raises(Refused) as refusal:
            stranger.move_many()
        assert refusal.value.code == "forbidden"
    world.service.admin.ban("ada", Note("cheating", "operator"))
    with pytest.raises(Refused, match="banned"):
        for_ada.move_many()
    assert rows(world, ladder)["[banned 1]@1"]["status"] == "removed"


@pytest.mark.parametrize("joins", [0, 1, 2])
def test_a_game_that_the_runner_was_away_from_counts_against_nobody(
    world, owner, ladder, game, joins
):
    for client in game[2][:joins]:
        client.move_many()
    ok(owner.post(f"{ladder}/runner", {"runner": "lab", "stopping": True}))
    for _ in range(8):
        wait(world, 61)
    shown = world.spectator.see(ladder)
    assert (shown["playing"], shown["games_played"], len(shown["uncounted"])) == ([], 0, 1)
    for row in shown["standings"]:
        assert [row[it] for it in ("status", "forfeits", "missed", "timeouts")] == [
            "entered",
            0,
            0,
            0,
        ]


def test_a_ladder_has_one_runner_at_a_time(world, owner, ladder):
    ok(owner.post(f"{ladder}/runner", {"runner": "lab"}))
    refused(owner.post(f"{ladder}/runner", {"runner": "home"}), 409, "seat_taken")
    refused(world.player().post(f"{ladder}/runner", {"runner": "lab"}), 403, "forbidden")
    ok(owner.post(f"{ladder}/runner", {"runner": "lab", "stopping": True}))
    ok(owner.post(f"{ladder}/runner", {"runner": "home"}))

"""The browser as a player that signs and checks, and its verifier of evidence."""

import json

import pytest
from playwright.sync_api import expect

from domain.games.registry import GAMES
from roost.evidence.verifier.game import read_saved
from tests.audit.evidence_vectors import saved_vectors
from tests.audit.forging import STRANGER, changed, value_at
from tests.browser.moves import choose, play, tap, wait_for_turn
from tests.browser.users import PHONE, unique_name
from tests.support.processes import roost

CASES = {name: case for name, case in saved_vectors().items() if not case.get("full_audit")}
JUDGE = """({ verify, verifyPlayers }, cases) => Promise.all(cases.map(async (each) => {
    const receipts = each.record.flatMap((line) => line.receipt ?? []);
    const players = await verifyPlayers(each.replay, each);
    const checks = Object.values({ ...(await verify(each.replay, receipts)), ...players.checks });
    const fault = checks.find(({ state }) => state === "failed");
    if (fault) return { sound: false, seq: fault.seq };
    return {
        sound: true,
        signed: players.signed,
        cautions: players.cautions.length,
        stand_ins: players.seats.flatMap((seat) => seat.unsignedOverrides.map(({ seq }) => seq)),
        safe_deals: players.seats
            .filter(({ proved }) => proved.join().includes("nobody picked"))
            .map(({ seat }) => seat),
        remarks: players.remarks.map(({ kind }) => kind),
    };
}))"""


def open_table(user, seats=({"bot": "random"},), **options):
    options = {"bot_delay_ms": 0, "move_seconds": 300, "first_seat": 0, **options}
    game_id = user.post("/v1/games", game="piou-piou", seats=[{}, *seats], options=options)["id"]
    user.open(f"#/game/{game_id}")
    return game_id


def sit(user, signing="signed"):
    user.button("Sit here").first.click()
    expect(user.page.locator(".signing-note")).to_have_attribute("data-signing", signing)


def move(user, game_id):
    snapshot = wait_for_turn(user, game_id)
    play(user, snapshot, choose(snapshot))
    wait_for_turn(user, game_id)


def resign_and_see_the_replay(user):
    user.button("Resign").click()
    user.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    user.page.get_by_role("link", name="Watch the replay").click()
    return user.page.locator(".badge")


def download(user, label, path):
    with user.page.expect_download() as started:
        user.button(label).last.click()
    started.value.save_as(path)
    return path


def test_each_vector_gets_its_verdict(new_user):
    verdicts = new_user("#/new").run("audit/verify audit/verify-players", JUDGE, [*CASES.values()])

    assert dict(zip(CASES, verdicts, strict=True)) == {
        name: {field: value for field, value in case["expected"].items() if field != "rule"}
        for name, case in CASES.items()
    }


def test_without_ed25519_no_statement_counts_as_signed(run_js):
    case, path = CASES["signature-forged"], ("evidence", "statements")
    of_another = value_at(case, (*path, 0, "statement", "signature"))
    forged = changed(case, (*path, 2, "statement", "signature"), of_another)
    [verdict] = run_js("audit/verify audit/verify-players", JUDGE, [forged])
    assert (verdict["signed"], verdict["cautions"]) == (0, 1)


def test_the_defaults_of_moves_are_the_servers(run_js):
    defaults = "({ GAMES }) => [...GAMES].map(([name, game]) => [name, game.moveDefaults ?? {}])"
    assert dict(run_js("games/registry", defaults)) == {
        name: game.move_defaults for name, game in GAMES.items()
    }


def test_a_game_is_signed_unasked_and_its_downloads_prove_it(new_user, tmp_path):
    ada = new_user("#/new", name=unique_name("ada"))
    game_id = open_table(ada)
    sit(ada)
    move(ada, game_id)
    badge = resign_and_see_the_replay(ada)

    expect(badge.locator("summary")).to_contain_text("Verified")
    badge.locator("summary").click()
    expect(badge).to_contain_text("The seat's key signed 1 move")
    expect(badge).to_contain_text("nobody picked the deal against this seat")
    replay = download(ada, "Download", tmp_path / "game.json")
    download(ada, "Download the evidence file", tmp_path / "game.evidence.json")
    ada.unfold_disputes()
    record = download(ada, "Download my receipts", tmp_path / "record.json")
    report = json.loads(roost("verify", replay, "--receipt", record, "--json").stdout)
    assert (report["valid"], report["signed"], report["seats"][0]["unproved"]) == (True, 3, [])


def test_a_seat_is_given_back_and_taken_again_with_fresh_entropy(new_user):
    ada = new_user("#/new", name=unique_name("ada"))
    game_id = open_table(ada, [{}])
    sit(ada)
    with ada.page.expect_response("**/leave"):
        ada.button("Give my seat back").click()
    ada.page.wait_for_url("**/#/")
    ada.open(f"#/game/{game_id}")
    sit(ada)

    _, joined, unseated, again = ada.get(f"/v1/games/{game_id}/events")["events"]
    first, second = (event["data"]["entropy"] for event in (joined, again))
    assert (unseated["type"], first[:-32]) == ("unseated", second[:-32])
    assert first != second


@pytest.mark.parametrize(
    ("plain_http", "signing"), [(False, "unsigned-override"), (True, "unsigned")]
)
def test_another_device_plays_on_and_the_verdict_shows_it(new_user, plain_http, signing):
    ada = new_user("#/new", name=unique_name("ada"))
    game_id = open_table(ada)
    sit(ada)
    players = ada.page.evaluate("localStorage.getItem('roost.players')")
    script = f"localStorage.setItem('roost.players', {json.dumps(players)})"
    phone = new_user(f"#/game/{game_id}", script=script, plain_http=plain_http, viewport=PHONE)
    phone.api.headers.update(ada.api.headers)

    expect(phone.page.locator(".signing-note")).to_have_attribute("data-signing", signing)
    move(phone, game_id)
    badge = resign_and_see_the_replay(ada)

    expect(badge.locator("summary")).to_contain_text("Sound, with 1 caution")
    expect(badge).to_contain_text(f"This browser did not send the move of {ada.name}")


def test_without_ed25519_a_game_is_played_unsigned_and_says_so(new_user):
    ada = new_user("#/new", name=unique_name("ada"), plain_http=True)
    game_id = open_table(ada)
    sit(ada, "unsigned")
    expect(ada.page.locator(".signing-note")).to_contain_text("only over https")
    move(ada, game_id)

    expect(resign_and_see_the_replay(ada).locator("summary")).to_contain_text("Verified")
    assert ada.get(f"/v1/games/{game_id}/evidence")["statements"] == []


def lie(user, route_name, request=None, answer=None):
    """Stand between the page and the server, and change a request or its answer."""

    def handle(route):
        body = request and {"post_data": json.dumps(request(route.request.post_data_json))}
        response = route.fetch(**body or {})
        route.fulfill(response=response, json=(answer or dict)(response.json()))

    user.page.route(f"**/{route_name}", handle)


def by_a_stranger(answer):
    opened = answer["opened"]
    return {**answer, "opened": STRANGER.receipt(opened["game"], opened["seq"], opened["hash"])}


@pytest.mark.parametrize(
    ("route_name", "change", "words", "seated"),
    [
        ("commitment", {"answer": by_a_stranger}, "another key", False),
        (
            "commitment",
            {"answer": lambda a: changed(a, ("events", 0, "data", "commitment"), "0" * 64)},
            "signed something other than what it showed",
            False,
        ),
        ("join", {"request": lambda body: {"seat": body["seat"]}}, "entropy that you sent", True),
    ],
)
def test_a_lie_at_the_join_stops_the_browser(new_user, route_name, change, words, seated):
    ada = new_user("#/new", name=unique_name("ada"))
    game_id = open_table(ada)
    lie(ada, route_name, **change)

    ada.button("Sit here").click()

    expect(ada.page.locator(".mismatch")).to_contain_text(words)
    assert (ada.snapshot(game_id)["you"] is not None) == seated


@pytest.mark.parametrize("hides_it", [False, True])
def test_a_swapped_move_stops_play_and_the_evidence_is_kept(new_user, tmp_path, hides_it):
    ada = new_user("#/new", name=unique_name("ada"), viewport=PHONE)
    for _ in range(5):  # four cards alike leave no other move to swap in
        game_id = open_table(ada)
        sit(ada)
        if len((snapshot := wait_for_turn(ada, game_id))["legal"]) > 1:
            break
    wanted = {"type": "discard", "card": snapshot["view"]["hand"][0]}
    other = next(move for move in snapshot["legal"] if move != wanted)
    swapped = {**other, "step": snapshot["step"], "signed": {"replaces": snapshot["seat_key"]}}
    hide = hides_it and (lambda answer: changed(answer, ("events", 0, "data", "move"), wanted))
    lie(ada, "commands", lambda _: swapped, hide)

    ada.wait_for_seq(snapshot["seq"])
    tap(ada, snapshot, wanted)

    words = "other than what it showed" if hides_it else "another move than the one you sent"
    expect(ada.page.get_by_role("dialog")).to_contain_text(words)
    ada.page.reload()
    expect(ada.page.locator(".mismatch")).to_contain_text(words)
    saved = download(ada, "Download the evidence", tmp_path / "mismatch.json").read_bytes()
    assert read_saved(saved, 1 << 20)[game_id].sent[-1]["command"] == wanted
    ada.button("Resign").click()
    ada.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    expect(ada.page.locator(".toast")).to_contain_text("stopped playing at this table")


def test_a_dispute_shows_when_a_late_move_arrived(new_user):
    ada, bob = (new_user("#/new", name=unique_name(name)) for name in ("ada", "bob"))
    game_id = ada.create_table("piou-piou", [{}], first_seat=0, move_seconds=1)
    start = bob.post(f"/v1/games/{game_id}/join")
    ada.get(f"/v1/games/{game_id}?after={start['seq']}&wait=20")
    late = {"type": "discard", "card": "hen", "step": start["step"]}
    assert "note" in ada.api.post(f"/v1/games/{game_id}/commands", json=late).json()
    ada.post(f"/v1/games/{game_id}/commands", type="resign")
    ada.post(f"/v1/games/{game_id}/disputes", seq=start["seq"] + 1, reason="I moved in time")

    ada.open(f"#/replay/{game_id}")

    expect(ada.page.locator(".late-note")).to_contain_text("after the deadline. It was refused.")
    expect(ada.page.locator(".badge .remarks")).to_contain_text("the server refused a move")


def test_a_replay_is_opened_with_its_evidence_file(new_user):
    guest, case = new_user("#/replays"), CASES["move-swapped"]
    files = [
        {"name": name, "mimeType": "application/json", "buffer": json.dumps(case[name]).encode()}
        for name in ("evidence", "replay")
    ]
    guest.expected_errors.append("404")  # the app asks whether the server has that game
    guest.page.locator("input[type=file]").set_input_files(files)

    expect(guest.page.locator(".badge summary")).to_contain_text("Not sound, from event 10")
    expect(guest.page.locator(".badge .lead")).to_contain_text("is not what was signed")


@pytest.mark.parametrize("plain_http", [False, True])
def test_a_join_that_another_browser_overtakes_accuses_nobody(new_user, plain_http):
    first = new_user("#/new", name=unique_name("ada"), plain_http=plain_http)
    players = first.page.evaluate("localStorage.getItem('roost.players')")
    script = f"localStorage.setItem('roost.players', {json.dumps(players)})"
    game_id, held = open_table(first), []
    second = new_user(f"#/game/{game_id}", script=script, plain_http=plain_http)
    first.page.route("**/join", lambda route: held.append(route))
    with first.page.expect_request("**/join"):
        first.button("Sit here").click()
    sit(second, "unsigned" if plain_http else "signed")
    first.page.evaluate("0")  # lets the route be noted
    held[0].continue_()

    expect(first.page.locator(".toast")).to_contain_text("on another device first")
    move(first, game_id)
    expect(first.page.locator(".mismatch")).to_have_count(0)


def test_evidence_that_is_for_another_game_or_cannot_be_fetched_is_a_caution(new_user):
    ada, files = new_user("#/new", name=unique_name("ada")), []
    ada.expected_errors.append("net::ERR_")
    for kind in ("evidence", "replay"):
        game_id = open_table(ada)
        sit(ada)
        badge = resign_and_see_the_replay(ada)
        content = ada.api.get(f"/v1/games/{game_id}/{kind}").content
        files.append({"name": f"{kind}.json", "mimeType": "application/json", "buffer": content})
    ada.page.route("**/evidence", lambda route: route.abort())
    ada.page.reload()
    expect(badge).to_contain_text("the evidence file could not be fetched")
    ada.page.unroute_all()

    ada.open("#/replays")
    ada.page.locator("input[type=file]").set_input_files(files)
    expect(badge.locator("summary")).to_contain_text("Sound, with 1 caution")
    expect(badge).to_contain_text("is for another game")

"""The replay screen."""

import json
import re

from playwright.sync_api import expect

from tests.audit.forging import first, golden, golden_bytes, rechained, signed
from tests.browser.moves import choose, play, play_by_api, wait_for_turn
from tests.browser.users import unique_name
from tests.support.processes import roost


def finished_game(new_user):
    """Its first move is made in the browser, so the browser holds a receipt."""
    ada = new_user("#/new", name=unique_name("ada"))
    game_id = ada.create_table("piou-piou", [{"bot": "random"}], max_turns=10, first_seat=0)
    ada.open(f"#/game/{game_id}")
    snapshot = wait_for_turn(ada, game_id)
    play(ada, snapshot, choose(snapshot))
    last = play_by_api(ada, game_id)["seq"]
    ada.page.get_by_role("link", name="Watch the replay").click()
    expect(ada.page.locator(".badge summary")).to_contain_text("Verified")
    return ada, game_id, last


def states(user):
    expect(user.page.locator("[data-check=rules]")).to_be_attached()
    pairs = "all => all.map(({ dataset }) => [dataset.check, dataset.state])"
    return dict(user.page.locator("[data-check]").evaluate_all(pairs))


def test_scrubbing_shows_the_past_from_any_viewpoint_and_a_link_returns_to_it(new_user):
    ada, game_id, last = finished_game(new_user)
    slider, open_cards = ada.seek_bar(), ada.page.locator(".seat [data-card]")
    expect(open_cards).to_have_count(8)
    ada.page.get_by_label("Whose eyes").select_option(label=f"Eyes of {ada.name}")
    for seq in (last, 9, 20):
        slider.fill(str(seq))
        ada.wait_for_seq(seq)
        assert ada.hand() == ada.get(f"/v1/games/{game_id}?at={seq}")["view"]["hand"]
        expect(open_cards).to_have_count(0)

    hand = ada.hand()
    ada.button("Link to this moment").click()
    link = ada.page.get_by_role("textbox", name="Link").input_value()
    friend = new_user(link[link.index("#") :])
    friend.wait_for_seq(20)
    assert friend.hand() == hand

    friend.button("To the end").click()
    friend.button("Step back").click()
    assert int(friend.seek_bar().input_value()) < last
    friend.page.keyboard.press("ArrowLeft")
    friend.button("Play").click()
    friend.wait_for_seq(last)


def test_the_downloads_pass_roost_verify_and_a_dispute_is_filed(new_user, tmp_path):
    ada, game_id, _ = finished_game(new_user)
    ada.unfold_disputes()
    for label in ("Download", "Download my receipts"):
        with ada.page.expect_download() as download:
            ada.button(label).click()
        download.value.save_as(tmp_path / label)
    receipts = tmp_path / "Download my receipts"
    report = json.loads(
        roost("verify", tmp_path / "Download", "--receipt", receipts, "--json").stdout
    )
    assert (report["valid"], report["id"], report["receipts"] > 0) == (True, game_id, True)

    ada.button("Step forward").click()
    ada.button("Dispute this moment").click()
    ada.page.get_by_label("What went wrong?").fill("I <b>never</b> played that")
    ada.button("File the dispute").click()
    expect(ada.page.locator(".dispute")).to_contain_text("I <b>never</b> played that")
    [dispute] = ada.get(f"/v1/games/{game_id}/disputes")["disputes"]
    log = ada.get(f"/v1/games/{game_id}/events")["events"]
    assert dispute["seq"] == first(log, "moved")["seq"]


def test_a_tampered_file_shows_as_such_and_a_strangers_is_not_called_verified(new_user):
    guest = new_user("#/new")
    verdict = guest.page.locator(".badge summary")
    guest.open_file(golden_bytes("piou-piou"))
    expect(verdict).to_contain_text("Sound, but signer unknown")
    assert {name for name, state in states(guest).items() if state != "passed"} == {"signer"}

    replay = golden("piou-piou")
    drew = first(replay["events"], "drew")
    drew["data"]["cards"] = ["nest"] * 4
    guest.open_file(json.dumps(replay).encode())
    expect(verdict).to_contain_text(f"Not sound, from event {drew['seq']}")
    assert [states(guest)[name] for name in ("chain", "signature")] == ["failed", "failed"]

    guest.open_file(json.dumps(signed(replay, events=rechained(replay["events"]))).encode())
    expect(verdict).to_contain_text(f"Not sound, from event {drew['seq']}")
    assert [states(guest)[name] for name in ("chain", "shuffles")] == ["passed", "failed"]


def test_a_file_of_nonsense_gets_an_answer_in_words(new_user):
    guest = new_user("#/new")
    guest.open_file(b"name,eggs\nada,3\n")
    expect(guest.page.locator(".toast")).to_contain_text("This is not a replay")

    for events in ([], [None], [{"data": {"game": "chess"}}]):
        guest.open_file(json.dumps({**golden("piou-piou"), "events": events}).encode())
        expect(guest.page.locator(".badge summary")).to_contain_text(re.compile("Not sound"))


def test_a_file_opens_after_the_connection_is_lost(new_user):
    guest = new_user("#/replays")
    guest.page.wait_for_load_state("networkidle")
    guest.expected_errors.append("ERR_INTERNET_DISCONNECTED")
    guest.context.set_offline(True)
    file = {
        "name": "game.json",
        "mimeType": "application/json",
        "buffer": golden_bytes("piou-piou"),
    }
    guest.page.locator("input[type=file]").set_input_files(file)
    expect(guest.page.locator(".board")).to_be_visible()

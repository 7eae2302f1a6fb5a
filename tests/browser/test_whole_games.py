"""Two players and a spectator finish each game, by tapping."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.moves import choose, play
from tests.browser.users import PHONE, unique_name

RECORD_TRAFFIC = """
window.traffic = [];
const fetchForReal = window.fetch;
window.fetch = async (...request) => {
  const response = await fetchForReal(...request);
  if (response.url.includes("/v1/")) {
    const place = traffic.push("") - 1;
    const record = new WritableStream({ write(text) { traffic[place] += text; } });
    response.clone().body.pipeThrough(new TextDecoderStream()).pipeTo(record).catch(() => {});
  }
  return response;
};
"""


def documents(traffic):
    for body in traffic:
        if body.startswith("{"):
            yield json.loads(body)
        else:
            yield from (json.loads(line[5:]) for line in body.split("\n") if line[:5] == "data:")


def secrets_in(document):
    view, data = document.get("view") or {}, document.get("data", {})
    cards = data.get("cards") or []
    if document.get("type") == "fed":
        cards = [card for card, stashed in zip(cards, data["stashed"], strict=True) if stashed]
    seed = document.get("type") != "finished" and data.get("seed")
    return [secret for secret in (view.get("hand"), view.get("stash"), seed, *cards) if secret]


@pytest.mark.parametrize("game", ["piou-piou", "cluk-cluk"])
def test_two_players_finish_a_game_and_the_spectator_gets_no_secret(new_user, game):
    parent = new_user(f"#/new?game={game}", name=unique_name("parent"))
    parent.page.get_by_label("Time for a move").select_option(label="5 minutes")
    parent.button("Lay the table").click()
    link = parent.page.get_by_label("Link", exact=True).input_value()
    fragment = link[link.index("#") :]
    game_id = fragment.removeprefix("#/game/").split("?invite=")[0]
    spectator = new_user(fragment, script=RECORD_TRAFFIC)
    expect(spectator.page.locator(".banner")).to_have_text("Waiting for players")
    child = new_user(
        fragment, name=unique_name("child"), plain_http=True, viewport=PHONE, has_touch=True
    )
    child.button("Sit here").tap()
    expect(child.page.locator(".hand-controls")).to_be_visible()

    players = [parent, child]
    while not (snapshot := parent.snapshot(game_id))["result"]:
        mover = players[snapshot["awaiting"][0]]
        snapshot = mover.snapshot(game_id)
        play(mover, snapshot, choose(snapshot))

    winners = snapshot["result"]["winners"]
    for seat, player in enumerate(players):
        player.wait_for_seq(snapshot["seq"])
        assert ("You win!" in player.page.locator(".banner").inner_text()) == (seat in winners)
    spectator.wait_for_seq(snapshot["seq"])
    expect(spectator.page.locator(".banner")).to_contain_text(players[winners[0]].name)
    expect(spectator.page.locator(".hand-controls, .small-cards [data-card]")).to_have_count(0)

    log = parent.get(f"/v1/games/{game_id}/replay")["events"]
    received = list(documents(spectator.page.evaluate("traffic")))
    assert [event["hash"] for event in received if "data" in event] == [e["hash"] for e in log]
    assert [secret for document in received for secret in secrets_in(document)] == []
    assert any(secrets_in(event) for event in log)
    assert len({e["data"]["entropy"] for e in log if e["type"] == "joined"} - {None}) == 2

    child.page.get_by_role("link", name="Watch the replay").click()
    # Over plain http, the child's browser cannot check the parent's signatures.
    expect(child.page.locator(".badge summary")).to_contain_text("Sound, with 1 caution")
    expect(child.page.locator(".badge")).to_contain_text("signatures were not checked")
    for check in ("chain", "shuffles", "receipts"):
        expect(child.page.locator(f"[data-check={check}]")).to_have_attribute(
            "data-state", "passed"
        )

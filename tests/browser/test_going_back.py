from playwright.sync_api import expect

from roost.server.embedded import url_of
from tests.browser.users import unique_name
from tests.support.going_back import SavedGame


def test_a_table_starts_afresh_when_its_log_goes_back(new_user, site):
    ada, bob = (new_user(name=unique_name(name)) for name in ("Ada", "Bob"))
    ada.expected_errors.append("409")
    game = ada.create_table("piou-piou", [{}], first_seat=0)
    bob.post(f"/v1/games/{game}/join")
    saved, first = SavedGame(url_of(site.data_dir), game), ada.snapshot(game)
    ada.open(f"#/game/{game}")
    ada.wait_for_seq(first["seq"])
    hand = ada.hand()
    ada.wait_for_seq(ada.post(f"/v1/games/{game}/commands", **first["legal"][0])["seq"])

    saved.restore()

    ada.wait_for_seq(first["seq"])
    expect(ada.page.locator(".toast")).to_contain_text("lost the last moves")
    assert ada.hand() == hand
    ada.wait_for_seq(ada.post(f"/v1/games/{game}/commands", **first["legal"][-1])["seq"])

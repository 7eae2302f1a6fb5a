"""Hosting a contest in the browser: class lists, invitations, hand-ins and editing."""

import re

from playwright.sync_api import expect

from tests.browser.test_ladders import download, enter, open_ladder, shown_ladder, start
from tests.browser.users import PHONE, unique_name
from tests.support.processes import eventually


def as_file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def test_a_class_list_makes_a_hosted_ladder_to_which_host_and_student_hand_in(new_user, tmp_path):
    host = new_user("#/ladders", name=unique_name("host"), viewport=PHONE)
    page = host.page
    start(host, "Term", 10)
    page.get_by_label("Only for these players").fill("a, b, c")
    expect(page.get_by_text("3 names: a, b")).to_be_visible()
    class_list = as_file("class.csv", "\ufeffNr;Wer\r\ns1;Ada L\r\ns2;Zoë Ng\r\n")
    page.get_by_label("Open a class list").set_input_files(class_list)
    for label in ("Hosted", "Keep from the bots", "personal invitation"):
        page.get_by_role("checkbox", name=label).check()
    host.button("Start the ladder").click()
    expect(page.locator(".failure")).to_have_text("Say which column has the names.")
    page.get_by_role("combobox", name="The names").select_option(label="Under the heading “Wer”")
    page.get_by_label("The student ids").select_option(label="Under the heading “Nr”")
    expect(page.get_by_text("2 names: Ada L and Zoë Ng. Their student ids")).to_be_visible()
    assert host.overflow() == 0
    host.button("Start the ladder").click()
    ladder = shown_ladder(host)
    assert [ladder[it] for it in ("hosted", "hide_names", "scoring")] == [True, True, 2]
    invitations = download(host, "Invitations CSV")
    assert [(it["name"], it["student_id"]) for it in invitations] == [
        ("Ada L", "s1"),
        ("Zoë Ng", "s2"),
    ]

    for name in ("Ada L.py", "Zoë Ng/bot.js", "Zoë Ng/.git/config", "stranger.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    host.expected_errors.append("403")
    page.get_by_label("Hand in a folder").set_input_files(tmp_path)
    expect(page.locator(".dispute summary bdi")).to_have_text(["Ada L@v1", "Zoë Ng@v1"])
    expect(page.get_by_text("stranger's bot is not handed in. This ladder is only")).to_be_visible()

    student = new_user(f"#/ladder/{ladder['id']}", name=unique_name("ada"), viewport=PHONE)
    student.page.get_by_label("Your invitation").fill(invitations[0]["invitation"])
    student.page.get_by_label("Hand in a file or zip").set_input_files(as_file("mine.py", "1 / 0"))
    expect(student.page.locator(".dispute summary bdi")).to_have_text(["Ada L@v2", "Ada L@v1"])
    path = f"/v1/ladders/{ladder['id']}/submissions"
    report = {"trial": {"status": "failed", "outcome": "It raised."}, "errors": "<b>Oops</b>"}
    host.api.patch(f"{path}/{student.get(path)['submissions'][1]['id']}", json=report)
    student.page.locator(".dispute summary", has_text="failed").click()
    expect(student.page.locator(".bot-errors")).to_have_text("<b>Oops</b>")
    assert student.overflow() == 0


def test_errors_are_shown_in_plain_words_even_in_a_folded_section(new_user):
    host = new_user("#/ladders", name=unique_name("host"))
    host.expected_errors.append("422")
    page, fold = host.page, host.page.get_by_text("Start, end and pace")
    start(host, "Final", 10)
    for starts, problem in (
        ("2001", "That time has passed"),
        ("2099", "later than the start time"),
    ):
        if not page.get_by_label(re.compile("^Starts")).is_visible():
            fold.click()
        page.get_by_label(re.compile("^Starts")).fill(f"{starts}-03-01T09:00")
        page.get_by_label(re.compile("^Ends")).fill("2098-03-01T09:00")
        fold.click()
        host.button("Start the ladder").click()
        expect(page.locator(".failure", has_text=problem)).to_be_visible()


def test_edit_warns_of_removals_lets_a_bot_back_and_offers_only_what_may_change(new_user):
    host = new_user(name=unique_name("host"))
    page, ladder = (
        host.page,
        open_ladder(host, bots=["random"], concurrency=1, wait_for_player=True),
    )
    first, second = unique_name("first"), unique_name("second")
    enter(host, ladder, first), host.post("/v1/players", name=second)
    expect(page.get_by_label("Live now")).to_contain_text(first)
    host.button("Remove random").click(), host.button("Remove").click()
    expect(page.locator(".standings tr", has_text="random")).to_contain_text("removed")

    host.button("Edit").click()
    expect(page.get_by_label("Seconds a move")).to_be_disabled()
    expect(page.get_by_label("(random)")).not_to_be_checked()
    page.get_by_label("(random)").check()
    page.get_by_label("Only for these players").fill(second)
    host.button("Save").click()
    expect(page.get_by_role("dialog", name="Remove 1 entrant?")).to_contain_text(first)
    host.button("Keep them too").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    shown = host.get(ladder)
    assert shown["allowed"] == [first, second]
    assert {row["status"] for row in shown["standings"]} == {"entered"}


def test_a_round_robin_says_whom_it_awaits_and_links_to_nobody_who_never_came(new_user):
    host, names = new_user(name=unique_name("host")), [unique_name("s") for _ in range(7)]
    terms = {"allowed": names, "entry_code": "acorn", "grace_seconds": 0, "bots": ["random"]}
    ladder = open_ladder(
        host, schedule="round_robin", starts_at="2099-01-01T00:00Z", games=1, **terms
    )
    progress = host.page.locator(".progress")
    expect(progress).to_contain_text(f"or as soon as all have entered. Not here yet: {names[0]}")
    expect(progress).to_contain_text(names[-1])
    host.api.patch(ladder, json={"starts_at": "2001-01-01T00:00Z"}).raise_for_status()
    expect(progress).to_contain_text("Finished")
    expect(host.page.locator(".standings tr", has_text=names[0]).get_by_role("link")).to_have_count(
        0
    )
    expect(host.page.locator(".head-to-head a")).to_have_count(0)


def test_a_versions_losses_are_its_own_and_disputes_reach_the_hosts_open_page(new_user):
    host, name = new_user(name=unique_name("host")), unique_name("a-bot-with-a-very-long-name")
    page, ladder = host.page, open_ladder(host, bots=["heuristic"], concurrency=1, games=2)
    as_bot, games = enter(host, ladder, name, version="v1"), []
    for _ in range(2):
        game = eventually(lambda: [it for it in host.get(ladder)["playing"] if it not in games])[0]
        eventually(lambda game=game: host.api.get(f"/v1/games/{game}").is_success)
        as_bot(f"{ladder}/entries", version="v2")
        [turn] = eventually(lambda: as_bot("/v1/commands")["turns"])
        as_bot(f"/v1/games/{game}/commands", step=turn["step"], **turn["legal"][-1])
        as_bot(f"/v1/games/{game}/commands", type="resign")
        games.append(game)
    expect(page.locator(".progress")).to_contain_text("Finished")
    as_bot(f"/v1/games/{games[0]}/disputes", reason="Why?")
    expect(page.get_by_text("Awaiting a ruling, below: 1 dispute.")).to_be_visible(timeout=15_000)
    expect(page.locator(".dispute summary")).to_contain_text(f"{games[0][-6:]}, against heuristic")

    for version, game in zip(("v1", "v2"), games, strict=True):
        host.open(f"#/ladder/{ladder[-24:]}")
        page.locator(".standings tr", has_text=f"@{version}").get_by_text("losses").click()
        found = page.get_by_role("region", name="Everyone's").locator("[href^='#/replay/']")
        expect(found).to_have_attribute("href", re.compile(game))
    host.open(f"#/channel/{ladder[-24:]}")
    expect(page.locator(".short-standings li")).to_have_count(3)
    for row in page.locator(".short-standings li").all():
        assert row.locator("b").bounding_box()["y"] < row.bounding_box()["y"] + 10

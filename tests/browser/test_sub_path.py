"""Behind a proxy that serves Roost at /roost/, nothing is asked for outside that path."""

from playwright.sync_api import expect


def test_the_app_and_the_api_reference_work_at_a_sub_path(new_user):
    guest = new_user("#/new")
    expect(guest.button("Lay the table")).to_be_visible()
    base, strays = f"{guest.url}/roost/", []

    def proxy(route):
        url = route.request.url
        if url.startswith(base):
            route.continue_(url=url.replace("/roost/", "/", 1))
        else:
            strays.append(url)
            route.abort()

    guest.page.route("**", proxy)
    guest.page.goto(base)
    guest.button("Play Piou Piou").click()
    expect(guest.page.get_by_role("log")).to_contain_text("goes first")
    guest.button("Share").click()
    assert guest.page.get_by_role("textbox", name="Link").input_value().startswith(f"{base}#/game/")
    guest.button("Close").click()

    guest.page.get_by_role("link", name="API reference").click()
    operation = guest.page.locator(".opblock", has=guest.page.locator("[data-path='/v1/rules']"))
    operation.locator(".opblock-summary-control").click()
    operation.get_by_role("button", name="Execute").click()
    expect(operation.locator(".request-url")).to_contain_text(f"{base}v1/rules")
    expect(operation.locator(".live-responses-table")).to_contain_text("piou-piou")
    assert strays == []

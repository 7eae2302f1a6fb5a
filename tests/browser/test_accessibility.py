"""What holds on every screen: axe-core finds nothing serious, and nothing is missing."""

import re

from axe_playwright_python.sync_playwright import Axe

from tests.browser.screens import every_screen
from tests.browser.users import DESKTOP, PHONE, unique_name

UNLOADED_RULES = """async () => {
    const selectors = (rules) =>
        [...rules].flatMap((it) => it.selectorText ?? (it.media ? selectors(it.cssRules) : []));
    const found = [];
    for (const link of document.querySelectorAll("link[data-href]:not([href])")) {
        const sheet = new CSSStyleSheet();
        sheet.replaceSync(await (await fetch(link.dataset.href)).text());
        const used = selectors(sheet.cssRules).filter((it) => document.querySelector(it));
        found.push(...used.map((it) => `${link.dataset.href} is needed for ${it}`));
    }
    return found;
}"""


def what_is_missing(page):
    unexplained = page.locator("[aria-disabled=true]:not([aria-description]), :disabled")
    return [
        *page.evaluate(UNLOADED_RULES),
        *(f"nothing says why {text!r} is off" for text in unexplained.all_inner_texts()),
        *re.findall(r"(?i).*(?:seat |#)0\b.*", page.locator("body").aria_snapshot()),
    ]


def serious_findings(page):
    return [
        (violation["id"], node["html"][:200], node["failureSummary"])
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def test_no_screen_has_a_serious_finding_on_a_light_phone_or_a_dark_desktop(new_user):
    ada = new_user("#/new", name=unique_name("ada"))
    found = []
    for screen in every_screen(ada):
        found += [(screen, missing) for missing in what_is_missing(ada.page)]
        for viewport, scheme in ((PHONE, "light"), (DESKTOP, "dark")):
            ada.page.set_viewport_size(viewport)
            ada.page.emulate_media(color_scheme=scheme)
            found += [(screen, scheme, *finding) for finding in serious_findings(ada.page)]
            if ada.overflow() > 0:
                found.append((screen, scheme, "wider than the screen"))
    assert found == []

    ada.page.evaluate("document.querySelector('main').append(document.createElement('button'))")
    assert [rule for rule, *_ in serious_findings(ada.page) if rule == "button-name"]

"""The web app's main paths in Firefox or WebKit, run by hand. See docs/reference/web-app-code.md.

python -m tests.browser.other_browsers firefox|webkit
"""

import shutil
import sys
import tempfile
from pathlib import Path

import httpx
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.proxy import Proxy
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.users import PLAIN_HOST, unique_name
from tests.support.api import ok, register
from tests.support.processes import Serve

PATIENCE_SECONDS = 90


def start(name, server_url):
    """Start a browser that reaches `PLAIN_HOST` by using the server as its proxy."""
    proxy = Proxy({"httpProxy": server_url.removeprefix("http://"), "noProxy": ["127.0.0.1"]})
    if name == "firefox":
        options = webdriver.FirefoxOptions()
        options.add_argument("-headless")
        options.binary_location, options.proxy = shutil.which("firefox-esr"), proxy
        return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))
    options = webdriver.WebKitGTKOptions()
    options.proxy = proxy
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"))
    return webdriver.WebKitGTK(options, service)


class Visitor:
    def __init__(self, driver):
        self.driver = driver

    def until(self, condition, what):
        wait = WebDriverWait(self.driver, PATIENCE_SECONDS, 0.7, [WebDriverException])
        return wait.until(lambda _: condition(), what)

    def text(self, selector):
        script = "return document.querySelector(arguments[0])?.textContent ?? ''"
        return self.driver.execute_script(script, selector)

    def see(self, selector, text):
        self.until(lambda: text in self.text(selector), f"{selector} never said {text!r}")

    def click(self, xpath):
        element = self.driver.find_element("xpath", xpath)
        self.driver.execute_script("arguments[0].scrollIntoView({ block: 'center' })", element)
        element.click()
        return True

    def press(self, label, until=None):
        """Press a button or a link. A move button is pressed `until` it has had its effect."""
        is_named = f'(normalize-space()="{label}" or @aria-label="{label}")'
        xpath = f'(//*[(self::button or self::a) and {is_named} and not(@aria-disabled="true")])'
        if until:
            self.until(
                lambda: until() or not self.click(f"{xpath}[last()]"), f"{label} did nothing"
            )
        else:
            self.until(lambda: self.click(f"{xpath}[last()]"), f"there is no {label}")

    def type(self, selector, text):
        self.until(lambda: self.driver.find_element("css selector", selector), selector).send_keys(
            text
        )


def walk(visitor, url, api):
    """Learn and play both games, audit, dispute, decline, run a ladder, and close the account."""
    name = unique_name("ada")
    visitor.driver.get(url)
    visitor.type("input[name=name]", name)
    visitor.press("Learn to play")  # the last such button is Cluk Cluk's
    visitor.see(".advice", "win")
    visitor.press("OK", until=lambda: visitor.text(".suggested"))
    visitor.press("Hint", until=lambda: visitor.text(".advice b"))

    visitor.press("Play")
    visitor.press("Play Cluk Cluk")
    visitor.press("Pass", until=lambda: f"{name} passes" in visitor.text(".commentary"))

    visitor.press("Play")
    visitor.press("Play Piou Piou")
    visitor.see(".banner", "Your move!")
    visitor.driver.refresh()
    off = "//button[@id='hatch'][@aria-disabled='true']"
    visitor.until(lambda: visitor.click(off) and "egg" in visitor.text(".why-off"), "a reason")
    visitor.until(lambda: visitor.click("//button[@data-card][@aria-disabled='false']"), "a card")
    card = visitor.until(lambda: visitor.text("[data-card][aria-pressed=true] .title"), "a choice")
    swapped = f"{name} discards"
    visitor.press(f"Swap the {card.lower()}", until=lambda: swapped in visitor.text(".commentary"))
    visitor.press("Resign")
    visitor.see("dialog", "Resign?")
    visitor.press("Resign")
    visitor.see(".banner", "You are out")
    visitor.press("Watch the replay", until=lambda: visitor.text(".playback"))
    visitor.see(".badge summary", "Verified")
    visitor.press("Step forward")
    visitor.click("//summary[.='Something wrong?']")
    visitor.press("Dispute this moment")
    visitor.type("dialog textarea", "I never get a nest.")
    visitor.press("File the dispute")
    visitor.see(".dispute", "I never get a nest.")

    host = register(api, unique_name("bob"))
    game = host.create(seats=[{}, {"player": name}], first_seat=0)
    visitor.driver.get(f"{url}/#/game/{game[-24:]}")
    visitor.press("Sit here")
    visitor.until(lambda: host.see(game)["seats"][1]["kind"] == "player", "a seat")
    host.join(game)
    ok(host.send(game, host.see(game)["legal"][-1]))
    visitor.see(".banner", "Your move!")  # with a chime
    ok(host.send(game, {"type": "resign"}))
    rematch = f"/v1/games/{ok(host.post(f'{game}/rematch'), 201)['id']}"
    visitor.see(".banner", "No thanks")
    visitor.press("No thanks", until=lambda: "declined_by" in host.see(rematch))

    visitor.press("Play")
    visitor.press("Pass and play")
    visitor.press("Deal the cards")
    lift = "//section[@aria-label='Cover']//button"
    visitor.until(lambda: visitor.text(".hand") or not visitor.click(lift), "a hand")

    visitor.press("Replays")
    visitor.see(".list", name)
    visitor.press("Ladders")
    visitor.press("Start a ladder")
    visitor.type("form input", "Cup")
    visitor.press("Start the ladder")
    visitor.see(".standings", "heuristic")
    visitor.press("Stop")
    visitor.press("Stop it")
    visitor.see(".progress", "Stopped")

    visitor.press(f"Player: {name}")
    visitor.until(lambda: visitor.click("//summary[.='Close your account']"), "the account")
    visitor.press("Close my account")
    visitor.press("Close it")
    visitor.see("#account", "Guest")


def main(browser):
    with (
        tempfile.TemporaryDirectory() as folder,
        Serve(Path(folder) / "data") as server,
        start(browser, server.url) as driver,
        httpx.Client(base_url=server.url, trust_env=False) as api,
    ):
        for url in (server.url, f"http://{PLAIN_HOST}"):
            try:
                walk(Visitor(driver), url, api)
            except WebDriverException:
                print(driver.current_url, Visitor(driver).text("body"), sep="\n")
                raise
            is_secure = driver.execute_script("return isSecureContext")
            version = driver.capabilities["browserVersion"]
            print(f"{browser} {version} passed at {url} (secure context: {is_secure})")


if __name__ == "__main__":
    main(sys.argv[1])

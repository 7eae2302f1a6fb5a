"""The web app's main paths in Firefox or WebKit. It is run by hand: see docs/development.md.

python -m tests.browser.other_browsers firefox|webkit
"""

import shutil
import sys
import tempfile
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.proxy import Proxy
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.users import PLAIN_HOST, unique_name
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


def walk(visitor, url):
    """Play both games, reload, resign, audit, dispute, and run a ladder."""
    name = unique_name("ada")
    visitor.driver.get(url)
    visitor.type("input[name=name]", name)
    visitor.press("Play Cluk Cluk")
    visitor.press("Pass", until=lambda: f"{name} passes" in visitor.text(".commentary"))

    visitor.press("Play")
    visitor.press("Play Piou Piou")
    visitor.see(".banner", "Your move!")
    visitor.driver.refresh()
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
    visitor.press("Dispute this moment")
    visitor.type("dialog textarea", "I never get a nest.")
    visitor.press("File the dispute")
    visitor.see(".dispute", "I never get a nest.")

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


def main(browser):
    with (
        tempfile.TemporaryDirectory() as folder,
        Serve(Path(folder) / "data") as server,
        start(browser, server.url) as driver,
    ):
        for url in (server.url, f"http://{PLAIN_HOST}"):
            try:
                walk(Visitor(driver), url)
            except WebDriverException:
                print(driver.current_url, Visitor(driver).text("body"), sep="\n")
                raise
            is_secure = driver.execute_script("return isSecureContext")
            version = driver.capabilities["browserVersion"]
            print(f"{browser} {version} passed at {url} (secure context: {is_secure})")


if __name__ == "__main__":
    main(sys.argv[1])

"""A user with a browser profile and an API client."""

import json
import secrets

import httpx
from playwright.sync_api import expect

PLAIN_HOST = "farm.test"
"""Another name for loopback. A browser treats it like plain http on a home network."""

PHONE = {"width": 360, "height": 640}
DESKTOP = {"width": 1200, "height": 800}

NO_TAP_GUARD = 'try { localStorage["roost.settleMs"] = 0 } catch {}'


def unique_name(name):
    return f"{name}-{secrets.token_hex(2)}"


class User:
    def __init__(
        self, chromium, site, *, name=None, plain_http=False, script=None, hasty=True, **options
    ):
        """A `hasty` user may tap a button at once; the app ignores that for half a second."""
        self.url = site.url.replace("127.0.0.1", PLAIN_HOST) if plain_http else site.url
        self.name, self.errors, self.expected_errors = name, [], []
        self.api = httpx.Client(base_url=site.url, trust_env=False, verify=False, timeout=30)
        defaults = {"viewport": DESKTOP, "reduced_motion": "reduce"}
        self.context = chromium.new_context(**defaults | options, storage_state=self._sign_up())
        if hasty:
            self.context.add_init_script(NO_TAP_GUARD)
        if script:
            self.context.add_init_script(script)
        self.page = self.context.new_page()
        self.page.on("console", self._record_error)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))

    def _sign_up(self):
        if self.name is None:
            return None
        player = self.post("/v1/players", name=self.name)
        self.token = player["token"]
        self.api.headers["Authorization"] = f"Bearer {player['token']}"
        stored = [{"name": "roost.players", "value": json.dumps([player])}]
        return {"cookies": [], "origins": [{"origin": self.url, "localStorage": stored}]}

    def _record_error(self, message):
        is_expected = any(text in message.text for text in self.expected_errors)
        # On a busy machine an analysis may not be ready at first, and the app asks again.
        is_expected |= "503" in message.text and message.location["url"].endswith("/analysis")
        if message.type in ("error", "warning") and not is_expected:
            self.errors.append(message.text)

    def close(self):
        self.context.close()
        self.api.close()

    def open(self, fragment):
        self.page.goto(f"{self.url}/{fragment}")

    def run(self, modules, function, argument=None):
        """Call a JavaScript function with the exports of `modules` (names, separated by spaces).

        The argument travels as JSON, which is far quicker than Playwright's own encoding.
        """
        call = f"""async ([names, json]) => {{
            const loading = names.map((name) => import(`./static/js/${{name}}.js`));
            const {{ GAMES, loadGame }} = await import("./static/js/games/registry.js");
            await Promise.all([...GAMES.keys()].map(loadGame));
            const exports = Object.assign({{}}, ...(await Promise.all(loading)));
            return JSON.stringify(await ({function})(exports, JSON.parse(json)));
        }}"""
        return json.loads(self.page.evaluate(call, [modules.split(), json.dumps(argument)]))

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def unfold_disputes(self):
        """In a game against the house, they are out of the way."""
        self.page.get_by_text("Something wrong?").click()

    def seek_bar(self):
        return self.page.get_by_role("slider", name="Event", exact=True)

    def get(self, path):
        return self.api.get(path).raise_for_status().json()

    def post(self, path, **body):
        return self.api.post(path, json=body).raise_for_status().json()

    def create_table(self, game, seats, **options):
        """A table at which this user has seat 0."""
        options = {"bot_delay_ms": 0, "move_seconds": 300, **options}
        game_id = self.post("/v1/games", game=game, seats=[{}, *seats], options=options)["id"]
        self.post(f"/v1/games/{game_id}/join")
        return game_id

    def snapshot(self, game_id):
        return self.get(f"/v1/games/{game_id}")

    def wait_for_seq(self, seq):
        expect(self.page.locator(".banner")).to_have_attribute("data-seq", str(seq))

    def hand(self):
        cards = self.page.locator(".hand-controls [aria-label=Hand] [data-card]")
        return cards.evaluate_all("cards => cards.map((card) => card.dataset.card)")

    def open_file(self, content):
        self.expected_errors.append("404")  # the app asks whether the server has that game
        self.open("#/replays")
        file = {"name": "game.json", "mimeType": "application/json", "buffer": content}
        self.page.locator("input[type=file]").set_input_files(file)

    def overflow(self):
        return self.page.evaluate("document.documentElement.scrollWidth - innerWidth")

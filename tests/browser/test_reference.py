"""A reader of /docs plays a game by pressing Execute, and types nothing."""

from playwright.sync_api import expect

from service.api.openapi.references import reachable

USED = {
    "register",
    "create_game",
    "join",
    "command",
    "replay",
    "verify_replay",
    "create_ladder",
    "ladder",
}


def only_what_is_used(route):
    """Keep only these routes' requests. With the whole document, each click takes seconds."""
    whole = route.fetch().json()
    for path, operations in list(whole["paths"].items()):
        whole["paths"][path] = {
            method: operation | {"responses": {"default": {"description": "Any"}}}
            for method, operation in operations.items()
            if operation["operationId"] in USED
        }
    schemas = whole["components"]["schemas"]
    whole["components"]["schemas"] = {n: schemas[n] for n in reachable(whole["paths"], schemas)}
    route.fulfill(json=whole)


class Reader:
    def __init__(self, user):
        self.page = user.page

    def open(self, operation_id):
        block = self.page.locator(f'.opblock[id$="-{operation_id}"]')
        if "is-open" not in block.get_attribute("class"):
            block.locator(".opblock-summary-control").click()
        expect(block.locator("button.execute")).to_be_visible()
        return block

    def execute(self, operation_id, example=None):
        block = self.open(operation_id)
        if example:
            block.locator(".opblock-section-request-body .examples-select select").select_option(
                example
            )
        with self.page.expect_response("**/v1/**") as answer:
            block.locator("button.execute").click()
        assert answer.value.ok, answer.value.text()
        expect(block.locator(".loading-container")).to_have_count(0)
        expect(block.locator(".live-responses-table")).to_be_visible()
        return answer.value.json()


def test_the_examples_work_in_order(new_user):
    user = new_user()
    user.page.route("**/openapi.json", only_what_is_used)
    user.open("docs")
    user.api.post("/v1/players", json={"name": "ada"})  # an earlier reader
    reader = Reader(user)
    reader.execute("register")
    assert reader.execute("create_game")["options"]["move_seconds"] is None
    assert reader.execute("join")["status"] == "running"
    assert reader.execute("command")["events"][0]["data"]["move"] == {"type": "pass"}
    assert reader.execute("command", "resign")["result"]["reason"] == "forfeit"
    game_id = reader.execute("replay")["id"]
    report = reader.execute("verify_replay")
    assert (report["id"], report["valid"]) == (game_id, True)

    reader.execute("create_game", "Piou Piou against a bot, with no clock")
    legal = reader.execute("join")["legal"]
    assert reader.execute("command")["events"][0]["data"]["move"] in legal
    assert reader.execute("create_ladder")["id"] == reader.execute("ladder")["id"]

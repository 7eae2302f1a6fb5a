"""The app is ordinary Flask: its hooks and its routing work as Flask documents them."""

from service.api.app import create_app
from service.api.callers import Call
from service.api.routing import ApiBlueprint, Nothing
from service.players.accounts import Accounts


def test_an_after_request_hook_can_set_a_header(real_world):
    app = create_app(real_world.service)

    @app.after_request
    def add_header(response):
        response.headers["X-Added"] = "yes"
        return response

    for path in ("/v1/rules", "/v1/games/nothing", "/"):
        with app.test_client().get(path) as answer:
            assert answer.headers["X-Added"] == "yes"


def test_a_route_is_given_its_path_parameters_and_the_use_cases_that_it_names(real_world):
    blueprint, ada = ApiBlueprint("Tests", "tests.pairs"), real_world.player("Ada")

    @blueprint.add("GET /pairs/{first}/and/{second}", Nothing, player=True)
    def pair(call: Call, first: str, second: str, accounts: Accounts) -> list[str]:
        return [call.caller.player.name, accounts.registered_name(first, "first"), second]

    app = create_app(real_world.service)
    app.register_blueprint(blueprint)
    answer = app.test_client().get("/pairs/ADA/and/bo", headers=ada.headers())
    assert answer.json == ["Ada", "Ada", "bo"]

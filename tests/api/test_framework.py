"""The app is ordinary Flask: its hooks and its routing work as Flask documents them."""

from domain.games.registry import GAMES
from service.api.app import create_app
from service.api.routing import ApiBlueprint, Nothing
from service.moderation.admin import Note
from service.settings import Limits
from service.storage.game_search import GameSearch


def test_an_after_request_hook_can_set_a_header(real_world):
    app = create_app(real_world.service)

    @app.after_request
    def add_header(response):
        response.headers["X-Added"] = "yes"
        return response

    for path in ("/v1/rules", "/v1/games/nothing", "/"):
        with app.test_client().get(path) as answer:
            assert answer.headers["X-Added"] == "yes"


def client_with(world, blueprint):
    app = create_app(world.service)
    app.register_blueprint(blueprint)
    return app.test_client()


def test_a_route_is_given_the_call_the_use_cases_and_its_path_parameters(real_world):
    blueprint, ada = ApiBlueprint("Tests", "tests.pairs"), real_world.player("Ada")

    @blueprint.add("GET /pairs/{first}/and/{second}", Nothing, player=True)
    def pair(call, uses, first, second):
        return [call.caller.player.name, uses.accounts.registered_name(first, "first"), second]

    answer = client_with(real_world, blueprint).get("/pairs/ADA/and/bo", headers=ada.headers())
    assert answer.json == ["Ada", "Ada", "bo"]


def test_a_route_that_knows_nothing_of_bans_hiding_or_limits_obeys_them(real_world):
    world, blueprint = real_world.node(limits=Limits(games=1)), ApiBlueprint("Tests", "tests.new")
    (shown, (troll, _)), (hidden, _) = world.seated(), world.seated()
    world.service.admin.ban(troll.name, Note("root"))
    world.service.admin.hide(hidden[-24:], Note("root"))

    @blueprint.add("GET /new/{game}", Nothing)
    def read(call, uses, game):
        one = uses.game_queries.moment(game, call.caller, None)
        return {"deep": [{"one": one}], "all": uses.game_queries.search(GameSearch(), 9, None)}

    @blueprint.add("POST /new", Nothing, player=True)
    def create(call, uses):
        return uses.lobby.create(call.caller, GAMES["piou-piou"], [{}, {}], {})

    client, headers = client_with(world, blueprint), world.player().headers()
    answer = client.get(f"/new/{shown[-24:]}")
    assert answer.json["deep"][0]["one"]["creator"] == "[banned 1]"
    assert [game["id"] for game in answer.json["all"]["games"]] == [shown[-24:]]
    assert f'"{troll.name}"' not in answer.text
    assert client.get(f"/new/{hidden[-24:]}").status_code == 404
    assert [client.post("/new", headers=headers).status_code for _ in range(2)] == [200, 429]


def test_a_result_that_nothing_presents_is_not_sent(real_world):
    blueprint, (game, _) = ApiBlueprint("Tests", "tests.raw"), real_world.seated()

    @blueprint.add("GET /raw", Nothing)
    def raw(call, uses):
        return {"table": uses.game_queries.open(game[-24:], call.caller).table}

    assert client_with(real_world, blueprint).get("/raw").status_code == 500

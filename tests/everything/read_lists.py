"""Reads the lists, a player's own pages and profiles, and checks what they have and lack."""

from collections import Counter, defaultdict
from urllib.parse import urlencode

import orjson

from domain.log.timestamps import to_millis
from tests.everything import expected, searches
from tests.everything.read_feeds import my_feed, public_feed
from tests.everything.read_games import check_turn_messages, check_turns, turns_of

_OFFERED_SECONDS = 300
_NOTED_EVERY = 30
_MOST_REPLAYS = 4


def _all_pages(run, viewer, route, field, **query):
    found, query = [], {**query, "limit": run.dice.choice([7, 50, 50])}
    while (answer := run.read(viewer, route, **query)).ok:
        found += [item["id"] for item in answer.json[field]]
        if answer.json["next"] is None:
            break
        run.expect(len(answer.json[field]) == query["limit"], f"{route}: a page is not full")
        query["cursor"] = answer.json["next"]
    return found


def _check_ids(run, what, found, must, may=None, detail=""):
    may = must if may is None else may
    run.expect(must <= set(found), f"{what} lacks something", f"{must - set(found)} {detail}")
    run.expect(set(found) <= may, f"{what} has too much", f"{set(found) - may} {detail}")
    run.expect(len(found) == len(set(found)), f"{what} has a repeat", detail)


def _check_list(run, what, found, must, may=None, detail=""):
    _check_ids(run, what, found, must, may, detail)
    run.expect(found == sorted(found, reverse=True), f"{what} is not newest first", detail)


def public_games(run, viewer):
    filters = searches.any_filters(run, viewer)
    found = _all_pages(run, viewer, "GET /v1/games", "games", **filters)
    wanted = searches.public_games(run.model, viewer, filters)
    _check_list(run, "/v1/games", found, *wanted, f"for {viewer} with {urlencode(filters)}")


def replays(run, viewer):
    filters = searches.any_filters(run, viewer)
    must, may = (
        {it for it in ids if run.model.games[it].table.result}
        for ids in searches.public_games(run.model, viewer, filters)
    )
    if len(may) > _MOST_REPLAYS:
        filters["cursor"] = cursor = sorted(may)[_MOST_REPLAYS]
        must, may = ({it for it in ids if it < cursor} for ids in (must, may))
    lines = run.read(viewer, "GET /v1/replays", **filters).content.splitlines()
    files = [it for it in map(orjson.loads, lines) if it.get("format") != "roost-evidence"]
    _check_list(run, "/v1/replays", [it["id"] for it in files], must, may, filters)
    for file in files:
        is_right = file.get("events") == run.model.games[file["id"]].events
        run.expect(is_right, "/v1/replays differs from the log")


def open_tables(run, viewer):
    found = [it["id"] for it in run.read(viewer, "GET /v1/open-tables").json["games"]]
    model, since = run.model, run.time.now() - _OFFERED_SECONDS
    may = [
        game
        for game in model.games_that_are("waiting")
        if game.names("open") and not game.invite and not model.is_hidden_from(viewer, game.id)
    ]
    must = {
        game.id
        for game in may
        if max(to_millis(game.table.created_at) / 1000 - 1, game.visited - _NOTED_EVERY) > since
        and not model.is_hidden(game)
    }
    _check_list(run, "/v1/open-tables", found, must, {game.id for game in may})


def ladders(run, viewer):
    model = run.model
    public = [it for it, ladder in model.ladders.items() if not ladder.terms["private"]]
    may = {it for it in public if not model.is_hidden_from(viewer, it)}
    found = _all_pages(run, viewer, "GET /v1/ladders", "ladders")
    _check_list(run, "/v1/ladders", found, may - set(model.hidden), may)


def profile(run, viewer):
    model, name = run.model, run.dice.choice([*run.model.players, "random"])
    answer = run.read(viewer, "GET /v1/players/{name}", run.dice.choice([name, name.upper()]))
    run.expect(answer.ok == (name not in model.banned), "a profile is there at the wrong time")
    if not answer.ok:
        return
    counts = defaultdict(Counter)
    for game in model.games_that_are("finished"):
        table, winners = game.table, set(game.table.result["winners"])
        seats = {number for number, seat in enumerate(table.seats) if seat.name == name}
        is_hosted = game.ladder and model.ladders[game.ladder].terms["hosted"]
        if seats and winners and not is_hosted and not table.options["private"]:
            won, lost = bool(seats & winners), bool(seats - winners)
            for key in (table.game.name, game.ladder):
                counts[key].update(played=1, won=won, lost=lost, shared=won and len(winners) > 1)
    listed = {it["id"]: it for it in answer.json["ladders"]}
    for key, shown in [*((it["game"], it) for it in answer.json["records"]), *listed.items()]:
        wanted = {field: counts[key][field] for field in ("played", "won", "shared", "lost")}
        if ladder := model.ladders.get(key):
            title = expected.ladder_summary(model, ladder)["name"]
            wanted |= {"name": title, "status": ladder.status}
        run.same({field: shown[field] for field in wanted}, wanted, "a profile")
    must = {it for it in model.ladders if counts[it]["played"] and it not in model.hidden}
    may = {it for it, ladder in model.ladders.items() if not ladder.terms["private"]}
    _check_list(run, "a profile's ladders", list(listed), must, may)


def fixed_pages(run, viewer):
    aliases = run.read(viewer, "GET /v1/aliases").json["aliases"]
    wanted = sorted(map(run.model.shown_name, run.model.banned))
    run.expect(sorted(aliases.values()) == wanted, "/v1/aliases is wrong", aliases)
    rules = run.dice.choice(run.read(viewer, "GET /v1/rules").json["games"])
    run.same(run.read(viewer, "GET /v1/rules/{game}", rules["name"]).json, rules, "a game's rules")
    run.expect(run.read(viewer, "GET /healthz").ok, "a node is not healthy")


def me(run, name):
    shown = run.read(name, "GET /v1/me").json
    games = [game for game in run.model.games.values() if not game.table.result]
    own = {game.id: game.table.seq for game in games if name in game.names("player", "reserved")}
    found = {it["id"]: it["seq"] for it in shown["games"]}
    run.expect(found == own, "/v1/me has the wrong games", f"{found}, expected {own}")
    hosted = {game.id for game in games if game.table.created["creator"] == name}
    _check_ids(run, "/v1/me's hosted", [it["id"] for it in shown["hosted"]], hosted)


def my_games(run, name):
    filters = searches.any_filters(run, name)
    found = _all_pages(run, name, "GET /v1/me/games", "games", **filters)
    wanted = searches.own_games(run.model, name, filters)
    _check_list(run, "/v1/me/games", found, wanted, detail=f"for {name} with {urlencode(filters)}")


def my_disputes(run, name):
    filed = [it for game in run.model.games.values() for it in game.disputes.values()]
    found = _all_pages(run, name, "GET /v1/me/disputes", "disputes")
    _check_ids(run, "/v1/me/disputes", found, {it["id"] for it in filed if it["name"] == name})


def my_ladders(run, name):
    own = {it for it, ladder in run.model.ladders.items() if ladder.terms["creator"] == name}
    _check_list(run, "/v1/me/ladders", _all_pages(run, name, "GET /v1/me/ladders", "ladders"), own)


def my_stream(run, name):
    wanted = turns_of(run.model, name)
    answer = run.read(name, "GET /v1/me/stream", joins="true")
    found = answer.messages(enough=len(wanted))
    answer.close()
    check_turn_messages(run, name, found)
    _check_ids(run, "/v1/me/stream", [it["id"] for it in found], wanted)


def my_turns(run, name):
    games = list(run.model.games)
    batch = {"following": dict.fromkeys(run.dice.sample(games, min(len(games), 4)))}
    if (answer := run.read(name, "POST /v1/commands", body=batch)).ok:
        check_turns(run, name, batch, answer)


def my_tables(run, name):
    """Follow a host's tables, by a batch and by a stream."""
    games = [it for it in run.model.games.values() if it.table.created["creator"] == name]
    seen = {it.id: it.table.seq - run.dice.randrange(2) for it in games[-6:] if run.chance(0.5)}
    unfinished = {it.id for it in games if not it.table.result}
    if (answer := run.read(name, "POST /v1/commands", body={"hosted": seen})).ok:
        same = {it.id for it in games if it.id in unfinished and seen.get(it.id) == it.table.seq}
        found = [it["id"] for it in answer.json["hosted"]]
        _check_ids(run, "a batch's hosted", found, (unfinished | set(seen)) - same)
    answer = run.read(name, "GET /v1/me/stream", hosted="true", joins="true")
    found = answer.messages()
    answer.close()
    check_turn_messages(run, name, found)
    wanted = unfinished | turns_of(run.model, name)
    _check_ids(run, "a host's stream", [it["id"] for it in found], wanted)


FOR_ANYONE = (public_games, replays, open_tables, ladders, profile, fixed_pages, public_feed)
FOR_PLAYERS = (me, my_games, my_disputes, my_ladders, my_stream, my_turns, my_feed, my_tables)

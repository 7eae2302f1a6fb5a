"""The checks that every answer gets, whichever step asked for it.

Each game, dispute and ladder in an answer must be what the model gives for that viewer. So all ways
to read a thing agree, on both nodes. The rest is searched for what the viewer must not see.
"""

import orjson

from tests.everything import expected
from tests.everything.model import WORD, plain
from tests.everything.steps import FREE_TEXT

GAME_WORDS = ("fox", "hen")
"""Players' names that the server's own text has too. Only exact comparisons can judge them."""

STUDENT_ID = "matric-"

_SIGNED_ROUTES = (
    "/events",
    "/stream",
    "/commitment",
    "/replay",
    "/evidence",
    "/replays",
    "/verify",
)
_SIGNED_FIELDS = ("events", "receipt", "opened", "late", "note")
_ONLY_IDS = ("rematch_of", "playing", "uncounted")
"""These repeat ids from signed logs, and verifiers compare them, so they may name a hidden game."""
_BESIDE_A_SNAPSHOT = ("now", "events", "receipt", "opened", "prev", "salts")


def check_answer(run, viewer, request, answer, may_open):
    """Check an answer. `may_open` says whether the viewer had access when they asked."""
    _check_access(run, viewer, request, answer, may_open)
    check_content(run, viewer, request, answer.json, answer.text)


def check_content(run, viewer, request, value, text):
    """Check one JSON value or one text that `viewer` was sent."""
    _check_secrets(run, viewer, request, text)
    if request.route.endswith(_SIGNED_ROUTES) and request.route != "GET /v1/me/stream":
        return
    for part in _objects_in(value):
        _check_object(run, viewer, request.route, part)
    if run.model.banned or run.model.hidden:
        unsigned = text if value is None else orjson.dumps(_unsigned(value)).decode()
        _check_restrictions(run, viewer, request, unsigned, answer_is_error=_is_error(value))


def _check_access(run, viewer, request, answer, may_open):
    model, route, status = run.model, request.route, answer.status
    run.expect(status < 500, f"{route} fails", answer.text)
    if status == 429:
        run.expect("Retry-After" in answer.headers, f"{route}: a 429 has no Retry-After")
    elif viewer in model.banned:
        run.expect(status == 401, f"{route} lets a banned player in", answer.text)
    elif "{id}" in route and may_open:
        missing = "no such game", "no such ladder"
        is_missing = status == 404 and answer.json["detail"].startswith(missing)
        run.expect(not is_missing, f"{route} is closed to one who may see it", answer.text)
    elif "{id}" in route:
        run.expect(status == 404, f"{route} is not 404 for an outsider", answer.text)


def _check_secrets(run, viewer, request, text):
    for game in run.model.games.values():
        if not game.table.result and game.seed in text:
            run.expect(False, f"{request.route} shows a seed before the end")
        if game.invite and game.invite in text:
            was_member = any(viewer == seat.name for it in game.tables for seat in it.seats)
            is_member = viewer and (was_member or viewer in game.members())
            run.expect(is_member, f"{request.route} shows a stranger an invite")
    for player in run.model.players.values():
        if player.name != viewer and request.route != "POST /v1/players":
            run.expect(player.token not in text, f"{request.route} shows another's token")
        for made in player.other_tokens.values():
            run.expect(made["token"] not in text, f"{request.route} shows a token again")
    if request.route.endswith(("standings.csv", "invitations.csv")) and STUDENT_ID in text:
        is_host = viewer == run.model.ladders[request.subject].terms["creator"]
        run.expect(is_host, f"{request.route} shows a student id to another than the host")
    elif request.route != "POST /v1/class-lists":
        run.expect(STUDENT_ID not in text, f"{request.route} shows a student id")
    run.expect(run.entry_code not in text, f"{request.route} shows an entry code")


def _check_restrictions(run, viewer, request, text, answer_is_error):
    model, sent = run.model, plain(f"{request} {request.body} {request.query}")
    kept = set().union(*map(model.namesakes, model.ladders.values()))
    if request.route.endswith(("invitations.csv", "/submissions", "{submission}")):
        kept = model.closed
    for banned in (it for it in model.banned if it not in kept):
        # Others' free text keeps a closed name. The exact comparisons judge that text.
        shown = plain(FREE_TEXT.sub("", text) if banned in model.closed else text)
        name = plain(banned)
        if name in shown and name not in GAME_WORDS and not (answer_is_error and name in sent):
            where = "an error of " * answer_is_error + request.route
            run.expect(name not in WORD.findall(shown), f"{where} shows a banned name", text)
    disputed = _disputed_by(model, viewer) if request.route == "GET /v1/me/disputes" else ()
    for some_id in (*model.games, *model.ladders) if model.hidden else ():
        if some_id in text and some_id not in sent and some_id not in disputed:
            kind = f"{request.route} names a hidden game or ladder to an outsider"
            run.expect(not model.is_hidden_from(viewer, some_id), kind, f"{some_id} in {text}")


def _disputed_by(model, name):
    """Return the ids of the games that a player has disputed, though they may since have left."""
    return {
        game_id
        for game_id, game in model.games.items()
        if any(it["name"] == name for it in game.disputes.values())
    }


def _check_object(run, viewer, route, part):
    model = run.model
    if "cursor" in part:
        _check_feed_entry(run, route, part)
    elif "commitment" in part and "seats" in part:
        _check_game(run, viewer, route, part)
    elif "filed_at" in part:
        _check_dispute(run, route, part)
    elif part.get("type") == "ruled":
        ladder = model.ladders[model.games[part["game"]].ladder]
        run.same(part, expected.ruling(model, ladder, part["dispute"]), f"{route}: a ruling")
    elif "standings" in part:
        wanted = expected.ladder_page(model, part["id"], part["seq"])
        run.same(part, wanted, f"{route}: a ladder")
    elif "phase" in part:
        wanted = expected.ladder_summary(model, model.ladders[part["id"]])
        run.same(part, wanted, f"{route}: a ladder's summary")


def _check_game(run, viewer, route, shown):
    game = run.model.games[shown["id"]]
    unjudged = [*_BESIDE_A_SNAPSHOT]
    if "seq" in shown:
        what, wanted = "a snapshot", expected.snapshot(run.model, viewer, game, shown["seq"])
        if shown["seq"] < game.table.seq:
            unjudged.append("invite")  # the viewer may have been a member only then, or only now
    else:
        what, wanted = "a summary", expected.summary(run.model, game)
    if game.is_voided and not shown["result"]:
        unjudged.append("voided")  # it is promised only for a game that has ended
    judged = ({name: it[name] for name in it if name not in unjudged} for it in (shown, wanted))
    run.same(*judged, f"{route}: {what}")
    for event in shown.get("events", ()):
        run.same(event, expected.event(game, shown["you"], event["seq"]), f"{route}: an event")


def _check_feed_entry(run, route, shown):
    game, dispute = run.model.games[shown["game"]["id"]], shown.get("dispute")
    key = shown["type"], dispute and dispute["id"]
    entries = [it for it in game.feed if (it.type, it.dispute) == key]
    if run.expect(entries, f"{route} has an entry for what did not happen", shown):
        wanted = expected.summary(run.model, game, entries[0].seq)
        voided = {"voided": True} if shown["type"] == "voided" else {}
        run.same(shown["game"], wanted | voided, f"{route}: an entry's game")
    if dispute:
        _check_dispute(run, route, dispute)


def _check_dispute(run, route, shown):
    game = run.model.games[shown["game"]]
    wanted = expected.dispute(run.model, game, shown["id"])
    if route.startswith("POST") and shown["status"] == "open":
        wanted |= {"status": "open", "ruling": None}  # a repeat gets the first answer
    run.same({name: shown[name] for name in wanted}, wanted, f"{route}: a dispute")
    if "story" in shown:
        run.expect(shown["report"]["valid"], f"{route}: a dispute's audit fails", shown["report"])
        story = expected.story(run.model, game, shown["report"]["events"])
        lines = {line["seq"]: line["text"] for line in shown["story"]["lines"]}
        wanted = [story[seq] for seq in lines]
        run.same({"story": list(lines.values())}, {"story": wanted}, f"{route}: a dispute")


def _objects_in(value):
    """Yield the objects in a JSON value, without going into a game, a dispute or a ladder."""
    if isinstance(value, list):
        for item in value:
            yield from _objects_in(item)
    elif isinstance(value, dict):
        yield value
        if value.keys().isdisjoint(("commitment", "cursor", "filed_at", "phase")):
            for item in value.values():
                yield from _objects_in(item)


def _unsigned(value):
    if isinstance(value, list):
        return [_unsigned(item) for item in value]
    if isinstance(value, dict):
        left_out = (*_SIGNED_FIELDS, *_ONLY_IDS)
        return {name: _unsigned(it) for name, it in value.items() if name not in left_out}
    return value


def _is_error(value):
    return isinstance(value, dict) and "code" in value and "detail" in value

"""Steps in play: moves alone and in batches, resigning, repeats, open streams and time."""

from typing import NamedTuple

from domain.table.views import snapshot
from tests.everything import expected
from tests.everything.invariants import any_viewer, settle
from tests.everything.limits import LIMITS, RATE_SECONDS
from tests.everything.read_games import check_turn_messages, check_turns, seat_of
from tests.everything.steps import anyone, step
from tests.everything.steps_tables import signature
from tests.everything.web import Answer, Request

_COMMANDS = "POST /v1/games/{id}/commands"
_KEYS_LAST = 23 * 3600


def _awaited(game):
    return [game.table.seats[seat].name for seat in game.table.awaited("player")]


def _command(run, name, game, move=None):
    """Return a command for a game, and whether it must be accepted. A few are stale or illegal."""
    table = game.table
    legal = snapshot(table, table.seat_of(name), table.at)["legal"]
    is_sound = bool(legal)
    if move:
        seat = table.seat_of(name)
        is_sound = table.status == "running" and seat is not None
        is_sound = is_sound and table.seats[seat].left_at is None
    move = move or run.dice.choice(
        legal or [{"type": "lay" if "piou" in table.game.name else "pass"}]
    )
    command = {**move, "step": max(table.wait.step, 1), **signature(run, name, game, move)}
    if table.wait.step > 1 and run.chance(0.07):
        return {**command, "step": run.dice.randrange(1, table.wait.step)}, False
    return command, is_sound


def _check_outcome(run, name, status, is_sound, detail):
    if status != 429 and name not in run.model.banned:
        wrong = "a sound command is refused" if is_sound else "an unsound command is accepted"
        run.expect((status == 200) == is_sound, wrong, detail)


def _play(run, name, game, move=None):
    (command, is_sound), seq = _command(run, name, game, move), game.table.seq
    answer = run.act(name, _COMMANDS, game.id, command)
    _check_outcome(run, name, answer.status, is_sound, answer.text)
    if answer.ok:
        found = [event["seq"] for event in answer.json["events"]]
        wanted = list(range(seq + 1, game.table.seq + 1))
        run.expect(found and found == wanted, "a command's answer lacks its events")


@step(12)
def move(run):
    if game := run.pick(filter(_awaited, run.model.games_that_are("running"))):
        for _ in range(run.dice.choice([1, 1, 4])):
            if _awaited(game):
                _play(run, anyone(run, *_awaited(game)), game)


@step(4)
def resign(run):
    if game := run.pick(run.model.games_that_are("running")):
        _play(run, anyone(run, *game.names("player")), game, {"type": "resign"})


@step(7)
def move_in_a_batch(run):
    running = run.model.games_that_are("running")
    name = anyone(run, *(name for game in running for name in _awaited(game)))
    games = [game for game in running if name in _awaited(game) and run.chance(0.9)]
    if (other := run.pick(run.model.games.values())) and other not in games and run.chance(0.3):
        games.append(other)
    resigning = {"type": "resign"}
    commands = [_command(run, name, it, resigning if run.chance(0.1) else None) for it in games]
    items = [
        {"game": game.id, "command": command, "key": f"key-{next(run.numbers)}"}
        for game, (command, _) in zip(games, commands, strict=True)
    ]
    batch = {"commands": items, "following": {other.id: None} if other else {}}
    batch["events_after"] = {game.id: max(game.table.seq - 3, 0) for game in running[-20:]}
    before = [(game.table.seq, run.model.may_open(name, game.id)) for game in games]
    answer = (run.send if items else run.insist)(name, Request("POST /v1/commands", body=batch))
    if not answer.ok:
        return
    outcomes = zip(games, items, commands, before, answer.json["results"], strict=True)
    for game, item, (_, is_sound), (seq, may_open), result in outcomes:
        status = result["status"]
        _check_outcome(run, name, status, is_sound, result)
        run.expect((status == 200) == (game.table.seq > seq), "a batch's result is not the log's")
        is_right = status == 429 or (status == 404) != may_open
        run.expect(is_right, "a batch gives the wrong players access", result)
        if status == 200:
            alone = Request(_COMMANDS, game.id, item["command"], key=item["key"])
            run.repeatable.append((name, alone, result["answer"], run.time.now()))
    check_turns(run, name, batch, answer)


@step(4)
def repeat_a_request(run):
    """Send an earlier request again with its key. A command may come back in a batch."""
    recent = [it for it in run.repeatable if run.time.now() - it[3] < _KEYS_LAST]
    if not recent:
        return
    name, request, first, _ = run.pick(recent)
    if request.route == "POST /v1/quick-match" and not first["table"]:
        return  # only a request that got a table is remembered
    may_open = run.model.may_open(name, request.subject, request.invite)
    if request.route == _COMMANDS and run.chance(0.5):
        item = {"game": request.subject, "key": request.key, "command": request.body}
        answer = run.send(name, Request("POST /v1/commands", body={"commands": [item]}))
        result = answer.json["results"][0] if answer.ok else {"status": answer.status}
        status, again = result["status"], result.get("answer")
    else:
        answer = run.send(name, request)
        status, again = answer.status, answer.json
    run.expect(not answer.changed, f"a repeat of {request.route} changes something", answer.changed)
    if status < 300:
        run.same(_identity(again), _identity(first), f"a repeat of {request.route}")
    elif status != 429 and may_open and name not in run.model.banned:
        run.expect(False, f"a repeat of {request.route} is refused", answer.text)


def _identity(shown):
    """Return the parts of an answer that no later ban, hiding or ruling may change."""
    if "table" in shown:
        return {"id": shown["table"] and shown["table"]["id"]}
    return {field: shown.get(field) for field in ("id", "seq", "events", "receipt", "row")}


class OpenStream(NamedTuple):
    answer: Answer
    viewer: str | None
    token: str | None
    game: object  # None for a player's stream
    after: int
    shut_outs: int


@step(2)
def open_a_stream(run):
    """Open a stream, and leave it open while other steps are taken."""
    game = run.pick(it for it in run.model.games.values() if not it.table.result)
    viewer = any_viewer(run, game.members() if game else ())
    if game and (viewer is None or run.chance(0.7)):
        answer = run.read(viewer, "GET /v1/games/{id}/stream", game.id, after=game.table.seq - 1)
        if answer.ok:
            answer.messages(enough=1)
    elif viewer:
        game, answer = None, run.read(viewer, "GET /v1/me/stream")
        check_turn_messages(run, viewer, answer.messages())
    else:
        return
    if answer.ok:
        token = viewer and run.model.players[viewer].token
        after = game and game.table.seq
        run.streams.append(OpenStream(answer, viewer, token, game, after, run.shut_outs))


@step(2)
def read_an_open_stream(run):
    """Check that a stream has kept up, or has ended if its reader has lost the right to it."""
    if not run.streams:
        return
    answer, viewer, token, game, after, shut_outs = run.streams.pop(0)
    model, found = run.model, answer.messages(heartbeats=3)
    answer.close()
    is_shut_out = viewer and (viewer in model.banned or model.players[viewer].token != token)
    if is_shut_out or (game and not model.may_open(viewer, game.id)):
        run.expect(answer.has_ended, "a stream goes on for one who has lost the right to it")
    elif game:
        wanted = expected.events(game, seat_of(viewer, game), after)
        if answer.has_ended and run.shut_outs > shut_outs:
            wanted = wanted[: len(found)]  # the right may have been lost, and given back since
        run.expect(found == wanted, "an open stream differs from the log", f"{viewer}, {game.id}")
    else:
        check_turn_messages(run, viewer, found)


@step(1)
def use_up_the_requests(run):
    """Make one request, and check that it counts as at least what docs/reference/limits.md says."""
    name, games = run.pick(run.model.free_players()), list(run.model.games)
    refused = [{"game": "0" * 24, "command": {"type": "resign"}}] * 64
    request, cost = run.dice.choice(
        [
            (Request("POST /v1/commands", body={"commands": refused}), 65),
            (Request("POST /v1/commands", body={"following": dict.fromkeys(games[-50:])}), 1),
            (Request("GET /v1/games", query={"limit": 200}), 5),
            (Request("GET /v1/me"), 5),
        ]
    )
    run.pass_time(round(RATE_SECONDS - run.time.now() % RATE_SECONDS + 0.01, 3))
    where = {"address": run.new_address(), "node": run.dice.randrange(2)}
    if not (answer := run.send(name, request, **where)).ok:
        return
    cost += len(answer.content) // 10_000 + len(answer.json.get("unknown", ()))
    viewer, big, small = None, Request("GET /v1/players/{name}", "nobody"), Request("GET /v1/rules")
    if request.route != "GET /v1/games":  # play is counted apart from reading
        big, small = (Request("POST /v1/commands", body={"commands": refused[:n]}) for n in (19, 0))
        viewer = name
    twenties, ones = divmod(LIMITS["address_requests"] - cost, 20)
    for filler in [big] * twenties + [small] * (ones + 1):
        last = run.send(viewer, filler, **where)
    detail = f"{len(answer.content)} bytes should count as {cost}"
    run.expect(last.status == 429, f"{request.route} is charged too little", detail)


@step(8)
def let_the_workers_run(run):
    run.pass_time(run.dice.choice([0.1, 2, 6]))
    settle(run)


@step(3)
def let_clocks_run_out(run):
    run.pass_time(run.dice.choice([16, 16, 61, 61, 130, 700, 3600]))
    settle(run)


@step(0.5)
def let_days_pass(run):
    run.pass_time(run.dice.choice([1, 1, 1, 31]) * 86_400)
    settle(run)

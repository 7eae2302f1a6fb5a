"""Reads a game in every way. `answers.py` compares what comes; these check that it is all there."""

from random import Random

import orjson

from domain.analysis.chances import values_in
from domain.analysis.report import analyse
from domain.games.interface import Position
from tests.everything import expected
from tests.everything.adapter import replay_problems
from tests.everything.answers import check_content
from tests.everything.web import Request
from tests.support.analysis import while_waiting

_GAME = "GET /v1/games/{id}"


def seat_of(viewer, game):
    return game.table.seat_of(viewer) if viewer else None


def snapshot(run, viewer, game, **how):
    """Read the newest snapshot, plainly or by one of the kinds of long poll."""
    seq = game.table.seq
    ways = [{}, {"at": seq}, {"after": seq - 1, "wait": 5}, {"after": seq, "wait": 0.01}]
    answer = run.read(viewer, _GAME, game.id, **how, **run.dice.choice(ways))
    if answer.ok:
        run.expect(answer.json["seq"] == seq, "a snapshot is out of date")


def past(run, viewer, game, **how):
    at = run.dice.randint(1, game.table.seq)
    if (answer := run.read(viewer, _GAME, game.id, **how, at=at)).ok:
        run.expect(answer.json["seq"] == at, "?at= gives another moment")


def events(run, viewer, game, **how):
    after = run.dice.randrange(game.table.seq)
    answer = run.read(viewer, f"{_GAME}/events", game.id, **how, after=after, limit=40)
    if answer.ok:
        wanted = expected.events(game, seat_of(viewer, game), after)[:40]
        run.expect(answer.json["events"] == wanted, "/events differs from the log")


def stream(run, viewer, game, **how):
    after = run.dice.randrange(game.table.seq)
    if (answer := run.read(viewer, f"{_GAME}/stream", game.id, **how, after=after)).ok:
        wanted = expected.events(game, seat_of(viewer, game), after)
        found = answer.messages(enough=len(wanted))
        answer.close()
        run.expect(found == wanted, "a game's stream differs from the log")


def commitment(run, viewer, game, **how):
    if (answer := run.read(viewer, f"{_GAME}/commitment", game.id, **how)).ok:
        found = answer.json["events"]
        is_right = found and found == expected.events(game, None)[: len(found)]
        run.expect(is_right, "/commitment differs from the log")


def hands(run, viewer, game, **how):
    table = run.dice.choice(game.tables)
    answer = run.read(viewer, f"{_GAME}/hands", game.id, **how, at=table.seq)
    places = table.created["seats"]
    is_open = bool(game.table.result) or all(place["kind"] == "bot" for place in places)
    if answer.status != 404 and run.expect(
        answer.ok == is_open, "/hands is open at the wrong time"
    ):
        seats = range(0 if table.state is None else len(places))
        wanted = [table.game.view(table.state, seat) for seat in seats]
        run.expect(not is_open or answer.json["views"] == wanted, "/hands differs from the log")


def disputes(run, viewer, game, **how):
    if viewer and (answer := run.read(viewer, f"{_GAME}/disputes", game.id, **how)).ok:
        found = [dispute["id"] for dispute in answer.json["disputes"]]
        run.expect(sorted(found) == sorted(game.disputes), "a game's disputes are not all there")


def replay(run, viewer, game, **how):
    """Check that a replay comes only after the end, is the log, and verifies with its evidence."""
    answer = run.read(viewer, f"{_GAME}/replay", game.id, **how)
    if answer.status == 404:
        return
    run.expect(answer.ok == bool(game.table.result), "a replay is given at the wrong time")
    if answer.ok:
        run.expect(answer.json["events"] == game.events, "a replay differs from the log")
        evidence = run.read(viewer, f"{_GAME}/evidence", game.id, **how).json
        problems = replay_problems(answer.json, evidence, run.public_keys)
        run.expect(not problems, "a replay does not verify", problems)
        if run.chance(0.1):
            report = run.read(None, "POST /v1/replays/verify", body=answer.json).json
            run.expect(report.get("valid"), "the server does not verify its own replay", report)


def analysis(run, viewer, game, **how):
    with while_waiting(lambda: run.servers.work(["analysis"])):
        answer = run.read(viewer, f"{_GAME}/analysis", game.id, **how)
    if answer.status != 404:
        run.expect(answer.ok == bool(game.table.result), "an analysis is given at the wrong time")
    if answer.ok:
        run.expect(answer.json == analyse(game.events), "an analysis differs from the log's")


def hint(run, viewer, game, **how):
    """Check that only an awaited player against the house gets a hint, and that it is the best."""
    if not viewer or (answer := run.read(viewer, f"{_GAME}/hint", game.id, **how)).status == 404:
        return
    table, seat = game.table, seat_of(viewer, game)
    is_alone = seat is not None and len(game.names("bot")) == len(table.seats) - 1
    wanted = 403 if game.ladder or not is_alone else 200 if seat in table.wait.seats else 409
    run.expect(answer.status == wanted, "a hint has the wrong status", answer.text)
    if answer.ok:
        shown = expected.snapshot(run.model, viewer, game, table.seq)
        values = values_in(Position(shown, expected.events(game, seat), Random(1)))
        best = {"step": table.wait.step, "move": shown["legal"][values.index(max(values))]}
        run.same({name: answer.json[name] for name in best}, best, "a hint")


WAYS = (snapshot, past, events, stream, commitment, hands, disputes, replay, analysis, hint)


def check_turn_messages(run, viewer, messages):
    for shown in messages:
        request = Request("GET /v1/me/stream")
        check_content(run, viewer, request, shown, orjson.dumps(shown).decode())


def turns_of(model, name):
    """Return the ids of the games that await a player's move, or that they must join."""
    return {
        game.id
        for game in model.games.values()
        if not game.table.result
        and (
            game.table.seat_of(name) in game.table.wait.seats
            or (game.ladder and name in game.names("reserved"))
        )
    }


def check_turns(run, name, batch, answer):
    """Check the turns in the answer to a batch that followed its games with null."""
    model, results = run.model, answer.json["results"]
    moved_in = {result["answer"]["id"] for result in results if "answer" in result}
    followed = {*batch.get("following", ()), *moved_in}
    own = {it for it in followed if name in model.games[it].names("player", "reserved")}
    wanted = turns_of(model, name) | {it for it in own if model.games[it].table.result}
    found = {shown["id"]: shown["seq"] for shown in answer.json["turns"]}
    newest = {it: model.games[it].table.seq for it in wanted}
    run.expect(found == newest, "a batch gives the wrong turns", f"{found}, expected {newest}")
    unknown = set(answer.json["unknown"])
    hosted = {it for it in followed if name in model.games[it].members()}
    is_right = followed - hosted <= unknown <= followed - own
    run.expect(is_right, "a batch gives the wrong unknown games", unknown)
    events = {
        it: expected.events(model.games[it], seat_of(name, model.games[it]), after)
        for it, after in batch.get("events_after", {}).items()
        if it in wanted
    }
    run.same(answer.json.get("events", {}), events, "a batch's events")

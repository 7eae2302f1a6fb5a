"""Follows the feeds from kept cursors, and checks that each entry came once and in order."""

from collections import defaultdict
from dataclasses import dataclass, field

import orjson

from domain.log.timestamps import to_millis
from tests.everything.answers import check_content
from tests.everything.limits import FEED_SECONDS
from tests.everything.web import Request


@dataclass
class Reader:
    """`passed` has, by game, how many of its entries are behind the cursor."""

    cursor: str = ""
    passed: dict = field(default_factory=dict)


def public_feed(run, viewer):
    _catch_up(run, viewer, None, "GET /v1/feed")


def my_feed(run, name):
    _catch_up(run, name, name, "GET /v1/me/feed")


def _catch_up(run, viewer, owner, route):
    reader, model = run.feed_readers.setdefault(owner, Reader()), run.model
    oldest = (run.time.now() - FEED_SECONDS) * 1000
    new = {it.id: it.feed[reader.passed.get(it.id, 0) :] for it in model.games.values()}
    read = _by_stream if run.chance(0.3) else _by_pages
    entries, cursor = read(run, viewer, route, reader.cursor)
    if cursor is None:
        is_old = any(to_millis(it.at) < oldest for each in new.values() for it in each)
        run.expect(reader.cursor and is_old, f"{route} refuses a cursor that is not too old")
        run.findings.reached["a cursor that is too old"] += 1
        del run.feed_readers[owner]
        return
    found = defaultdict(list)
    for entry in entries:
        found[entry["game"]["id"]].append((entry["type"], entry.get("dispute", {}).get("id")))
    for game in model.games.values():
        own = [it for it in new[game.id] if _is_for(model, owner, game, it)]
        may = [(it.type, it.dispute) for it in own]
        kept = sum(bool(reader.cursor) or to_millis(it.at) > oldest + 60_000 for it in own)
        got = found.pop(game.id, [])
        is_right = len(got) >= kept and got == may[len(may) - len(got) :]
        run.expect(is_right, f"{route} gives the wrong entries", f"{game.id}: {got}, not {may}")
        reader.passed[game.id] = len(game.feed)
    run.expect(not found, f"{route} has a game that is not stored", found)
    reader.cursor = cursor


def _is_for(model, owner, game, entry):
    if owner is None:
        is_public = not (game.table.options["private"] or model.is_hidden(game))
        return is_public and entry.type != "ruled"
    if entry.type == "ruled":
        return game.disputes[entry.dispute]["name"] == owner
    table = game.tables[entry.seq - 1]
    return owner in (table.created["creator"], *(it.name for it in table.seats if it.kind != "bot"))


def _by_pages(run, viewer, route, cursor):
    entries, limit = [], run.dice.choice([3, 50])
    while (answer := run.read(viewer, route, cursor=cursor, limit=limit)).ok:
        entries, cursor = entries + answer.json["entries"], answer.json["next"]
        if not answer.json["more"]:
            return entries, cursor
        run.expect(len(answer.json["entries"]) == limit, f"{route}: a page is not full")
    return entries, None


def _by_stream(run, viewer, route, cursor):
    answer = run.read(viewer, f"{route}/stream", cursor=cursor)
    if not answer.ok:
        return [], None
    entries = answer.messages()
    answer.close()
    for entry in entries:
        check_content(run, viewer, Request(route), entry, orjson.dumps(entry).decode())
    return entries, answer.last_id or cursor

"""What each viewer should be shown of a game, a dispute or a ladder, worked out from the model."""

import re
from collections import Counter

from domain.ladders.state import Ladder
from domain.ladders.tables import join_deadline
from domain.ladders.views import summary as ladder_terms
from domain.table import views
from domain.table.narration import narrate
from roost.evidence.protocol.seat_keys import bound_key
from tests.everything.adapter import fresh_standings

_ROW = re.compile(r"[\w@\u0300-\u036f]+")


def summary(model, game, seq=0):
    return _with_aliases(model, game, views.summary(game.tables[seq - 1]))


def snapshot(model, viewer, game, seq):
    """Return a snapshot without `now`."""
    table = game.tables[seq - 1]
    seat = table.seat_of(viewer) if viewer else None
    is_hosted = game.ladder and model.ladders[game.ladder].terms["hosted"]
    if is_hosted and game.table.result and not table.result:
        seat = None  # it was the runner's then
    shown = _with_aliases(model, game, views.snapshot(table, seat, table.at))
    del shown["now"]
    shown["seat_key"] = None if seat is None else bound_key(table.seats[seat].entropy)
    if viewer and table is game.table and table.seat_of(viewer, "reserved") is not None:
        shown["join_by"] = join_deadline(table)
    if viewer and viewer in (table.created["creator"], *(seat.name for seat in table.seats)):
        shown["invite"] = game.invite
    if table.result:
        shown["declined_by"] = game.declined_by
    return shown


def _with_aliases(model, game, shown):
    model = model.on(game.ladder)
    shown["creator"] = model.shown_name(shown["creator"])
    for seat in shown["seats"]:
        seat["name"] = model.shown_name(seat["name"])
    if game.is_voided and shown["result"]:
        shown["voided"] = True
    return shown


def event(game, seat, seq):
    return views.redact_event(game.table.game, game.events[seq - 1], seat)


def events(game, seat, after=0):
    return [event(game, seat, seq + 1) for seq in range(after, len(game.events))]


def dispute(model, game, dispute_id):
    filed = game.disputes[dispute_id]
    return {
        "game": game.id,
        "seat": filed["seat"],
        "seq": filed["seq"],
        "name": model.shown_name(filed["name"]),
        "reason": model.shown_text(filed["reason"], filed["name"]),
        "status": filed["status"],
        "ruling": model.shown_text(filed["ruling"], filed["name"]),
    }


def story(model, game, through):
    """Return a sentence for each of a game's first events, by seq."""
    is_over = game.tables[through - 1].result
    created, *later = (game.events if is_over else events(game, None))[:through]

    def renamed(data, field):
        return {**data, field: model.shown_name(data[field])}

    seats = [renamed(place, "name") for place in created["data"]["seats"]]
    log = [{**created, "data": {**renamed(created["data"], "creator"), "seats": seats}}]
    log += [
        {**each, "data": renamed(each["data"], "name")} if each["type"] == "joined" else each
        for each in later
    ]
    return {line.event["seq"]: line.text for line in narrate(log)}


def ruling(model, ladder, dispute_id):
    record, at = ladder.rulings[dispute_id]
    name, text = (
        model.shown_name(record["name"]),
        model.shown_text(record["ruling"], record["name"]),
    )
    return {**record, "at": at, "name": name, "ruling": text}


def row_names(model, ladder):
    """Return what is shown for each row. A banned player's versions become numbers."""
    model, shown, versions = model.on(ladder.id), {}, Counter()
    for name, row in sorted(ladder.rows.items()):
        shown[name] = name
        if model.is_banned(row.player):
            versions[row.player] += row.version is not None
            suffix = "" if row.version is None else f"@{versions[row.player]}"
            shown[name] = model.shown_name(row.player) + suffix
    return shown


def ladder_summary(model, ladder, entrants=()):
    model, shown = model.on(ladder.id), ladder_terms(ladder)
    return {
        **shown,
        "name": model.shown_text(
            shown["name"], shown["creator"], *(shown["allowed"] or ()), *entrants
        ),
        "creator": model.shown_name(shown["creator"]),
        "allowed": shown["allowed"] and [model.shown_name(name) for name in shown["allowed"]],
    }


def ladder_page(model, ladder_id, seq=None):
    """Return a ladder with the standings of a fresh fold of its first `seq` records."""
    opened, *later = (_without_seq(record) for record in model.records[ladder_id][:seq])
    ladder = Ladder(opened, opened["at"])
    for record in later:
        ladder.apply(record, record["at"])
    model, page, rows = model.on(ladder_id), fresh_standings(ladder), row_names(model, ladder)

    def standing(row):
        name = rows[row["name"]]
        version = row["version"] and name.rpartition("@")[2]
        return {**row, "name": name, "player": model.shown_name(row["player"]), "version": version}

    verdict = page["verdict"]
    sentence = _ROW.sub(lambda word: rows.get(word[0], word[0]), verdict["sentence"])
    return {
        **page,
        **ladder_summary(model, ladder, ladder.entrants),
        "standings": [standing(row) for row in page["standings"]],
        "verdict": {**verdict, "leader": rows.get(verdict["leader"]), "sentence": sentence},
        "head_to_head": [
            {**pair, "name": rows[pair["name"]], "opponent": rows[pair["opponent"]]}
            for pair in page["head_to_head"]
        ],
        "history": [
            {**point, "ratings": {rows[name]: it for name, it in point["ratings"].items()}}
            for point in page["history"]
        ],
    }


def _without_seq(record):
    return {name: value for name, value in record.items() if name != "seq"}

"""What a crowd was told, held against what the store has in the end."""

import re
import tempfile
import time
from pathlib import Path

from roost.cli.ladder.downloading import download_ladder
from roost.evidence.verifier.game import read_saved, verify
from tests.lying.ladders import verify as roost_verify
from tests.support.crowd import PATIENCE_SECONDS
from tests.support.processes import roost


def reckon(crowd, redis_url, *flags):
    """Every broken promise, in words."""
    _let_ladders_finish(crowd)
    listed = all_games(crowd)
    problems = []
    keys = [key["key"] for key in crowd.get("/v1/keys")["keys"]]
    own = sorted(game["id"] for game in listed if not game["ladder"])
    if own != sorted(crowd.games):
        odd = sorted(set(own) ^ set(crowd.games))
        problems.append(f"the games listed are not those acknowledged: {odd}")
    for game in listed:
        problems += (f"game {game['id']}: {it}" for it in _game_problems(crowd, game, keys))
    problems += _feed_problems(crowd, listed)
    problems += _ladder_problems(crowd, listed, redis_url, flags)
    for ladder_id in crowd.ladders:
        problems += _false_alarms(crowd, ladder_id)
    if all_games(crowd) != listed:
        problems.append("a rebuild changed the list of games")
    return problems + crowd.problems


def all_games(crowd):
    page = crowd.get("/v1/games", limit=200)
    games = page["games"]
    while page["next"]:
        page = crowd.get("/v1/games", limit=200, cursor=page["next"])
        games += page["games"]
    return games


def _let_ladders_finish(crowd):
    give_up = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < give_up:
        ladders = crowd.get("/v1/ladders", limit=200)["ladders"]
        if all(ladder["status"] != "running" for ladder in ladders):
            return
        time.sleep(0.2)


def _game_problems(crowd, game, keys):
    if game["status"] != "finished":
        yield "it has not finished"
        return
    replay = crowd.get(f"/v1/games/{game['id']}/replay")
    events = replay["events"]
    evidence, record = crowd.get(f"/v1/games/{game['id']}/evidence"), crowd.record_file(game["id"])
    saved = read_saved(record.read_bytes(), 2**30)[game["id"]] if record.exists() else None
    report = verify(replay, (), keys, evidence=evidence, saved=saved)
    yield from (problem["detail"] for problem in report["problems"])
    yield from report["ignored"]
    players = [seat for seat in game["seats"] if seat["kind"] == "player"]
    if report["valid"] and report["signed"] < len(players) + len(crowd.moves[game["id"]]):
        yield "a join or a move is not proved by its signature"
    logged = [_mark(e) for e in events if e["type"] == "moved" and e["data"]["by"] == "player"]
    told = [_mark(event) for event in crowd.moves[game["id"]]]
    for seq, _ in sorted(set(told) - set(logged)):
        yield f"the move acknowledged as event {seq} is not in the log"
    for seq, _ in sorted(set(logged) - set(told)):
        yield f"event {seq} is a move that was never acknowledged"
    if len(set(told)) < len(told):
        yield "two moves were acknowledged as one event"
    if game["id"] in crowd.games and crowd.heard[game["id"]] != [_mark(e) for e in events]:
        yield "its listener did not hear each event once, in order"


def _feed_problems(crowd, listed):
    crowd.finish_feeds()
    wanted = {}
    for game in listed:
        is_cancelled = game["result"] and game["result"]["reason"] == "cancelled"
        story = ["created", "cancelled"] if is_cancelled else ["created", "started", "finished"]
        wanted |= {(way, game["id"]): story for way in ("pages", "stream")}
        if crowd.feed_owner.name == game["creator"]:
            wanted["own", game["id"]] = story
    for way, game_id in sorted({*wanted, *crowd.fed}):
        if (got := crowd.fed[way, game_id]) != wanted.get((way, game_id)):
            yield f"game {game_id}: the feed ({way}) gave {got}"


def _false_alarms(crowd, ladder_id):
    """An honest ladder must verify with no caution, against all that its entrant kept."""
    client, kept = crowd.entrant, []
    if ladder_id in crowd.entered:
        kept = [
            "--checkpoint",
            client.ladder_file(ladder_id),
            "--receipt",
            crowd.record_file("").parent,
        ]
    with tempfile.TemporaryDirectory() as folder:
        download_ladder(client, ladder_id, Path(folder))
        status, text = roost_verify("--ladder", folder, *kept)
    if status or "Caution" in text:
        yield f"ladder {ladder_id} does not verify: {text}"


def _mark(event):
    return event["seq"], event["hash"]


def _ladder_problems(crowd, listed, redis_url, flags):
    known = {ladder["id"] for ladder in crowd.get("/v1/ladders", limit=200)["ladders"]}
    if known != set(crowd.ladders):
        yield "the ladders listed are not those acknowledged"
    live = [crowd.get(f"/v1/ladders/{ladder_id}") for ladder_id in sorted(known)]
    rebuilt = roost("rebuild", "--redis-url", redis_url, *flags)
    if rebuilt.returncode:
        yield f"the rebuild failed: {rebuilt.stderr}"
    for ladder in live:
        laid = sum(game["ladder"] == ladder["id"] for game in listed)
        if not laid == ladder["games_played"] == ladder["games"]:
            counts = f"{laid} games and rated {ladder['games_played']}, of {ladder['games']}"
            yield f"ladder {ladder['id']} laid {counts}"
        printed = re.search(rf"{ladder['id']}.*\n((?:  .*\n)*)", rebuilt.stdout)
        rows = re.findall(r"(\S+) ± (\S+) +(.+)", printed[1]) if printed else []
        ratings = [(float(rating), float(spread), name) for rating, spread, name in rows]
        if ratings != [(r["rating"], r["uncertainty"], r["name"]) for r in ladder["standings"]]:
            yield f"ladder {ladder['id']} has other ratings than a rebuild gives"

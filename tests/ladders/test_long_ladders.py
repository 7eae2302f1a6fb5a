"""A ladder that forgets its games, and is loaded from a summary, answers as a whole one does."""

import os
import pickle
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from roost.evidence.protocol.merkle import MerkleTree
from service.presenting.ladders import LadderDetails
from service.storage import ladder_summaries, ladders
from service.storage.ladder_log import LadderLog
from service.storage.redis import keys
from tests.ladders.hosting import HOUSE, edit, games_of, host, in_seconds, resign, sheet, wait
from tests.support.api import ok, refused

READS = ("", "/standings.csv", "/games.csv", "/rulings", "/inclusion?seq=3", "/consistency?old=9")


@pytest.fixture
def forgets(monkeypatch):
    """Sets the number of ended games at which processes forget them."""

    def after(games):
        for module in (ladders, ladder_summaries):
            monkeypatch.setattr(module, "GAMES_KEPT", games)

    after(4)
    return after


@pytest.fixture
def played(world, forgets):
    """A ladder whose log is longer than a tile of its tree, with its host and one entrant."""
    owner, ada = world.player(), world.player("ada")
    ladder = host(world, ada, by=owner, bots=["random"], games=140, concurrency=32)
    world.work()
    while games := games_of(ada):
        for game in games:
            resign(ada, game)
        world.work()
        ada.post(f"{ladder}/entries")  # she has been benched
        world.work()
    return ladder, owner, ada


def answers(world, ladder):
    found = [world.spectator.get(ladder + path.split("?")[0], **_query(path)) for path in READS]
    assert all(each.is_success for each in found)
    return [each.text for each in found]


def _query(path):
    return dict([path.partition("?")[2].split("=")]) if "?" in path else {}


def whole_answers(world, ladder, forgets):
    """The answers of a process that folds the whole log, and forgets nothing."""
    key = keys.ladder_state(ladder[-24:])
    summary = world.db.call("HGETALL", key)
    world.db.call("DEL", key), forgets(10**9)
    found = answers(world.node(), ladder)
    world.db.call("HSET", key, *summary), forgets(4)
    return found


def count_applied(monkeypatch):
    applied, extend = [], LadderLog.extend
    monkeypatch.setattr(
        LadderLog, "extend", lambda log, new: applied.extend(new) or extend(log, new)
    )
    return applied


def test_a_new_process_folds_only_the_newest_records_and_answers_alike(
    world, played, forgets, monkeypatch
):
    ladder, *_ = played
    whole = whole_answers(world, ladder, forgets)
    assert answers(world, ladder) == whole
    node, applied = world.node(), count_applied(monkeypatch)
    assert node.spectator.see(ladder)["seq"] > 280
    assert len(applied) < 10
    assert answers(node, ladder) == whole


def test_a_forgotten_game_can_be_disputed_and_voided(world, played, forgets):
    ladder, owner, ada = played
    other = world.node()
    first = sheet(other.spectator.get(f"{ladder}/games.csv"))[0]["game"]
    dispute = ok(ada.post(f"/v1/games/{first}/disputes", {"reason": "Why?"}), 201)["id"]
    assert [each["id"] for each in owner.see(f"{ladder}/disputes")["disputes"]] == [dispute]
    for _ in range(2):
        ok(
            owner.post(
                f"{ladder}/rulings", {"dispute": dispute, "status": "upheld", "ruling": "So"}
            )
        )
        world.work()
    assert other.spectator.see(ladder)["games_played"] == 139
    whole = whole_answers(world, ladder, forgets)
    assert (
        answers(world, ladder) == answers(other, ladder) == answers(world.node(), ladder) == whole
    )


def test_another_version_does_not_load_a_summary(world, played, monkeypatch):
    summaries, ladder_id = ladder_summaries.LadderSummaries(world.db), played[0][-24:]
    monkeypatch.setattr(ladder_summaries, "_code_digest", ladder_summaries._code_digest.__wrapped__)
    assert summaries.load(ladder_id)
    monkeypatch.setattr(ladder_summaries, "version", lambda _: "99.0")
    assert not summaries.load(ladder_id)


@pytest.mark.parametrize("damage", ["bytes", "code", "log", "class"])
def test_a_summary_that_does_not_fit_is_ignored_and_replaced(world, played, damage, monkeypatch):
    ladder, *_ = played
    key, before = keys.ladder_state(ladder[-24:]), answers(world, ladder)
    state = world.db.call("HGET", key, "state")
    if damage == "bytes":
        world.db.call("HSET", key, "state", state.replace(b"ada", b"eve"))
    elif damage == "code":
        monkeypatch.setattr(ladder_summaries, "_code_digest", lambda: b"another release")
    else:
        parts = list(pickle.loads(state))
        parts[1] = parts[1]._replace(hash=b"of another history") if damage == "log" else os.getpid
        state = pickle.dumps(parts, protocol=5)
        world.db.call("HSET", key, "state", state, "check", ladder_summaries._check_of(state))
    assert answers(world.node(), ladder) == before
    applied = count_applied(monkeypatch)
    assert world.node().spectator.see(ladder)["games_played"] == 140
    assert not applied


def test_a_rebuild_makes_the_summary_again(world, played):
    key = keys.ladder_state(played[0][-24:])
    world.db.call("DEL", key)
    assert world.service.rebuild.run().problems == []
    assert int(world.db.call("HGET", key, "seq")) == world.spectator.see(played[0])["seq"]


def test_many_who_ask_at_once_share_one_load(world, played, monkeypatch):
    ladder_id, seq = played[0][-24:], world.spectator.see(played[0])["seq"]
    world.db.call("DEL", keys.ladder_state(ladder_id))
    load, applied = world.node().service.store.ladders.load, count_applied(monkeypatch)
    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(load, [ladder_id] * 6))) == 1
    assert len(applied) == seq - 1


def test_a_pruned_tree_gives_every_proof_of_a_whole_one():
    random, leaves = Random(1), [b"%d" % number for number in range(1400)]
    whole, pruned = MerkleTree(), MerkleTree()
    for leaf in leaves:
        whole.append(leaf), pruned.append(leaf)
        if random.random() < 0.01:
            pruned.prune()
    assert len(pickle.dumps(pruned)) < len(pickle.dumps(whole)) / 3
    tree = pruned.reading(lambda start, count: leaves[start : start + count])
    for size in [256, 512, 1400, *random.sample(range(1, 1400), 100)]:
        index = random.randrange(size)
        assert tree.root(size) == whole.root(size)
        assert tree.inclusion_proof(index, size) == whole.inclusion_proof(index, size)
        assert tree.consistency_proof(index, size) == whole.consistency_proof(index, size)


def test_standings_can_be_had_as_of_a_time_and_each_game_has_its_own(world, forgets):
    owner = world.player()
    ladder = host(world, by=owner, bots=HOUSE, games=12, games_per_hour=60)
    for _ in range(6):
        wait(world, 60)
    then, shown = in_seconds(world, 1), world.spectator.see(ladder)
    for _ in range(7):
        wait(world, 60)
    assert edit(owner, ladder, name="Later").status_code == 409
    assert world.spectator.see(ladder, as_of=then) == shown
    games = sheet(world.spectator.get(f"{ladder}/games.csv"))
    early = [row for row in games if row["ended_at"] <= then]
    assert (len(early), len(games)) == (2 * shown["games_played"], 24)
    assert sheet(world.spectator.get(f"{ladder}/games.csv", as_of=then)) == early
    assert world.spectator.see(ladder, as_of="2001-01-01T00:00Z")["games_played"] == 0
    refused(world.spectator.get(ladder, as_of="Monday"), 422, "invalid")


def test_standings_as_of_a_time_lack_a_game_that_ends_while_they_are_read(real_world, monkeypatch):
    world = real_world
    ada, bob = world.player(), world.player()
    ladder = host(world, ada, bob, concurrency=1)
    wait(world, 1)
    [game], then, detail_of = games_of(ada), in_seconds(world, 1), LadderDetails.of
    wait(world, 2)

    def overtaken(*arguments):
        monkeypatch.setattr(LadderDetails, "of", detail_of)
        resign(ada, game)
        world.work()
        return detail_of(*arguments)

    monkeypatch.setattr(LadderDetails, "of", overtaken)
    assert world.spectator.see(ladder, as_of=then)["games_played"] == 0
    assert world.spectator.see(ladder)["games_played"] == 1


def test_a_brief_ladder_lacks_only_its_long_parts(world):
    ladder = host(world, bots=HOUSE, games=2)
    world.work()
    whole = world.spectator.see(ladder)
    assert whole["history"]
    assert world.spectator.see(ladder, brief="true") == whole | {"history": [], "head_to_head": []}

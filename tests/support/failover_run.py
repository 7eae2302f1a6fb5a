"""A crowd plays, on loopback, while primaries die and replicas that are behind take over."""

import time
from collections import Counter
from contextlib import ExitStack
from random import Random

from tests.support.crowd import PATIENCE_SECONDS, TABLES, Crowd
from tests.support.fault_run import Outcome
from tests.support.nodes import Worker, together, web_node
from tests.support.processes import eventually
from tests.support.reckoning import reckon
from tests.support.replication import CUT_OFF, InCluster, UnderSentinel

LAGS = {"cut_off_replica": CUT_OFF, "lagging_replica": 0.2}

_SECONDS_BEHIND = 1.5
_LADDER_GAMES = 2
_TABLES = [table for table in TABLES if "search" not in table[3]]
_TABLES += [("piou-piou", 2, 0, [], {"max_turns": 50})] * 10
_SHORT_GAMES = [("piou-piou", 1, 0, ["random"], {"max_turns": 8})] * 3


def failover_run(folder, seed, setup, fail_overs, moves, *, waits=True, is_small=False):
    """Cause `fail_overs` under "sentinel" or in a "cluster", spread over at least `moves` moves.

    Without `waits`, Roost runs without --wait-for-replicas. A run that `is_small` has one of each
    process, and no ladders.
    """
    random, struck = Random(seed), Counter()
    with ExitStack() as stack:
        if setup == "cluster":
            store = InCluster(stack, folder)
        else:
            store = UnderSentinel(stack, folder, sentinels=1 if is_small else 3)
        flags = [*store.flags, "--wait-for-replicas", int(waits)]
        webs = [web_node(folder / f"web{n}", *flags) for n in range(1 if is_small else 2)]
        worker = Worker(folder / "worker.log", *flags, *(["--queue", "bots"] if is_small else []))
        stack.enter_context(together(*webs, worker))
        tables = _SHORT_GAMES if is_small else _TABLES
        crowd = stack.enter_context(Crowd([web.url for web in webs], seed, tables=tables))
        for number in range(fail_overs):
            while crowd.move_count < moves * (number + 1) // fail_overs:
                crowd.make_moves(1)
            crowd.make_moves(5)
            if not is_small:
                crowd.open_ladder(_LADDER_GAMES)
            fault = list(LAGS)[number % len(LAGS)]
            _fail_over(crowd, store, random.choice(store.pairs), LAGS[fault])
            struck[fault] += 1
        if problems := _lost_moves(crowd):
            for web in webs:
                web.kill()  # clients would wait in vain for the games that have gone back
        else:
            crowd.make_moves(5)
            crowd.play_out(2 * PATIENCE_SECONDS)
            problems = reckon(crowd, store.url)
    for process in (*webs, worker):
        if "Traceback" in process.log.read_text():
            problems.append(f"{process.log} has a traceback")
    games = len(crowd.games) + len(crowd.ladders) * _LADDER_GAMES
    return Outcome(problems, struck, crowd.setbacks, games, crowd.move_count)


def _fail_over(crowd, store, pair, lag):
    """Let the replica fall behind, kill its primary, and bring that back as the replica."""
    primary, replica = eventually(lambda: _in_step(*pair), PATIENCE_SECONDS)
    primary.link.lag = lag
    enough_moves, refusals = crowd.move_count + len(crowd.tables), crowd.setbacks["503"]
    time.sleep(_SECONDS_BEHIND)
    eventually(lambda: crowd.move_count > enough_moves or crowd.setbacks["503"] > refusals)
    primary.kill()
    eventually(replica.is_primary, PATIENCE_SECONDS)
    primary.link.lag = 0  # any sooner, and the link might still deliver what it held back
    primary.start()
    store.demote(primary, replica)
    eventually(lambda: _in_step(*pair), PATIENCE_SECONDS)


def _in_step(one, other):
    """(primary, replica), if one of them copies the other and is not behind."""
    return next(((a, b) for a, b in ((one, other), (other, one)) if b.is_in_step_with(a)), None)


def _lost_moves(crowd):
    problems = []
    for game_id, told in [(game_id, list(told)) for game_id, told in list(crowd.moves.items())]:
        logged = _logged_hashes(crowd, game_id)
        problems += [
            f"game {game_id}: the move acknowledged as event {event['seq']} is not in the log"
            for event in told
            if event["hash"] not in logged
        ]
    return problems


def _logged_hashes(crowd, game_id):
    """The hashes of a game's events; none if the whole game is lost."""
    hashes, page = set(), {"next": 0}
    while page.get("next") is not None:
        path = f"/v1/games/{game_id}/events?after={page['next']}"
        page = crowd.insist(lambda node, path=path: node.get(path)).json()
        hashes.update(event["hash"] for event in page.get("events", []))
    return hashes

"""What must hold between steps: a sample of it after each step, and all of it at a run's end."""

from domain.ladders.tables import join_deadline
from domain.log.timestamps import timestamp
from tests.everything import read_games, read_ladders, read_lists
from tests.everything.model import plain

_LATE_SECONDS = 5


def any_viewer(run, insiders=()):
    """Return a spectator, any player, or one of the insiders."""
    free = run.model.free_players()
    insiders = [name for name in insiders if name in free]
    return run.pick(run.dice.choice([[], free, insiders or free, insiders]))


def read_game(run, game, ways, node=None):
    invite = game.invite if run.chance(0.5) else None
    for way in ways:
        way(run, any_viewer(run, game.members()), game, invite=invite, node=node)


def read_ladder(run, ladder, ways, node=None):
    for way in ways:
        way(run, any_viewer(run, [ladder.terms["creator"], *ladder.entrants]), ladder, node=node)


def read_around(run, game):
    """Read a game that a step has just affected, and as a spectator the pages that refer to it."""
    read_game(run, game, [read_games.snapshot])
    if game.ladder:
        for way in (read_ladders.page, read_ladders.games, read_ladders.rulings):
            way(run, None, run.model.ladders[game.ladder])


def check_a_sample(run):
    """Read one thing in one way. Games that are disputed or hidden get more than their share."""
    model, dice, share = run.model, run.dice, run.dice.random()
    if share < 0.4 and model.games:
        games = list(model.games.values())
        special = [game for game in games if game.disputes or model.is_hidden(game)]
        game = run.pick(dice.choice([games, special or games]))
        read_game(run, game, [dice.choice([*read_games.WAYS, read_games.snapshot])])
    elif share < 0.6 and model.ladders:
        read_ladder(run, run.pick(model.ladders.values()), [dice.choice(read_ladders.WAYS)])
    elif share < 0.8:
        dice.choice(read_lists.FOR_ANYONE)(run, any_viewer(run))
    elif name := run.pick(model.free_players()):
        dice.choice([*read_lists.FOR_PLAYERS, read_lists.my_games])(run, name)


def check_everything(run):
    """Let the workers finish, and then read every game, ladder and list, and verify them."""
    settle(run)
    for game in list(run.model.games.values()):
        for node in (0, 1):
            read_game(run, game, [read_games.snapshot], node)
        read_game(run, game, [run.dice.choice(read_games.WAYS)])
        if game.disputes:
            read_game(run, game, [read_games.disputes])
        if game.id in run.model.hidden:
            read_around(run, game)
        if viewers := [it for it in run.model.free_players() if run.model.may_open(it, game.id)]:
            read_games.replay(run, run.pick(viewers), game)
    for ladder in run.model.ladders.values():
        for node in (0, 1):
            read_ladder(run, ladder, [read_ladders.page], node)
        read_ladder(run, ladder, read_ladders.WAYS[1:])
        read_ladders.verify(run, ladder)
    for way in read_lists.FOR_ANYONE:
        way(run, None)
    for name in run.model.free_players():
        for way in read_lists.FOR_PLAYERS:
            way(run, name)
    run.findings.reached["an archived game"] += run.stored.count_archived()


def settle(run):
    """Run the workers, and check that nothing which is due is left undone."""
    run.work()
    model, overdue = run.model, timestamp(round((run.time.now() - _LATE_SECONDS) * 1000))
    for game in model.games.values():
        if not game.table.result:
            _check_game(run, game, overdue)
        if game.ladder:
            ladder = model.ladders[game.ladder]
            is_counted = game.id not in ladder.playing or not game.table.result
            run.expect(is_counted, "a ladder has not counted a game that ended", game.id)
            closed = {it for it, dispute in game.disputes.items() if dispute["status"] != "open"}
            run.expect(closed <= ladder.rulings.keys(), "a ladder lacks a ruling", game.id)
            is_rated = game.is_voided and ladder.counts(game.id)
            run.expect(not is_rated, "a ladder counts a game that was voided", game.id)
    for ladder in model.ladders.values():
        if ladder.status == "running":
            _check_ladder(run, ladder, overdue)


def _check_game(run, game, overdue):
    table = game.table
    if table.status == "waiting" and not game.ladder:
        banned = [name for name in game.names("player", "reserved") if name in run.model.banned]
        run.expect(not banned, "a table waits with a banned player", f"{banned} at {game.id}")
    elif table.status == "running":
        is_late = table.deadline and table.deadline < overdue
        run.expect(not is_late, "a game waits past its deadline", game.id)
        is_late = table.awaited("bot") and table.at < overdue
        run.expect(not is_late, "a house bot does not move", game.id)
    elif game.ladder and not run.has_had_outage:
        run.expect(join_deadline(table) >= overdue, "a ladder's table waits too long", game.id)


def _check_ladder(run, ladder, overdue):
    model, terms = run.model, ladder.terms
    entered = [it.name for it in ladder.entrants.values() if it.status == "entered"]
    banned = list(filter(model.is_banned, entered))
    run.expect(not banned, "a banned player is still in a ladder", f"{banned} in {ladder.id}")
    for game_id in ladder.playing:
        run.expect(game_id in model.games, "a ladder's game was never created", game_id)
    roster = ladder.roster or [*(terms["allowed"] or ()), *terms["bots"]]
    can_come = {plain(name) for name in roster if not model.is_banned(name)}
    is_held = terms["paused"] or terms["games_per_hour"] or ladder.bots_rest_until
    if terms["schedule"] == "round_robin" and terms["allowed"] and not is_held:
        all_are_here = can_come <= set(map(plain, entered)) and len(can_come) >= terms["players"]
        is_idle = not ladder.playing and ladder.changed_at < overdue
        kind = "a round robin waits though all who can come are there"
        run.expect(not (all_are_here and is_idle), kind, f"{ladder.id}: {roster}")

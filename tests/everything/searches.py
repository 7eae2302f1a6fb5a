"""A model of the filters on lists of games, as docs/reference/finding-games.md gives them."""

from domain.log.timestamps import timestamp, to_millis
from tests.everything.model import plain


def any_filters(run, viewer):
    """Return a few filters. Most are taken from one game, so that something matches."""
    dice, games = run.dice, list(run.model.games.values())
    if not games:
        return {}
    own = [game for game in games if viewer in game.members()]
    won = [game for game in own if game.table.result and game.table.result["winners"]]
    table = dice.choice(dice.choice([won or games, own or games, games])).table
    names = [seat.name for seat in table.seats if seat.name] or ["random"]
    created = to_millis(table.created_at)
    values = {
        "game": table.game.name,
        "status": dice.choice([table.status, "finished"]),
        "ladder": table.created["ladder"],
        "player": dice.choice([str, str.upper])(dice.choice(names)),
        "opponent": dice.choice([viewer or names[0], dice.choice(names)]),
        "winner": dice.choice(names),
        "loser": dice.choice(names),
        "since": timestamp(created + dice.choice([-60_000, -1, 0])),
        "until": timestamp(created + dice.choice([0, 1, 60_000])),
    }
    chances = {"opponent": 0.4, "winner": 0.25, "ladder": 0.3, "since": 0.08, "until": 0.08}
    return {
        name: value
        for name, value in values.items()
        if dice.random() < chances.get(name, 0.15) and value
    }


def matches(table, filters, caller=None):
    """Say whether a game matches. `caller` is given only for the list of one's own games."""
    winners = set(table.result["winners"]) if table.result else set()

    def seats_of(name):
        return {n for n, it in enumerate(table.seats) if it.name and plain(it.name) == plain(name)}

    def has_opponent(name):
        own = caller and plain(caller) != plain(name) and caller
        subject = filters.get("player") or own or filters.get("winner") or filters.get("loser")
        if subject:
            return any(seat != other for seat in seats_of(name) for other in seats_of(subject))
        return bool(seats_of(name))

    tests = {
        "game": lambda name: name == table.game.name,
        "status": lambda status: status == table.status,
        "ladder": lambda ladder: ladder == table.created["ladder"],
        "player": seats_of,
        "opponent": has_opponent,
        "winner": lambda name: seats_of(name) & winners,
        "loser": lambda name: winners and seats_of(name) - winners,
        "since": lambda at: at <= table.created_at,
        "until": lambda at: table.created_at < at,
    }
    is_own = not caller or seats_of(caller)
    return bool(is_own) and all(tests[name](value) for name, value in filters.items())


def own_games(model, viewer, filters):
    return {game.id for game in model.games.values() if matches(game.table, filters, viewer)}


def public_games(model, viewer, filters):
    """Return the ids that a public list must have, and those that it may have.

    A hidden game need not be in a public list even for those who are in it.
    """
    found = [
        game
        for game in model.games.values()
        if matches(game.table, filters)
        and (not game.table.options["private"] or "ladder" in filters)
        and not model.is_hidden_from(viewer, game.id)
    ]
    is_insider = model.is_in_ladder(viewer, filters.get("ladder"))
    must = {game.id for game in found if is_insider or not model.is_hidden(game)}
    return must, {game.id for game in found}

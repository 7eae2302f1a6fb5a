"""A past to search through, and reading a list to its end."""

from tests.support.api import ok


def resigned(loser, winner, game="piou-piou", **options):
    """The path of a game that `loser` gave up at once."""
    path = loser.create(game, [{"player": loser.name}, {"player": winner.name}], **options)
    loser.join(path), winner.join(path)
    ok(loser.send(path, {"type": "resign"}))
    return path


def varied_games(world):
    """Make twelve games, two minutes apart, two of them private. Returns ada, bo and cy."""
    ada, bo, cy = players = [world.player(name) for name in ("ada", "bo", "cy")]
    steps = [
        lambda: resigned(ada, bo),
        lambda: resigned(bo, cy, "cluk-cluk"),
        lambda: resigned(ada, cy, private=True),
        lambda: ada.create(seats=[{"player": "ada"}, {}]),
        lambda: resigned(ada, cy, "cluk-cluk"),
        lambda: resigned(cy, ada),
        lambda: ok(bo.delete(bo.create(seats=[{"player": "ada"}, {"player": "bo"}]))),
        lambda: resigned(bo, ada, "cluk-cluk", private=True),
        lambda: resigned(bo, cy),
        lambda: resigned(bo, ada, "cluk-cluk"),
        lambda: resigned(ada, cy),
        lambda: resigned(cy, bo),
    ]
    for step in steps:
        step()
        world.pass_time(120)
    return players


def all_pages(caller, path, items="games", limit=200, **query):
    """Every item of a list. Each page but the last must be full, and only the first empty."""
    found = []
    while True:
        page = caller.see(path, limit=limit, **query)
        assert page[items] or not found
        found += page[items]
        if page["next"] is None:
            return found
        assert len(page[items]) == limit
        query["cursor"] = page["next"]

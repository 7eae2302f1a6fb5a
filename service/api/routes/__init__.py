"""Every route of the API, by subject."""

from service.api.routes import audits, games, ladders, operations, play, players

ALL = [module.routes for module in (players, games, play, audits, ladders, operations)]

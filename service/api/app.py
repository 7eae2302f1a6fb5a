"""The app factory."""

from flask import Flask

from service.api import hooks
from service.api.dependencies import provide
from service.api.event_source import ask_to_retry
from service.api.metering import Meter
from service.api.pages import pages
from service.api.problems import handle_error
from service.api.routes import BLUEPRINTS
from service.api.routing import TextConverter
from service.api.streaming import OpenStreams
from service.api.uploads import Uploads
from service.players.quotas import Quotas
from service.players.stored_bytes import StoredBytes
from service.players.time_shares import TimeShares
from service.settings import Settings


def create_app(service: object) -> Flask:
    """Create the app. The attributes of `service` are the use cases that its routes may ask for."""
    app = Flask("roost", static_folder=None)
    app.url_map.merge_slashes = False
    app.url_map.converters["text"] = TextConverter
    parts = {type(part): part for part in vars(service).values()}
    parts[OpenStreams] = OpenStreams(parts[Settings])
    parts[Uploads] = Uploads(parts[Quotas], parts[TimeShares])
    parts[Meter] = Meter(parts[Quotas], parts[StoredBytes], parts[TimeShares])
    provide(app, parts)
    for blueprint in (*BLUEPRINTS, pages):
        app.register_blueprint(blueprint)
    app.register_error_handler(Exception, handle_error)
    app.after_request(ask_to_retry)  # it runs last, so logs and metrics have the real status
    hooks.install(app)
    return app

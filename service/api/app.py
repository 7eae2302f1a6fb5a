"""The app factory."""

from flask import Flask

import roost.evidence.standings.bradley_terry  # noqa: F401 (or the first standings wait for NumPy)
from service.api import hooks
from service.api.edge import Edge
from service.api.event_source import ask_to_retry
from service.api.pages import pages
from service.api.problems import handle_error
from service.api.routes import BLUEPRINTS
from service.api.routing import EDGE, TextConverter
from service.bootstrap import Service


def create_app(service: Service) -> Flask:
    app = Flask("roost", static_folder=None)
    app.url_map.merge_slashes = False
    app.url_map.converters["text"] = TextConverter
    app.extensions[EDGE] = Edge(service)
    for blueprint in (*BLUEPRINTS, pages):
        app.register_blueprint(blueprint)
    app.register_error_handler(Exception, handle_error)
    app.after_request(ask_to_retry)  # it runs last, so logs and metrics have the real status
    hooks.install(app)
    return app

"""The app factory."""

from flask import Flask

from service.api import routes
from service.api.edge import edge
from service.api.pages import pages
from service.api.problems import answer_error
from service.api.routing import mount
from service.wiring import Service


def create_app(service: Service) -> Flask:
    app = Flask("roost", static_folder=None)
    app.url_map.merge_slashes = False
    for group in routes.ALL:
        for route in group:
            mount(app, service, route)
    app.register_blueprint(pages)
    app.register_error_handler(Exception, answer_error)
    app.wsgi_app = edge(app.wsgi_app)  # type: ignore[method-assign,assignment]
    return app

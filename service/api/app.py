"""The app factory."""

from flask import Flask, Request
from werkzeug.routing import MapAdapter

from service.api import routes
from service.api.edge import edge
from service.api.pages import pages
from service.api.problems import answer_error
from service.api.routing import mount
from service.wiring import Service


class _App(Flask):
    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        """Routes depend on no host and no URL is built, so the Host header need not be parsed."""
        if request is None:
            return None
        return MapAdapter(self.url_map, "", "/", "", "http", request.path, request.method)


def create_app(service: Service) -> Flask:
    app = _App("roost", static_folder=None)
    app.url_map.merge_slashes = False
    for group in routes.ALL:
        for route in group:
            mount(app, service, route)
    app.register_blueprint(pages)
    app.register_error_handler(Exception, answer_error)
    app.wsgi_app = edge(app.wsgi_app)  # type: ignore[method-assign,assignment]
    return app

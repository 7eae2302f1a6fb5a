"""Which of the API's routes a run has driven."""

import re

EXCUSED = {
    "GET /readyz": "it reports on real processes, which tests/live starts",
    "GET /metrics": "it is the operator's, and counts for the whole test process",
}
"""The routes that no step needs to drive, each with the reason."""


def routes_of(app):
    """Return every route of the app but its pages, as `GET /v1/games/{id}`."""
    return {
        method + " " + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule)
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if not rule.endpoint.startswith("pages.")
    }


def not_driven(routes, driven):
    """Return the routes that never answered with success, and have no excuse."""
    return sorted(route for route in routes if not driven[route] and route not in EXCUSED)

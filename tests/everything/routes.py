"""Which of the API's routes a run has driven."""

EXCUSED = {
    "GET /readyz": "it reports on real processes, which tests/live starts",
    "GET /metrics": "it is the operator's, and counts for the whole test process",
}
"""The routes that no step needs to drive, each with the reason."""


def routes_of(app):
    paths = app.test_client().get("/openapi.json").json["paths"].items()
    return {f"{method.upper()} {path}" for path, methods in paths for method in methods}


def not_driven(routes, driven):
    """Return the routes that never answered with success, and have no excuse."""
    return sorted(route for route in routes if not driven[route] and route not in EXCUSED)

"""The web app and the API reference. Nothing in them comes from another host."""

from importlib.resources import files
from pathlib import Path

import orjson
from flask import Blueprint, Response, request, send_from_directory

from service.api.hooks import current_trace
from service.api.openapi import document

_WEB = Path(__file__).parents[1] / "web"
_REFERENCE = Path(__file__).parent / "reference"
_SWAGGER_UI = str(files("flask_swagger_ui") / "dist")

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)

pages = Blueprint("pages", __name__)


@pages.after_request
def _add_security_headers(response: Response) -> Response:
    current_trace().route = f"GET {request.url_rule}"
    response.headers.setdefault("Content-Security-Policy", _POLICY)
    response.headers["Referrer-Policy"] = "no-referrer"
    return response


@pages.get("/")
def home() -> Response:
    return send_from_directory(_WEB, "index.html")


@pages.get("/static/<path:name>")
def asset(name: str) -> Response:
    return send_from_directory(_WEB, name)


@pages.get("/openapi.json")
def openapi() -> Response:
    return Response(orjson.dumps(document()), content_type="application/json")


@pages.get("/docs")
def reference() -> Response:
    response = send_from_directory(_REFERENCE, "index.html")
    # Swagger UI sets style attributes.
    policy = _POLICY.replace("style-src 'self'", "style-src 'self' 'unsafe-inline'")
    response.headers["Content-Security-Policy"] = policy
    return response


@pages.get("/docs/<name>")
def reference_asset(name: str) -> Response:
    return send_from_directory(_REFERENCE if name == "start.js" else _SWAGGER_UI, name)

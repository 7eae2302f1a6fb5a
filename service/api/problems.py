"""Errors, as RFC 9457 problem documents."""

import logging
from http import HTTPStatus
from typing import NotRequired, TypedDict

import orjson
from flask import Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from domain.errors import Code, RuleViolation
from service.api.edge import REQUEST_ID
from service.store.game_logs import CorruptLog

STATUSES: dict[Code, int] = {
    "bad_json": 400,
    "unauthorized": 401,
    "not_seated": 403,
    "forbidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "not_running": 409,
    "stale": 409,
    "not_your_turn": 409,
    "illegal_move": 409,
    "not_finished": 409,
    "seat_taken": 409,
    "name_taken": 409,
    "too_large": 413,
    "invalid": 422,
    "key_reused": 422,
    "rate_limited": 429,
    "internal": 500,
    "unavailable": 503,
}

_log = logging.getLogger("roost")


class ErrorReport(TypedDict):
    """A refusal. `code` is stable; `detail` names the cause and the mend."""

    type: str
    title: str
    status: int
    code: Code
    detail: str
    field: NotRequired[str]
    request_id: NotRequired[str]


def problem_of(refusal: RuleViolation, request_id: str | None = None) -> bytes:
    status = STATUSES[refusal.code]
    report: ErrorReport = {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "code": refusal.code,
        "detail": refusal.detail,
    }
    if refusal.field:
        report["field"] = refusal.field
    if request_id and refusal.code == "internal":
        report["request_id"] = request_id
    return orjson.dumps(report, option=orjson.OPT_APPEND_NEWLINE)


def answer_error(error: Exception) -> Response:
    refusal = error if isinstance(error, RuleViolation) else _as_refusal(error)
    content = problem_of(refusal, request.environ[REQUEST_ID])
    response = Response(content, STATUSES[refusal.code], content_type="application/problem+json")
    if refusal.retry_after:
        response.headers["Retry-After"] = str(refusal.retry_after)
    if refusal.code == "unauthorized":
        response.headers["WWW-Authenticate"] = "Bearer"
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(sorted(error.valid_methods or ()))
    return response


def _as_refusal(error: Exception) -> RuleViolation:
    if isinstance(error, MethodNotAllowed):
        methods = ", ".join(sorted(error.valid_methods or ()))
        return RuleViolation("method_not_allowed", f"this route takes {methods}")
    if isinstance(error, HTTPException):
        if error.code == 404:
            return RuleViolation("not_found", "there is no such route; /docs lists them")
        return RuleViolation("invalid", f"the request is malformed: {error.name}")
    _log.error("request %s failed", request.environ[REQUEST_ID], exc_info=error)
    cause = str(error) if isinstance(error, CorruptLog) else "the server has a bug"
    return RuleViolation("internal", f"{cause}; give its operator this request id")

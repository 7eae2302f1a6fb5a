"""Errors, as RFC 9457 problem documents."""

import logging
from http import HTTPStatus
from typing import NotRequired, TypedDict, cast

import orjson
from flask import Response
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from domain.errors import RuleViolation, TooNew
from roost.evidence.protocol.statements import LateNote
from service.api.hooks import current_trace
from service.errors import (
    ArchiveUnavailable,
    Code,
    CorruptLog,
    LateCommand,
    RequestError,
    StoreUnavailable,
)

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
    """An error. `code` is stable; `detail` names the cause and the fix."""

    type: str
    title: str
    status: int
    code: Code
    detail: str
    field: NotRequired[str]
    request_id: NotRequired[str]
    note: NotRequired[LateNote]


def problem_of(error: RequestError, request_id: str | None = None) -> bytes:
    """Return the problem document for an error, encoded."""
    return orjson.dumps(report_of(error, request_id), option=orjson.OPT_APPEND_NEWLINE)


def report_of(error: RequestError, request_id: str | None) -> ErrorReport:
    status = STATUSES[error.code]
    report: ErrorReport = {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "code": error.code,
        "detail": error.detail,
    }
    if error.field:
        report["field"] = error.field
    if isinstance(error, LateCommand):
        report["note"] = cast(LateNote, error.note)
    if request_id and error.code == "internal":
        report["request_id"] = request_id
    return report


def handle_error(cause: Exception) -> Response:
    """Answer any exception that a request raised."""
    error = as_request_error(cause)
    content = problem_of(error, current_trace().id)
    if isinstance(cause, ArchiveUnavailable):
        current_trace().fields["archive"] = cause.reason
    response = Response(content, STATUSES[error.code], content_type="application/problem+json")
    if error.retry_after:
        response.headers["Retry-After"] = str(error.retry_after)
    if error.code == "unauthorized":
        response.headers["WWW-Authenticate"] = "Bearer"
    if isinstance(cause, MethodNotAllowed):
        response.headers["Allow"] = _allowed_methods(cause)
    return response


def as_request_error(cause: Exception) -> RequestError:
    """Return what the caller is told of an exception. One that is not expected is logged."""
    match cause:
        case RequestError():
            return cause
        case RuleViolation():
            return RequestError(cause.code, cause.detail, field=cause.field)
        case StoreUnavailable():
            return RequestError("unavailable", str(cause), retry_after=1)
        case TooNew():
            return RequestError("unavailable", str(cause), retry_after=60)
        case MethodNotAllowed():
            return RequestError("method_not_allowed", f"this route takes {_allowed_methods(cause)}")
        case NotFound():
            return RequestError("not_found", "there is no such route; /docs lists them")
        case HTTPException():
            return RequestError("invalid", f"the request is malformed: {cause.name}")
    _log.error("request %s failed", current_trace().id, exc_info=cause)
    what = str(cause) if isinstance(cause, CorruptLog) else "the server has a bug"
    return RequestError("internal", f"{what}; give its operator this request id")


def _allowed_methods(error: MethodNotAllowed) -> str:
    return ", ".join(sorted(error.valid_methods or ()))

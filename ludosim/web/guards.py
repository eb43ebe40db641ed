"""Keeping other sites' pages out, and turning every refusal into a plain message."""

import json
from typing import Any

from flask import Flask, Response, request
from werkzeug.exceptions import (
    BadRequest,
    Forbidden,
    HTTPException,
    RequestEntityTooLarge,
    UnsupportedMediaType,
)

from ludosim.plumbing.errors import AgentError, InputError
from ludosim.web.live_game import StaleStep

MAX_REQUEST_BYTES = 16_000
LOCKED_DOWN = "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_OWN_FILES_ONLY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' blob:"
)
_HEADERS = {
    "Content-Security-Policy": f"{_OWN_FILES_ONLY}; {LOCKED_DOWN}",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_STATUSES = {InputError: 400, StaleStep: 409, AgentError: 502}


def guard(app: Flask) -> None:
    # The Host is checked because another site can point a name of its own at this machine.
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES)
    app.before_request(_refuse_other_sites)
    app.after_request(_add_headers)
    for kind in (*_STATUSES, HTTPException):
        app.register_error_handler(kind, _refusal)


def _refuse_other_sites() -> None:
    """Another site may link to the first page, and no more."""
    own = f"http://{request.host}"
    is_foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
    if request.headers.get("Origin", own) != own or (is_foreign and request.path != "/"):
        raise Forbidden("only this server's own page may use it")


def _add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _refusal(error: Exception) -> tuple[dict[str, Any], int]:
    if isinstance(error, RequestEntityTooLarge):
        return {"error": f"the request is larger than the limit of {MAX_REQUEST_BYTES:,} bytes"}, 413
    if isinstance(error, HTTPException):
        return {"error": error.description}, error.code or 500
    return {"error": str(error)}, next(_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES)


def body() -> dict[str, Any]:
    """Read the request as JSON. Another site's forms cannot send that type, and its scripts must ask."""
    if request.mimetype != "application/json":
        raise UnsupportedMediaType("send JSON, with the Content-Type application/json")
    try:
        content = json.loads(request.get_data())
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict):
        raise BadRequest("the request must be one JSON object")
    return content

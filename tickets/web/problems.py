"""Errors as application/problem+json (RFC 9457)."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from tickets.domain import errors
from tickets.domain.unicode import encodable

MEDIA_TYPE = "application/problem+json"
STATUSES: dict[type[Exception], int] = {
    errors.BadSignature: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.InputError: 422,
    errors.Throttled: 429,
    errors.Unavailable: 502,
}
KINDS = (*STATUSES, errors.DatabaseDown, HTTPException, RequestValidationError, Exception)


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


def describe(error: Exception) -> tuple[Problem, Mapping[str, str]]:
    """The problem, and the headers that go with it."""
    headers: Mapping[str, str] = {}
    if isinstance(error, HTTPException):
        status, detail, headers = error.status_code, error.detail, error.headers or {}
    elif isinstance(error, RequestValidationError):
        status, detail = 422, " ".join(map(_mistake, error.errors()[:10]))
    elif isinstance(error, errors.DatabaseDown):
        status, headers = 503, {"Retry-After": "5"}
        detail = "The database cannot be reached. Send the same request again shortly."
    elif type(error) in STATUSES:
        status, detail = STATUSES[type(error)], str(error)
    else:
        status, detail = 500, "deskhand failed. Its log says why."
    title = HTTPStatus(status).phrase
    return Problem(title=title, status=status, detail=encodable(detail)[:2000]), headers


def respond(problem: Problem, headers: Mapping[str, str]) -> JSONResponse:
    return JSONResponse(problem.model_dump(), problem.status, headers, MEDIA_TYPE)


def _mistake(error: Mapping[str, Any]) -> str:
    place, cause = ".".join(map(str, error["loc"][1:])), error["msg"].removeprefix("Value error, ")
    if error["type"] == "json_invalid":
        return f"The request is not valid JSON at character {place}."
    if place or error["type"] == "value_error":
        return f"{place}: {cause}.".removeprefix(": ")
    return "The request must be a JSON object, sent as application/json."

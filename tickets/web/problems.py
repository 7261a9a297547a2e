"""Errors as application/problem+json (RFC 9457)."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from tickets.domain.errors import Conflict, DatabaseDown, InputError, NotFound
from tickets.text.unicode import encodable

MEDIA_TYPE = "application/problem+json"
_STATUSES = {InputError: 422, NotFound: 404, Conflict: 409}


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=encodable(detail)[:2000])
    return JSONResponse(body.model_dump(), status, headers, MEDIA_TYPE)


def report_as_problems(app: FastAPI) -> None:
    for kind in (*_STATUSES, DatabaseDown, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _explain)


async def _explain(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return problem(error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        return problem(422, " ".join(map(_mistake, error.errors()[:10])))
    if isinstance(error, DatabaseDown):
        detail = "The database cannot be reached. Send the same request again shortly."
        return problem(503, detail, {"Retry-After": "5"})
    if status := _STATUSES.get(type(error)):
        return problem(status, str(error))
    return problem(500, "deskhand failed. Its log says why.")


def _mistake(error: Mapping[str, object]) -> str:
    location = error["loc"] if isinstance(error["loc"], tuple) else ()
    if error["type"] == "json_invalid":
        return f"The request is not valid JSON at character {location[-1]}."
    place = ".".join(map(str, location[1:]))
    if not place:
        return "The request must be a JSON object, sent as application/json."
    return f"{place}: {str(error['msg']).removeprefix('Value error, ')}."

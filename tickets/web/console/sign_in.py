"""Signing in and out."""

import re

from fastapi import APIRouter, Request, Response

from tickets.domain.errors import Forbidden, Throttled
from tickets.operators import accounts, credentials
from tickets.state.desk import Desk
from tickets.web.api.access import TheDesk
from tickets.web.console.forms import Posted
from tickets.web.console.pages import go, render
from tickets.web.console.session import COOKIE, Reader, refuse_other_sites
from tickets.web.problems import STATUSES

router = APIRouter()

_OUR_PAGE = re.compile(r"/[a-z][\w/?&=%+.*-]*", re.ASCII)


@router.get("/sign-in")
def sign_in_page(request: Request, desk: TheDesk, next: str = "") -> Response:
    nobody = not any(account.role for account in accounts.accounts(desk))
    return render(request, "sign_in", next=next, name="", nobody=nobody)


@router.post("/sign-in")
def sign_in(request: Request, desk: TheDesk, form: Posted) -> Response:
    refuse_other_sites(request)
    name, password, page = (str(form.data.get(key, "")) for key in ("name", "password", "next"))
    try:
        secret = credentials.sign_in(
            desk, name, password, request.client.host if request.client else ""
        )
    except (Forbidden, Throttled) as error:
        values = {"next": page, "name": name, "nobody": False, "error": str(error)}
        return render(request, "sign_in", STATUSES[type(error)], **values)
    return _enter(request, desk, secret, page if _OUR_PAGE.fullmatch(page) else "/")


@router.get("/sign-in/link")
def follow_link(request: Request, desk: TheDesk, token: str = "") -> Response:
    return _enter(request, desk, credentials.follow_link(desk, token), "/")


@router.post("/sign-out")
def sign_out(request: Request, desk: TheDesk, who: Reader) -> Response:
    credentials.sign_out(desk, request.cookies[COOKIE], by=who.name)
    response = go("/sign-in")
    response.delete_cookie(COOKIE)
    response.headers["clear-site-data"] = '"storage"'
    return response


def _enter(request: Request, desk: Desk, secret: str, page: str) -> Response:
    # Some browsers drop a Secure cookie even on this machine's own plain HTTP.
    local = request.url.scheme == "http" and request.url.hostname in (
        "127.0.0.1",
        "localhost",
        "::1",
    )
    public = desk.settings.console_url
    response = go(page)
    response.set_cookie(
        COOKIE,
        secret,
        max_age=credentials.SESSION_SECONDS,
        httponly=True,
        samesite="lax",
        secure=not local or bool(public and public.scheme == "https"),
    )
    return response

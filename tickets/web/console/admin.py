"""Operators, API keys and the audit log."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Request, Response

from tickets.domain.money import Amount
from tickets.domain.rights import Right, Role
from tickets.operators import accounts
from tickets.queries import lists
from tickets.queries.search import Word
from tickets.state.desk import Desk
from tickets.web.api.access import Serial, TheDesk
from tickets.web.console.forms import Form, Posted
from tickets.web.console.pages import go, render
from tickets.web.console.session import Admin
from tickets.web.problems import STATUSES

router = APIRouter()


@router.get("/team")
def team_page(request: Request, desk: TheDesk, _: Admin) -> Response:
    return _team(request, desk)


@router.post("/team/operator")
def save_operator(request: Request, who: Admin, desk: TheDesk, form: Posted) -> Response:
    def work() -> None:
        accounts.save_operator(
            desk,
            form("name", Word),
            form("role", Role),
            form("ceiling", Amount | None),
            str(form.data.get("password", "")),
            by=who.name,
            new="new" in form.data,
            seen=form("seen", str | None),
        )

    return _do(request, desk, form, work)


@router.post("/team/key")
def create_key(request: Request, who: Admin, desk: TheDesk, form: Posted) -> Response:
    def work() -> str:
        scopes, ceiling = form.many("scope", list[Right]), form("ceiling", Amount | None)
        return accounts.create_key(desk, form("name", Word), scopes, ceiling, by=who.name)

    return _do(request, desk, form, work)


@router.post("/team/disable")
def disable(request: Request, who: Admin, desk: TheDesk, form: Posted) -> Response:
    return _do(request, desk, form, lambda: accounts.disable(desk, form("name", Word), by=who.name))


@router.get("/audit")
def audit_page(request: Request, desk: TheDesk, _: Admin, cursor: Serial = None) -> Response:
    return render(request, "audit", page=lists.audit(desk, limit=100, cursor=cursor))


def _do(request: Request, desk: Desk, form: Form, work: Callable[[], str | None]) -> Response:
    try:
        new_key = work()
    except tuple(STATUSES) as error:
        return _team(request, desk, STATUSES[type(error)], error=str(error), kept=form.data)
    return _team(request, desk, new_key=new_key) if new_key else go("/team", done="saved")


def _team(request: Request, desk: Desk, status: int = 200, **values: Any) -> Response:
    lists = {"accounts": accounts.accounts(desk), "roles": list(Role), "rights": list(Right)}
    blank: dict[str, Any] = {"new_key": None, "kept": {}}
    return render(request, "team", status, standing=accounts.standing, **lists | blank | values)

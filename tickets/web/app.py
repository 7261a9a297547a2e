"""The ASGI application."""

from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI

from tickets.desk import Desk
from tickets.web import health_routes, refund_routes, ticket_routes
from tickets.web.access import caller
from tickets.web.limits import limit_size
from tickets.web.problems import MEDIA_TYPE, Problem, report_as_problems


def create_app(desk: Desk, api_key: str | None) -> FastAPI:
    app = FastAPI(title="deskhand", version=version("deskhand"), redoc_url=None)
    app.state.desk, app.state.api_key = desk, api_key
    app.add_middleware(limit_size)
    report_as_problems(app)
    content = {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}
    errors: dict[int | str, Any] = {"default": {"description": "An error", "content": content}}
    for router in (ticket_routes.router, refund_routes.router):
        app.include_router(router, dependencies=[Depends(caller)], responses=errors)
    app.include_router(health_routes.router)
    return app

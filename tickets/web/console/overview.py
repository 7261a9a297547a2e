"""The overview's page."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from tickets.domain.money import spell_cost
from tickets.queries import overview
from tickets.web.api.access import TheDesk
from tickets.web.console.pages import render, url
from tickets.web.console.session import Reader
from tickets.web.console.wording import span

router = APIRouter()


@dataclass(frozen=True)
class Chart:
    """A figure: how to get it from a span of days, say it, and find its tickets."""

    title: str
    figure: str
    value: Callable[[overview.Figures], float | None]
    say: Callable[[float], str]
    limit: float | None = None

    def text(self, figures: overview.Figures) -> str:
        value = self.value(figures)
        return "–" if value is None else self.say(value)

    def link(self, figures: overview.Figures) -> str:
        return url("/", figure=self.figure, since=figures.since, until=figures.until)


@router.get("/overview")
def overview_page(
    request: Request, desk: TheDesk, _: Reader, days: Annotated[int, Query(ge=1, le=366)] = 30
) -> Response:
    found = overview.overview(desk, days)
    budget = None if found.daily_budget is None else float(found.daily_budget)

    def known_cost(figures: overview.Figures) -> float | None:
        cost = figures.cost_per_resolved
        return None if cost is None or (not cost and desk.config.unpriced) else float(cost)

    charts = [
        Chart("Tickets", "created", lambda f: f.created, "{:,}".format),
        Chart(
            "Resolved automatically",
            "automatic",
            lambda f: f.automatic / f.requests if f.requests else None,
            "{:.0%}".format,
        ),
        Chart("Median first reply", "replied", lambda f: f.median_first_reply_seconds, span),
        Chart("Median time to resolve", "resolved", lambda f: f.median_resolution_seconds, span),
        Chart(
            "Refunds",
            "refunded",
            lambda f: float(f.refunded),
            f"{{:,.2f}} {found.currency}".format,
            budget,
        ),
        Chart(
            "Model cost per resolved ticket",
            "resolved",
            known_cost,
            lambda cost: f"{spell_cost(cost)} {found.cost_currency}",
        ),
    ]
    return render(request, "overview", overview=found, charts=charts, days=days)

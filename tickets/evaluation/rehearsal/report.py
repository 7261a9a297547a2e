"""The report: one HTML file that needs nothing else."""

import re
from collections import Counter
from decimal import Decimal
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tickets.domain.clock import now
from tickets.domain.money import exact, spell_cost
from tickets.domain.wilson import interval
from tickets.evaluation.rehearsal import figures
from tickets.evaluation.rehearsal.result import Outcome
from tickets.evaluation.rehearsal.run import Rehearsal
from tickets.language.formats import language_name
from tickets.state.operator_words import spaced

OUTCOMES: dict[Outcome, str] = {
    "resolved": "Resolved",
    "confirmed": "Resolved after an assumed yes",
    "waiting": "Waiting",
    "needs_approval": "Needs approval",
    "escalated": "Handed over",
    "ignored": "Ignored",
}
_REASONS = {
    "agent_request": "The agent asks for help",
    "customer_request": "The customer asks for a person",
    "urgent": "The topic is urgent",
    "unverified_reply": "Its reply failed the checks",
    "stuck": "The agent got stuck",
    "max_turns": "It ran out of turns",
    "timeout": "It ran out of time",
    "budget": "It used up a ticket's tokens or cost",
    "error": "Something went wrong",
}
_TICKETS_SHOWN = 500


def render(rehearsal: Rehearsal, stopped: str | None) -> str:
    config, done, results = rehearsal.config, rehearsal.done, rehearsal.progress.results

    def without_secrets(value: object) -> object:
        """Word by word, because `redact` shortens a long text."""
        if type(value) is not str:
            return value
        return re.sub(r"\S{6,500}", lambda word: config.redact(word[0]), value)

    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=without_secrets,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "count": lambda value: f"{value if isinstance(value, int) else len(value):,}",
        "percent": _percent,
        "amount": lambda amount, currency: f"{exact(amount, currency):,}",
        "cost": lambda cost: f"{spell_cost(cost)} {config.settings.cost_currency}",
        "words": lambda name: spaced(name).capitalize() or "No type",
        "reason": lambda name: _REASONS.get(name, spaced(name).capitalize()),
        "language": lambda code: language_name(code) or code,
    }
    agents = {config.models[kind.model].label for kind in config.types.values()}
    failed = (results[n] for n in rehearsal.chosen if n in results)
    return templates.get_template("report.html").render(
        rehearsal=rehearsal,
        settings=config.settings,
        today=now().astimezone(config.settings.timezone).date(),
        stopped=stopped,
        done=done,
        shown=sorted(done[:_TICKETS_SHOWN], key=lambda result: result.number),
        failed=figures.grouped(
            (r for r in failed if r.outcome == "unfinished"), lambda r: r.details
        ),
        dates=sorted(rehearsal.dates[r.number] for r in done if r.number in rehearsal.dates),
        outcomes=OUTCOMES,
        counts=Counter(result.outcome for result in done),
        figures=figures,
        interval=interval,
        types=figures.grouped(done, lambda result: [result.type]),
        languages=figures.grouped(done, lambda result: [result.language]),
        reasons=figures.grouped(done, lambda result: filter(None, [result.reason])),
        by_hand=[r for r in done if any(p.automatic and p.by_hand for p in r.proposed)],
        cost=sum((result.cost for result in done), Decimal(0)),
        agents=sorted(agents),
        unpriced=config.unpriced,
    )


def _percent(share: float) -> str:
    """Rounding never makes it none or all."""
    return "<1%" if 1e-9 < share < 0.01 else ">99%" if 0.99 < share < 1 - 1e-9 else f"{share:.0%}"

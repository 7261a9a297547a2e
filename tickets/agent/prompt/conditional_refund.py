"""A customer who wants money back only if something has not happened by a later day."""

from collections.abc import Sequence
from typing import NamedTuple

from tickets.config.load import Config
from tickets.db.tables import Message, Step, Ticket
from tickets.domain.steps import ToolCall
from tickets.language.dates import find_when, parse_when
from tickets.language.intents import asks_for_money, waits_for_delivery

_CHARS_READ, _MESSAGES_READ = 3_000, 50


class Condition(NamedTuple):
    """Where such a request stands. `Briefing` says what each field means."""

    conditional: bool
    unowned: bool
    woken: bool
    owed: bool


def of(
    config: Config, ticket: Ticket, messages: Sequence[Message], steps: Sequence[Step]
) -> Condition:
    woken = _is_woken(ticket, steps)
    if (request := _latest_request(messages)) is None:
        return Condition(bool(ticket.follow_at), unowned=False, woken=woken, owed=False)
    since = {
        (step.kind, step.name)
        for step in steps
        if step.created_at >= request.created_at
        if step.kind != "tool" or ToolCall.of(step).outcome == "ok"
    }
    ended = since & {("follow_up", "due"), ("operator", "release")}
    answered = since & {("tool", "follow_up"), ("reply", "answer")}
    early = woken and _set_too_early(config, request, steps)
    return Condition(
        conditional=bool(ticket.follow_at) or not ended or early,
        unowned=early or not (ended or answered),
        woken=woken,
        owed=woken and not early,
    )


def _is_woken(ticket: Ticket, steps: Sequence[Step]) -> bool:
    """Whether a follow-up has come due, and neither a reply nor an operator has dealt with it.

    The journal says so even after the model has called the follow-up off and the run starts anew.
    """
    ends = (s.kind for s in reversed(steps) if s.kind in ("follow_up", "reply", "escalation"))
    unanswered = next(ends, None) == "follow_up"
    return not ticket.follow_at and (ticket.follow_note is not None or unanswered)


def _latest_request(messages: Sequence[Message]) -> Message | None:
    """The latest request for money, if it has a condition."""
    for message in reversed(messages[-_MESSAGES_READ:]):
        text = message.body[:_CHARS_READ]
        if message.author == "customer" and asks_for_money(text):
            return message if waits_for_delivery(text) else None
    return None


def _set_too_early(config: Config, request: Message, steps: Sequence[Step]) -> bool:
    """Whether the latest follow-up was for a day before the one that the customer named."""
    zone = config.settings.timezone
    named = parse_when(
        find_when(request.body[:_CHARS_READ]) or "", request.created_at.astimezone(zone)
    )
    for step in reversed(steps):
        if (step.kind, step.name) == ("tool", "follow_up") and ToolCall.of(step).outcome == "ok":
            when = str(ToolCall.of(step).arguments["when"])[:100]
            chosen = parse_when(when, step.created_at.astimezone(zone))
            return bool(named and chosen and chosen.astimezone(zone).date() < named.date())
    return False

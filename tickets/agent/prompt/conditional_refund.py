"""A customer who wants money back only if something has not happened by a later day."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from tickets.agent.reading.messages import batch
from tickets.agent.reading.schemas import of_message
from tickets.config.load import Config
from tickets.db.tables import Message, Step, Ticket
from tickets.domain.steps import Reading, ToolCall
from tickets.language.dates import find_when, parse_when
from tickets.language.readings import Money
from tickets.language.word_reader import money_wanted

_CHARS_READ, _MESSAGES_READ = 3_000, 50
_RELEASE = ("operator", "release")


class _Request(NamedTuple):
    money: Money
    text: str
    created_at: datetime


class Condition(NamedTuple):
    """Where such a request stands. `Briefing` says what each field means."""

    conditional: bool
    unowned: bool
    woken: bool
    owed: bool
    unread: bool = False


def of(
    config: Config,
    ticket: Ticket,
    messages: Sequence[Message],
    steps: Sequence[Step],
    readings: Sequence[Reading],
) -> Condition:
    woken, requests = _is_woken(ticket, steps), _requests(config, ticket, messages, readings)
    released = max((s.created_at for s in steps if (s.kind, s.name) == _RELEASE), default=None)
    request, unread = next(requests, None), False
    while request and request.money == "unread":
        unread |= released is None or request.created_at > released
        request = next(requests, None)
    if request is None or request.money == "now":
        return Condition(bool(ticket.follow_at), False, woken, owed=False, unread=unread)
    since = {
        (step.kind, step.name)
        for step in steps
        if step.created_at >= request.created_at
        if step.kind != "tool" or ToolCall.of(step).outcome == "ok"
    }
    ended = since & {("follow_up", "due"), _RELEASE}
    answered = since & {("tool", "follow_up"), ("reply", "answer")}
    early = woken and _set_too_early(config, request, steps)
    return Condition(
        conditional=bool(ticket.follow_at) or not ended or early,
        unowned=early or not (ended or answered),
        woken=woken,
        owed=woken and not early,
        unread=unread,
    )


def _is_woken(ticket: Ticket, steps: Sequence[Step]) -> bool:
    """Whether a follow-up has come due, and neither a reply nor an operator has dealt with it.

    The journal says so even after the model has called the follow-up off and the run starts anew.
    """
    ends = (s.kind for s in reversed(steps) if s.kind in ("follow_up", "reply", "escalation"))
    unanswered = next(ends, None) == "follow_up"
    return not ticket.follow_at and (ticket.follow_note is not None or unanswered)


def _requests(
    config: Config, ticket: Ticket, messages: Sequence[Message], readings: Sequence[Reading]
) -> Iterator[_Request]:
    """What the customer has said about money back, the latest first."""
    read = {id: step for step in readings if step.found for id in step.messages}
    for message in reversed(messages[-_MESSAGES_READ:]):
        step = read.get(message.id)
        if message.author != "customer" or (step and step.messages[-1] != message.id):
            continue
        said = batch(config, ticket, messages, step.messages if step else [message.id])
        model = of_message(step.found) if step else None
        if (money := money_wanted(said.text, said.context, model)) != "none":
            yield _Request(money, (model and model.english) or said.text, message.created_at)


def _set_too_early(config: Config, request: _Request, steps: Sequence[Step]) -> bool:
    """Whether the latest follow-up was for a day before the one that the customer named."""
    zone = config.settings.timezone
    named = parse_when(
        find_when(request.text[:_CHARS_READ]) or "", request.created_at.astimezone(zone)
    )
    for step in reversed(steps):
        if (step.kind, step.name) == ("tool", "follow_up") and ToolCall.of(step).outcome == "ok":
            when = str(ToolCall.of(step).arguments["when"])[:100]
            chosen = parse_when(when, step.created_at.astimezone(zone))
            return bool(named and chosen and chosen.astimezone(zone).date() < named.date())
    return False

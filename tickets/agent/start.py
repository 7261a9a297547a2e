"""The start of work on a ticket: resume its run, or screen it, route it and open a new one."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session

from tickets.agent import route
from tickets.agent.prompt import token_budget
from tickets.agent.prompt.build import brief, read_past
from tickets.agent.route import Choice
from tickets.agent.run import START
from tickets.config.load import Config
from tickets.db.tables import Message, Step, Ticket
from tickets.domain.clock import new_id
from tickets.domain.errors import PermanentError
from tickets.domain.tickets import Reason
from tickets.language.customer import wants_person
from tickets.language.urgent_topics import find_topic
from tickets.resilience.retry import Caller
from tickets.services import Services
from tickets.state import journal, messaging, open_requests, queues
from tickets.state import lease as leases
from tickets.state.desk import Desk
from tickets.state.lease import Lease
from tickets.state.run_outcomes import Escalate, Requeue, Superseded

_LEASE_LOSS_LIMIT = 5


@dataclass(frozen=True)
class _Opening:
    """What a new run is decided from. The deciding may call a model, so it holds no lock."""

    ticket: Ticket
    messages: Sequence[Message]
    corrected_at: datetime | None
    has_request: bool
    """A request for an operator has been set aside, and is still open."""

    @property
    def unread(self) -> list[Message]:
        return [m for m in self.messages if m.author == "customer" and m.id > self.ticket.screened]

    @property
    def text(self) -> str:
        subject = [] if self.ticket.screened else [self.ticket.subject or ""]
        return "\n".join((*subject, *(message.body for message in self.unread)))


Found = dict[str, Step] | _Opening | Escalate


def take(session: Session, desk: Desk, ticket_id: str) -> tuple[Lease, Found] | None:
    lease = leases.take(session, desk, ticket_id)
    return (lease, _look(session, lease.ticket)) if lease else None


async def begin(services: Services, lease: Lease, found: Found) -> dict[str, Step]:
    """The steps of the ticket's run. Raises a `Stop` if there is to be none.

    An open run is resumed even if the customer has written since, because it may have a write to
    finish. It gives way before it does anything new.
    """
    if isinstance(found, Escalate):
        raise found
    if not isinstance(found, _Opening):
        await _equip(services, lease, found[START].name)
        return found
    config, ticket = services.desk.config, found.ticket
    stop = _screen(config, found)
    choice = await _choose(services, found, may_ask=stop is None)
    if stop:
        if choice:
            await lease.write(choice.record)
        raise stop
    name = choice.type if choice else str(ticket.type)
    if choice and queues.of(config, ticket.source, name) != queues.of(
        config, ticket.source, ticket.type
    ):
        await lease.write(lambda session, current: _settle(session, current, found, choice))
        raise Requeue
    await _equip(services, lease, name)
    if summary := await token_budget.compact(services, config.types[name], ticket, found.messages):
        await lease.write(summary.record)
    fresh = ticket.fresh and not ticket.screened
    past = await lease.read(lambda session, latest: read_past(session, config, latest, fresh=fresh))

    def open_run(session: Session, current: Ticket) -> Step | None:
        if not _settle(session, current, found, choice):
            return None
        current.run_id, current.run_heard = new_id(), current.heard
        data = brief(session, services, current, name, past).model_dump()
        return journal.record(session, current, "start", name, data, position=START)

    if step := await lease.write(open_run):
        return {START: step}
    raise Superseded


def _settle(session: Session, current: Ticket, found: _Opening, choice: Choice | None) -> bool:
    """Store what was decided. False if an operator or the customer has overtaken it."""
    retyped = current.type != found.ticket.type
    if choice and not retyped:
        choice.record(session, current)
    if retyped or current.heard != found.ticket.heard:
        return False
    current.screened = max((current.screened, *(message.id for message in found.unread)))
    return True


def _look(session: Session, ticket: Ticket) -> Found:
    if ticket.lease_losses >= _LEASE_LOSS_LIMIT:
        times = f"{ticket.lease_losses} times in a row"
        return Escalate(Reason.ERROR, f"Its worker stopped {times} without finishing a step.")
    if ticket.staffed:
        return Escalate(Reason.OPERATOR, "A person has this conversation in the helpdesk.")
    if ticket.assignee:
        return Escalate(Reason.OPERATOR, f"{ticket.assignee} has claimed this ticket.")
    if ticket.run_id:
        try:
            return journal.replayable(session, ticket.run_id)
        except PermanentError as error:
            return Escalate(Reason.ERROR, f"It cannot be resumed: {error}.")
    messages = messaging.messages(session, ticket.id)
    has_request = bool(ticket.screened and open_requests.set_aside(session, ticket))
    # The lease keeps its own ticket up to date, and this one must stay as it was read.
    return _Opening(copy(ticket), messages, route.corrected_at(session), has_request)


def _screen(config: Config, opening: _Opening) -> Escalate | None:
    if topic := find_topic(opening.text, config.settings.urgent_topics):
        return Escalate(Reason.URGENT, f"The customer raised an urgent topic: {topic}.")
    if wants_person(opening.text):
        return Escalate(Reason.CUSTOMER_REQUEST, "The customer asked for a person.")
    titled = opening.ticket.subject and not opening.ticket.screened
    if any(not m.body and (m.attachments or not titled) for m in opening.unread):
        return Escalate(Reason.NO_TEXT, "A message has no text, and the agent cannot open files.")
    return None


async def _choose(services: Services, opening: _Opening, *, may_ask: bool) -> Choice | None:
    """None if there is nothing new to choose by."""
    ticket, unread = opening.ticket, opening.unread
    if ticket.type in services.desk.config.types:
        # A follow-up or an open request needs the tools of the type that began it.
        if not unread or ticket.follow_note is not None or opening.has_request:
            return None
        if not ticket.screened and len(unread) == 1:
            return Choice(ticket.type, {"source": "given", "message": unread[0].id})
    await route.learn(services, opening.corrected_at)
    read = unread or [message for message in opening.messages if message.author == "customer"][:1]
    text = opening.text if unread else read[0].body
    return await route.choose(services, text, ticket.type, read[0].id, may_ask=may_ask)


async def _equip(services: Services, lease: Lease, type_name: str) -> None:
    """Connect to the MCP servers behind a type's tools."""
    kind = services.desk.config.types.get(type_name)
    if kind and services.desk.settings.mcp_servers:
        caller, names = Caller(lease, services.breakers, kind.timeout_seconds), kind.tool_names
        await caller.call(f"mcp:{type_name}", lambda: services.tools.prepare(names))

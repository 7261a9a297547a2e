"""A request for an operator leaves their queue only by a decision on record.

When its approval is voided, as by a new message, the request is set aside. A newer proposal may
replace it, and a person may close the ticket. Otherwise it is put back before the ticket rests:
the same approval is pending again, and the run that asked for it is the open one again.
"""

from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

from sqlmodel import Session

from tickets import approvals, conversation, journal, lifecycle
from tickets.db.tables import Approval, Message, Ticket
from tickets.desk import Desk
from tickets.domain.clock import now
from tickets.domain.orders import order_key
from tickets.domain.refunds import Proposal
from tickets.domain.tickets import Status


def set_aside(session: Session, ticket: Ticket) -> list[Approval]:
    return [approval for approval in approvals.of_ticket(session, ticket.id) if approval.set_aside]


def replaced_by(found: Iterable[Approval], new: Proposal | str) -> list[Approval]:
    """The requests set aside that a new one stands for: a refund with its amount, or a tool."""
    return [old for old in found if old.set_aside and _covers(new, old)]


def close(requests: Iterable[Approval]) -> None:
    for request in requests:
        request.set_aside = False


def lowered_to(requests: Iterable[Approval]) -> Decimal | None:
    """The least that an operator had lowered any of these to."""
    sums = ((a.amount, Decimal(a.arguments["amount"])) for a in requests if a.amount is not None)
    return min((amount for amount, proposed in sums if amount < proposed), default=None)


def put_back(session: Session, desk: Desk, ticket: Ticket) -> bool:
    """Make the oldest request that is set aside pending again. The ticket has no open run."""
    if not (waiting := set_aside(session, ticket)):
        return False
    request, heard = waiting[0], session.get_one(Message, ticket.heard).created_at
    why = "It has been put back, because nobody has decided on it."
    if heard > request.created_at:
        latest = conversation.local_time(desk.config, heard)
        why = f"The customer has written since this was proposed, last on {latest}."
    if request.status == "expired":
        request.queued_at = now()
    request.status, request.set_aside, request.reasons = "pending", False, [*request.reasons, why]
    request.decided_by = request.decided_at = None
    ticket.run_id, ticket.run_heard = approvals.place_of(request.action)[0], ticket.heard
    ticket.escalation_reason = ticket.escalation_summary = None
    ticket.unpaid = False
    journal.record(session, ticket, "approval", "put_back", {"approval_id": request.id})
    lifecycle.move(session, desk, ticket, Status.NEEDS_APPROVAL)
    return True


def _covers(new: Proposal | str, old: Approval) -> bool:
    """A refund for the mug does not stand for one for the lamp, though the order is the same."""
    if isinstance(new, str) or old.amount is None:
        return old.amount is None and old.tool == new
    before = Proposal.model_validate(old.arguments)
    if order_key(new.order_id) != old.order_key or (before.cancel and not new.cancel):
        return False
    if new.item_ids:
        same_items = before.item_ids and Counter(before.item_ids) <= Counter(new.item_ids)
        return bool(same_items) or (not before.item_ids and new.amount == before.amount)
    return not before.item_ids or (new.amount or 0) >= old.amount

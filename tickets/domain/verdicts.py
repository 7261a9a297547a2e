"""What the refund policy is given, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

from tickets.domain.orders import Order
from tickets.domain.refunds import Proposal
from tickets.domain.steps import COLUMNS, Entry, Kind
from tickets.domain.tickets import Customer


@dataclass(frozen=True)
class Facts:
    now: datetime
    customer: Customer
    order: Order
    left: Decimal
    """The order's total, less everything refunded or reserved."""
    units_refunded: Mapping[str, int] = field(default_factory=dict)
    part_refunded: Mapping[str, Decimal] = field(default_factory=dict)
    """By item, what was paid back on a unit that was not paid back in full."""
    cancelled: bool = False
    """We have cancelled the order, though the shop may not show it yet."""
    rejected_before: bool = False
    lowered_to: Decimal | None = None
    """What an operator had lowered an open request on this order to."""
    proposed_elsewhere: bool = False
    in_doubt: bool = False
    customer_day: Decimal = Decimal(0)
    shop_day: Decimal = Decimal(0)
    named_sums: Sequence[Decimal] = ()
    by_rules: bool = False
    always_ask: bool = False
    paused: bool = False
    following_up: bool = False
    unread: bool = False
    """No reader could tell whether the customer set a condition."""
    woken: bool = False
    """The run is a follow-up that has come due."""


@dataclass(frozen=True)
class Verdict:
    decision: Literal["refuse", "ask", "pay"]
    reasons: tuple[str, ...] = ()
    amount: Decimal = Decimal(0)
    return_first: bool = False


class Judgement(Entry):
    """A verdict with all that it was reached from, so that other rules can be tried on it."""

    kind: Kind = "proposal"
    verdict: Verdict
    key: str
    type: str | None
    tool: str
    proposal: Proposal
    agreed: Decimal | None = None
    """The amount that the customer has said yes to, which is then the one judged."""
    confirm: bool = False
    """The customer is asked first."""
    facts: Facts

    def payload(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude=COLUMNS, exclude_defaults=True)

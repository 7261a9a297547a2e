"""Whether a refund or cancellation may go ahead. Pure: all it knows is in its arguments."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from decimal import ROUND_DOWN, Decimal

from tickets.config.refunds import Approver, RefundRules
from tickets.domain.errors import Refusal
from tickets.domain.money import smallest_unit, spell
from tickets.domain.orders import NOT_FOUND, Order, same_address
from tickets.domain.refunds import Proposal
from tickets.domain.verdicts import Facts, Verdict


def judge_call(
    proposal: Proposal,
    facts: Facts,
    rules: RefundRules,
    approver: Approver | None,
    agreed: Decimal | None,
) -> tuple[Verdict, bool]:
    """The verdict on a tool's proposal, and whether the customer must first confirm it.

    `approver` is who the config wants asked, and `agreed` the amount that somebody has approved.
    """
    if agreed is not None:
        proposal = proposal.model_copy(update={"amount": agreed})
    confirm = approver == "customer" and facts.customer.verified and agreed is None
    return judge(proposal, facts, rules), confirm


def judge(proposal: Proposal, facts: Facts, rules: RefundRules) -> Verdict:
    try:
        amount = _amount(proposal, facts)
    except Refusal as refusal:
        return Verdict("refuse", (str(refusal),))
    order = facts.order
    return_first = (
        rules.return_above is not None
        and order.status == "delivered"
        and (amount > rules.return_above or order.currency != rules.currency)
    )
    doubts: tuple[str, ...] = (
        *_about_the_proposal(proposal, amount, facts),
        *about_the_order(proposal, facts, rules),
        *_about_the_delivery(amount, facts, rules),
        *_about_the_limits(amount, facts, rules),
    )
    if doubts and facts.proposed_elsewhere:
        doubts += ("Another ticket's refund on this order waits for an operator too.",)
    return Verdict("ask" if doubts else "pay", doubts, amount, return_first)


def _amount(proposal: Proposal, facts: Facts) -> Decimal:
    """The sum that a proposal comes to, if it can be paid at all."""
    order, unit = facts.order, smallest_unit(facts.order.currency)
    if not same_address(order.customer_email, facts.customer.email):
        raise Refusal(NOT_FOUND)
    if proposal.cancel and (facts.cancelled or order.status == "cancelled"):
        raise Refusal(f"Order {order.id} is already cancelled.")
    if proposal.cancel and order.status != "processing":
        raise Refusal(f"Order {order.id} is already {order.status}, so it cannot be cancelled.")
    worth = _items_price(proposal, facts) if proposal.item_ids else facts.left
    if facts.left < unit:
        raise Refusal(f"Nothing is left to refund on order {order.id}.")
    amount = worth.quantize(unit, ROUND_DOWN) if proposal.amount is None else proposal.amount
    if not amount.is_finite() or amount <= 0:
        raise Refusal(
            "An amount must be more than zero. For all that is left, call again with none."
        )
    if amount > facts.left:
        left = spell(facts.left, order.currency)
        raise Refusal(f"That is more than the {left} left to refund on order {order.id}.")
    if amount != amount.quantize(unit):
        raise Refusal(f"The smallest amount in {order.currency} is {unit}.")
    return amount.quantize(unit)


def _items_price(proposal: Proposal, facts: Facts) -> Decimal:
    """One item may stand on several lines at several prices. The cheapest units go first."""
    order, price = facts.order, Decimal(0)
    for item_id, wanted in Counter(proposal.item_ids).items():
        lines = sorted((item for item in order.items if item.id == item_id), key=lambda i: i.price)
        if not lines:
            known = ", ".join(f"{item.id} ({item.name})" for item in order.items) or "none"
            raise Refusal(f"There is no item {item_id}. Call again with an id from: {known}.")
        # The shop's count may or may not include ours.
        gone = max(facts.units_refunded.get(item_id, 0), sum(line.refunded for line in lines))
        remain = sum(line.quantity for line in lines) - gone
        if wanted > remain:
            raise Refusal(f"Only {max(remain, 0)} of item {item_id} can still be refunded.")
        start = 0
        for line in lines:
            first, last = (max(0, min(line.quantity, n - start)) for n in (gone, gone + wanted))
            price += line.worth(last, order.currency) - line.worth(first, order.currency)
            start += line.quantity
    paid_back = sum(facts.part_refunded.get(item_id, 0) for item_id in set(proposal.item_ids))
    return _discounted(price, order) - paid_back


def items_refunded(
    order: Order, refunds: Iterable[tuple[Sequence[str], Decimal]]
) -> tuple[Counter[str], dict[str, Decimal]]:
    """The units that these items and amounts have paid for in full, and the parts of others."""
    units: Counter[str] = Counter()
    parts: dict[str, Decimal] = {}
    for item_ids, money in refunds:
        for item_id in item_ids:
            price = min((i.price for i in order.items if i.id == item_id), default=Decimal(0))
            price = _discounted(price, order).quantize(smallest_unit(order.currency), ROUND_DOWN)
            money += parts.pop(item_id, 0)
            if money >= price:
                units[item_id], money = units[item_id] + 1, money - price
            elif money:
                parts[item_id], money = money, Decimal(0)
    return units, parts


def _discounted(price: Decimal, order: Order) -> Decimal:
    listed = _listed(order)
    return price * order.total / listed if listed > order.total else price


def _listed(order: Order) -> Decimal:
    """What the items come to. Above the total, there is a discount that they do not show."""
    return sum((item.worth(item.quantity, order.currency) for item in order.items), Decimal(0))


def _about_the_proposal(proposal: Proposal, amount: Decimal, facts: Facts) -> Iterator[str]:
    order = facts.order
    if facts.paused:
        yield "Automatic refunds are paused."
    if facts.following_up:
        yield "It is wanted only under a condition, whose time has not come."
    if facts.unread:
        yield "No model has read the customer's message, and it may set a condition."
    if facts.lowered_to is not None:
        yield f"An operator had lowered this request to {spell(facts.lowered_to, order.currency)}."
    if facts.always_ask:
        yield "This type of ticket needs an operator for this tool."
    if facts.by_rules:
        yield "The rules model proposed it, and it only matches words."
    if not facts.customer.verified:
        yield "The customer's address is not verified."
    discounted = _listed(order) > order.total
    unsure = {item.id for item in order.items if item.estimated or discounted}
    sure = [item for item in order.items if item.id not in unsure]
    if unsure.intersection(proposal.item_ids):
        yield "The shop's data does not tell what was paid for the items, with discount and tax."
    if proposal.amount is None:
        return
    worth = _items_price(proposal, facts) if proposal.item_ids else None
    is_a_price = amount in (item.paid for item in sure) or any(
        item.price and amount % item.price == 0 and amount <= item.price * item.quantity
        for item in sure
    )
    if worth is not None and amount > worth:
        yield f"The listed items cost only {spell(worth, order.currency)}."
    elif not (is_a_price or amount in (facts.left, worth) or amount in facts.named_sums):
        yield (
            f"Nobody named {spell(amount, order.currency)}: it is not what is left, "
            "an item's price or a sum in the conversation."
        )


def about_the_order(proposal: Proposal, facts: Facts, rules: RefundRules) -> Iterator[str]:
    order = facts.order
    if order.caution:
        yield order.caution
    if order.unreadable:
        yield f"The customer may mean another order. {' '.join(order.unreadable)}"
    if not proposal.cancel and order.status not in rules.auto_statuses:
        yield f"The order is {order.status}, and such orders are not refunded automatically."
    if facts.left < order.total:
        yield f"{spell(order.total - facts.left, order.currency)} of it is already refunded."
    if facts.rejected_before:
        yield "An operator has rejected a refund on this order in this ticket."
    if facts.in_doubt:
        yield "An earlier refund on this order was settled as not paid, and may still turn up."
    if rules.window_days is not None:
        since = order.delivered_at or order.placed_at
        if since is None:
            yield f"The order has no date to check the {rules.window_days}-day window by."
        elif facts.now - since > timedelta(days=rules.window_days):
            yield f"The {rules.window_days}-day window from {since.date()} has passed."


def _about_the_delivery(amount: Decimal, facts: Facts, rules: RefundRules) -> Iterator[str]:
    if facts.woken and facts.order.status == "delivered":
        yield "It comes from a follow-up, and the order has been delivered by now."
    matters = facts.woken or (rules.return_above is not None and amount > rules.return_above)
    if matters and facts.order.status == "shipped" and not facts.order.shows_delivery:
        yield "The shop does not show whether the order has arrived."


def _about_the_limits(amount: Decimal, facts: Facts, rules: RefundRules) -> Iterator[str]:
    if facts.order.currency != rules.currency:
        yield f"The order is in {facts.order.currency}, and the limits are in {rules.currency}."
        return
    for limit, spent, name in (
        (rules.auto_approve_up_to, Decimal(0), "the automatic limit"),
        (rules.per_customer_per_day, facts.customer_day, "this customer's daily budget"),
        (rules.per_day, facts.shop_day, "the shop's daily budget"),
    ):
        if limit is not None and spent + amount > limit:
            used = f", with {spell(spent, rules.currency)} used" if spent else ""
            yield f"It is over {name} of {spell(limit, rules.currency)}{used}."

"""The fake Shopify's orders, kept under the API's field names."""

import itertools
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from tickets.domain.clock import now

Json = dict[str, Any]

_numbers = itertools.count(5_100_000_000_001)
_TERM = re.compile(r'(?:(\w+):)?(?:"((?:[^"\\]|\\.)*)"|(\S+))')


def gid(kind: str) -> str:
    return f"gid://shopify/{kind}/{next(_numbers)}"


def bag(amount: Any, currency: str = "USD") -> Json:
    """The shop keeps its books in francs, in which no customer pays."""
    return {
        "presentmentMoney": {"amount": str(amount), "currencyCode": currency},
        "shopMoney": {"amount": str(Decimal(amount) * Decimal("0.8")), "currencyCode": "CHF"},
    }


def amount_of(transaction: Json) -> Decimal:
    return Decimal(transaction["amountSet"]["presentmentMoney"]["amount"])


def connection(nodes: list[Json]) -> Callable[..., Json]:
    def page(_: Any, first: int, after: str | None = None, reverse: bool = False) -> Json:
        start, listed = int(after or 0), nodes[::-1] if reverse else nodes
        info = {"hasNextPage": start + first < len(nodes), "endCursor": str(start + first)}
        return {"nodes": listed[start : start + first], "pageInfo": info}

    return page


def transaction(kind: str, amount: Any, currency: str = "USD", **fields: Any) -> Json:
    return {
        "id": gid("OrderTransaction"),
        "kind": kind,
        "status": "SUCCESS",
        "gateway": "shopify_payments",
        "manualPaymentGateway": False,
        "amountSet": bag(amount, currency),
        **fields,
    }


def build_order(source: Json) -> Json:
    """From the `rest` shop's shape. An item may also have a `discount` and a `tax` for its line."""
    currency, status = source["currency"], source["status"]
    lines = [_line(item, currency) for item in source.get("items", ())]
    placed = source.get("placed_at") or now().isoformat()
    sent = status in ("shipped", "delivered")
    parcel = {
        "status": "SUCCESS",
        "deliveredAt": (source.get("delivered_at") or placed) if status == "delivered" else None,
        "estimatedDeliveryAt": source.get("expected_at"),
        "trackingInfo": [{"number": source.get("tracking")}],
    }
    order: dict[str, Any] = {
        "id": gid("Order"),
        "name": source["id"],
        "email": source["customer_email"],
        "createdAt": placed,
        "cancelledAt": placed if status == "cancelled" else None,
        "edited": False,
        "taxesIncluded": False,
        "presentmentCurrencyCode": currency,
        "displayFinancialStatus": "PAID",
        "displayFulfillmentStatus": "FULFILLED" if sent else "UNFULFILLED",
        "returnStatus": "NO_RETURN",
        "totalPriceSet": bag(source["total"], currency),
        "totalRefundedSet": lambda _: bag(sum(paid_back(order)), currency),
        "disputes": [],
        "fulfillments": [parcel] if sent else [],
        "transactions": [transaction("SALE", source["total"], currency)],
        "refunds": [],
        "lines": lines,
        "lineItems": connection(lines),
    }
    if refunded := Decimal(source.get("refunded", 0)):
        add_refund(order, None, [(order["transactions"][0], refunded, "SUCCESS")])
    return order


def _line(item: Json, currency: str) -> Json:
    discounts = [{"allocatedAmountSet": bag(item.get("discount", 0), currency)}]
    return {
        "id": gid("LineItem"),
        "name": item["name"],
        "sku": item["id"],
        "quantity": item["quantity"],
        "refundableQuantity": item["quantity"] - item.get("refunded", 0),
        "isGiftCard": False,
        "originalTotalSet": bag(Decimal(item["price"]) * item["quantity"], currency),
        "discountAllocations": discounts if "discount" in item else [],
        "taxLines": [{"priceSet": bag(item["tax"], currency)}] if "tax" in item else [],
        "duties": [],
    }


def add_refund(order: Json, note: str | None, parts: list[tuple[Json, Decimal, str]]) -> Json:
    """Each part is a parent transaction, an amount and a status."""
    currency = order["presentmentCurrencyCode"]
    moves = [
        transaction("REFUND", amount, currency, status=status, parentTransaction=parent)
        for parent, amount, status in parts
    ]
    refund = {"id": gid("Refund"), "note": note, "transactions": connection(moves)}
    order["transactions"].extend(moves)
    order["refunds"].append(refund)
    if any(move["status"] == "SUCCESS" for move in moves):
        whole = not any(left_on(order, parent) for parent in payments(order))
        order["displayFinancialStatus"] = "REFUNDED" if whole else "PARTIALLY_REFUNDED"
    return refund


def _successes(order: Json, *kinds: str) -> list[Json]:
    return [t for t in order["transactions"] if t["kind"] in kinds and t["status"] == "SUCCESS"]


def payments(order: Json) -> list[Json]:
    return _successes(order, "SALE", "CAPTURE")


def paid_back(order: Json) -> list[Decimal]:
    return [amount_of(each) for each in _successes(order, "REFUND")]


def left_on(order: Json, parent: Json) -> Decimal:
    return amount_of(parent) - sum(
        amount_of(each)
        for each in order["transactions"]
        if each.get("parentTransaction") is parent and each["status"] not in ("FAILURE", "ERROR")
    )


def matches(order: Json, search: str) -> bool:
    """Loosely: a term matches part of a field, `*` is anything, an unknown field is ignored."""
    groups: list[list[bool]] = [[]]
    for field, quoted, word in _TERM.findall(search):
        if word == "OR" and not field:
            groups.append([])
            continue
        pattern = ".*".join(map(re.escape, (quoted or word).split("*")))
        texts = [order[name] or "" for name in ("name", "email") if field in (name, "")]
        groups[-1].append(not texts or any(re.search(pattern, t, re.IGNORECASE) for t in texts))
    return any(map(all, groups))

"""An order's status from the words that shops use."""

from collections.abc import Mapping
from typing import Any, NamedTuple, get_args

from tickets.domain.orders import OrderStatus
from tickets.integrations.files.cells import shown, stated
from tickets.integrations.files.columns import name_key

_STAGES: tuple[OrderStatus, ...] = get_args(OrderStatus)
_UNPAID = "The order file does not show it as paid."
_PART_SHIPPED = "Only part of it has shipped."
_WORDS: dict[tuple[OrderStatus, str | None], str] = {
    ("processing", None): "processing unfulfilled unshipped scheduled 处理中 待发货",
    ("processing", _UNPAID): "pending pendingpayment draft checkoutdraft 待付款",
    ("processing", "It is on hold, and may not be paid."): "onhold",
    # WooCommerce completes an order when it leaves, not when it arrives.
    ("shipped", None): "shipped fulfilled completed complete 已发货",
    ("shipped", _PART_SHIPPED): "partial partiallyfulfilled partiallyshipped",
    ("delivered", None): "delivered 已送达 已签收",
    ("cancelled", None): "cancelled canceled restocked refunded 已取消",
    ("cancelled", _UNPAID): "failed trash",
}
_MEANINGS = {word: meaning for meaning, words in _WORDS.items() for word in words.split()}
_PAID = frozenset({"paid", "captured", "succeeded", "completed", "已支付", "已付款"})


class OrderState(NamedTuple):
    status: OrderStatus
    cautions: list[str]
    all_refunded: bool


def status_word(cell: object, field: str) -> str | None:
    value = stated(cell, field)
    if value is None:
        return None
    word = name_key(value).removeprefix("wc")
    if word not in _MEANINGS:
        raise ValueError(f"{field} {shown(value)} is not one of {', '.join(_STAGES)}")
    # Of a fulfilment, `pending` says nothing about the payment.
    return "unfulfilled" if (field, word) == ("fulfillment_status", "pending") else word


def order_state(values: Mapping[str, Any], *, shopify: bool) -> OrderState:
    """From an order's values by field. Of two statuses, the one further along counts."""
    words = [values[field] for field in ("status", "fulfillment_status") if field in values]
    if "cancelled_at" in values:
        words.append("cancelled")
    if not words and "financial_status" not in values:
        raise ValueError(f"status is missing; write one of {', '.join(_STAGES)}")
    meanings = [_MEANINGS[word] for word in words or ["unfulfilled"]]
    cautions = [caution for _, caution in meanings if caution]

    payment = values.get("financial_status") or values.get("payment_status")
    word = name_key(payment or "")
    if word == "partiallyrefunded":
        if not values.get("refunded"):
            cautions.append("Part of it is refunded, and the order file does not say how much.")
    elif payment and word not in _PAID and word != "refunded":
        cautions.append(f"Its payment is {shown(payment)} in the order file, not paid.")
    elif shopify and not payment:
        cautions.append(_UNPAID)
    elif values.get("outstanding") and word != "refunded":
        cautions.append("The order file shows an outstanding balance on it.")
    status = max((status for status, _ in meanings), key=_STAGES.index)
    return OrderState(status, cautions, all_refunded="refunded" in (word, *words))

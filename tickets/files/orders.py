"""Orders from a file with one row or object for each."""

import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from pathlib import Path
from typing import get_args

from tickets.domain.money import exact
from tickets.domain.orders import Item, Order, OrderStatus, order_key
from tickets.files.amounts import amount, decimal_marks
from tickets.files.cells import identifier, mailbox, plain, shown, stated, text
from tickets.files.dates import day_orders, moment
from tickets.files.layout import Layout, Record
from tickets.files.objects import cells_of, parse
from tickets.files.records import build_all, cause_of, read_records

_ORDER = Layout(
    plural="orders",
    aliases={
        "id": "order id,order number,order no,order,订单号,订单编号",
        "customer_email": "email,email address,buyer email,billing email,contact email,"
        "邮箱,客户邮箱,电子邮箱",
        "status": "order status,状态,订单状态",
        "currency": "currency code,order currency,币种,货币",
        "total": "order total,total amount,total price,grand total,amount,金额,总金额,订单金额",
        "refunded": "refunded amount,amount refunded,refund amount,total refunded,退款金额,已退款",
        "items": "line items,商品",
        "placed_at": "placed,placed on,order date,ordered at,created at,created,date,"
        "下单时间,下单日期",
        "delivered_at": "delivered on,delivered date,date delivered,delivery date,"
        "签收时间,送达时间",
        "expected_at": "expected,expected date,expected delivery,estimated delivery,eta,预计送达",
        "tracking": "tracking number,tracking no,tracking code,快递单号,物流单号,运单号",
        "payment_id": "transaction id,payment reference,支付单号",
    },
    required=("id", "customer_email", "status", "currency", "total"),
)
_ITEM = Layout(
    plural="items",
    aliases={"id": "item id,sku", "name": "title", "quantity": "qty", "price": "unit price"},
    required=(),
)
_AMOUNTS = ("total", "refunded")
_DATES = ("placed_at", "delivered_at", "expected_at")
_STATUSES = {status: status for status in get_args(OrderStatus)} | {
    "canceled": "cancelled",
    **dict.fromkeys(("处理中", "待发货"), "processing"),
    "已发货": "shipped",
    **dict.fromkeys(("已送达", "已签收"), "delivered"),
    "已取消": "cancelled",
}
# A program that adds prices as floats writes 0.30000000000000004.
_FLOAT_NOISE = Decimal("1e-7")


def read_orders(path: Path) -> list[Order]:
    """Every order in the file, or an InputError that names each bad row."""
    records = read_records(path, _ORDER)
    marks = decimal_marks(record.cells.get(field) for record in records for field in _AMOUNTS)
    day_first = day_orders(record.cells.get(field) for record in records for field in _DATES)
    lines: dict[str, int] = {}

    def build(record: Record) -> Order:
        order = _order(record.cells, marks, day_first)
        key = order_key(order.id)
        if key in lines:
            raise ValueError(
                f"order {shown(order.id)} is also on line {lines[key]}; keep one row for each order"
            )
        lines[key] = record.line
        return order

    return build_all(path, records, build)


def _order(
    cells: Mapping[str, object], marks: Collection[str], day_first: Collection[bool]
) -> Order:
    currency = _currency(cells.get("currency"))
    fields = {
        "id": _id(cells.get("id")),
        "customer_email": mailbox(cells.get("customer_email"), "customer_email")[1],
        "status": _status(cells.get("status")),
        "currency": currency,
        "total": amount(cells.get("total"), "total", currency, marks),
        "refunded": amount(cells.get("refunded"), "refunded", currency, marks) or Decimal(0),
        "items": _items(cells.get("items"), currency),
        **{field: moment(cells.get(field), field, day_first) for field in _DATES},
        **{field: identifier(cells.get(field), field) for field in ("tracking", "payment_id")},
    }
    order = Order.model_validate(fields)
    return order.model_copy(update={f: _payable(getattr(order, f), f, currency) for f in _AMOUNTS})


def _id(cell: object) -> str | None:
    value = identifier(cell, "id")
    if value and re.fullmatch(r"\d[.,]\d+E\+\d+", value):
        raise ValueError(f"id {shown(value)} was rounded by a spreadsheet; save the column as text")
    return value


def _status(cell: object) -> str:
    value = plain(text(cell, "status") or "")
    if value.casefold() not in _STATUSES:
        raise ValueError(f"status {shown(value)} is not one of {', '.join(get_args(OrderStatus))}")
    return _STATUSES[value.casefold()]


def _currency(cell: object) -> str:
    value = plain(text(cell, "currency") or "")
    if not re.fullmatch("[A-Za-z]{3}", value):
        raise ValueError(f"currency {shown(value)} is not a three-letter code, like USD")
    return value.upper()


def _payable(value: Decimal, field: str, currency: str) -> Decimal:
    rounded = exact(value, currency)
    if abs(rounded - value) > _FLOAT_NOISE:
        raise ValueError(
            f"{field} {shown(value)} has more decimals than {currency}; "
            "round it, or leave out the thousands separator"
        )
    return rounded


def _items(cell: object, currency: str) -> list[Item]:
    try:
        if isinstance(cell, str):
            source = stated(cell, "items")
            cell = source and parse(source)
        if not isinstance(cell, list | None):
            raise ValueError("expected a list in [ ]")
        return [_item(cells_of(item, _ITEM), currency) for item in cell or ()]
    except ValueError as error:
        raise ValueError(f"items: {cause_of(error)}") from None


def _item(cells: Mapping[str, object], currency: str) -> Item:
    fields = {field: text(cells.get(field), field) for field in ("id", "name", "quantity")}
    # A spreadsheet leaves JSON in a cell as it was, so the file's decimal mark is no guide here.
    price = amount(cells.get("price"), "price", currency, marks=())
    return Item.model_validate({**fields, "price": price})

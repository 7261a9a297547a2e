"""WooCommerce's REST API, as far as orders and refunds go, with its traps."""

import math
import re
import threading
from base64 import b64encode
from collections.abc import Callable, Iterable
from copy import deepcopy
from datetime import UTC, datetime
from decimal import Decimal
from itertools import count
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from testbed.shops.base import Fault
from testbed.web import Reply, Request, Service

Json = dict[str, Any]

_STATUSES = {"shipped": "completed", "delivered": "completed"}
_GATEWAYS = {"stripe": ["products", "refunds"], "invoice": ["products"], "cod": ["products"]}


class FakeWooCommerce(Service):
    key, secret = "ck_fake_key_123", "cs_fake_secret_456"

    def __init__(self, orders: Iterable[Json], folder: str = "") -> None:
        self._lock = threading.RLock()
        self._ids = count(7001)
        self._base = f"{folder}/wp-json/wc/v3"
        self._read_only = False
        self._rows: dict[str, list[Json]] = {}
        self._paid: dict[str, list[Decimal]] = {}
        self._cancelled: set[str] = set()
        self.orders: dict[str, Json] = {}
        """In WooCommerce's shape, by number, oldest first."""
        self.requests: list[Request] = []
        self.faults: list[Fault] = []
        self.sees_tls = True
        """As behind a proxy that ends TLS. Without, Basic authentication is ignored."""
        self.searches_numbers = True
        """WooCommerce's own search does not know a plugin's numbers."""
        self.books_only = False
        """Refunds are booked and no gateway is asked, whatever the call says."""
        self.refunds_on_cancel = False
        self.gateway_times_out = False
        """The gateway pays, and WooCommerce deletes the row as if it had not."""
        self.at_gateway: Callable[[], None] = lambda: None
        """Runs while a refund's row exists and the gateway has yet to answer."""
        self.intercept: Callable[[Request, Callable[[], Reply | None]], Reply | None]
        self.intercept = lambda request, carry_out: carry_out()
        for order in orders:
            self.add(order)
        super().__init__()
        shop = {"url": self.url + folder, "key": self.key, "secret": self.secret}
        self.settings: Json = {"shop": {"kind": "woocommerce", **shop}}

    def add(self, order: Json) -> Json:
        number, status = order["id"], _STATUSES.get(order["status"], order["status"])
        placed = _gmt(order.get("placed_at"))
        made = self.orders[number] = {
            "id": next(self._ids),
            "number": number,
            "status": status,
            "currency": order["currency"],
            "total": order["total"],
            "billing": {"email": order["customer_email"] or ""},
            "payment_method": "stripe",
            "transaction_id": order.get("payment_id") or "",
            "date_created_gmt": placed,
            "date_paid_gmt": placed,
            "date_completed_gmt": placed if status == "completed" else None,
            "line_items": [self._line(item) for item in order.get("items", ())],
            "fee_lines": [],
            "shipping_lines": [],
        }
        self._rows[number], self._paid[number] = [], []
        if status == "cancelled":
            self._cancelled.add(number)
        if refunded := Decimal(order.get("refunded", 0)):
            self.staff_refunds(number, refunded)
        return made

    def paid_back(self, order_id: str) -> list[Decimal]:
        with self._lock:
            return list(self._paid[order_id])

    def cancelled(self, order_id: str) -> bool:
        """A full refund then turns its status into `refunded`."""
        return order_id in self._cancelled

    def staff_refunds(self, order_id: str, amount: Decimal) -> None:
        with self._lock:
            order = self.orders[order_id]
            self._settle(order, self._book(order, amount, "By staff"), pay=True)

    def forget_keys(self) -> None:
        """It never knew any."""

    def make_read_only(self) -> None:
        self._read_only = True

    def answer(self, request: Request) -> Reply | None:
        self.requests.append(request)
        return self.intercept(request, lambda: self._route(request))

    def _route(self, request: Request) -> Reply | None:
        url = urlsplit(request.path)
        if not url.path.startswith(self._base):
            return Reply(404, b"<html>Page not found</html>", {"content-type": "text/html"})
        if denied := self._denied(request):
            return denied
        path, query = url.path.removeprefix(self._base), dict(parse_qsl(url.query))
        if path.startswith("/payment_gateways/"):
            if supports := _GATEWAYS.get(path.rpartition("/")[2]):
                return Reply(200, {"method_supports": supports})
            return _error(404, "woocommerce_rest_payment_gateway_invalid", "No such gateway.")
        if (request.method, path) == ("GET", "/orders"):
            return self._search(query)
        if not (match := re.fullmatch(r"/orders/([0-9]+)(/refunds)?", path)):
            return _error(404, "rest_no_route", "No such route.")
        with self._lock:
            order = next((o for o in self.orders.values() if o["id"] == int(match[1])), None)
            if match[2] and request.method == "GET":
                return _page(self._rows[order["number"]][::-1] if order else [], query)
            if not match[2]:
                return self._order(request, order)
        if order is None:
            return _without_status("woocommerce_rest_invalid_order_id", "Invalid order ID.", 404)
        return self._refund(order, request.body)

    def _denied(self, request: Request) -> Reply | None:
        login = b64encode(f"{self.key}:{self.secret}".encode()).decode()
        if not self.sees_tls or request.headers.get("authorization") != f"Basic {login}":
            return _error(401, "woocommerce_rest_cannot_view", "You cannot list resources.")
        if self._read_only and request.method != "GET":
            return _error(401, "woocommerce_rest_authentication_error", "No write permissions.")
        return None

    def _search(self, query: dict[str, str]) -> Reply:
        def text(order: Json) -> str:
            names = [line["name"] for line in order["line_items"]]
            number = order["number"] if self.searches_numbers else ""
            return f"{order['id']} {number} {order['billing']['email']} {names}".lower()

        term = query.get("search", "").lower()
        with self._lock:
            found = [o for o in self.orders.values() if o["status"] != "trash" and term in text(o)]
            return _page([self._shown(order) for order in reversed(found)], query)

    def _order(self, request: Request, order: Json | None) -> Reply:
        if order is None:
            status = 404 if request.method == "GET" else 400
            return _error(status, "woocommerce_rest_shop_order_invalid_id", "Invalid ID.")
        if request.method == "PUT":
            order["status"] = request.body["status"]
            if order["status"] == "cancelled":
                self._cancelled.add(order["number"])
                if self.refunds_on_cancel:
                    self.staff_refunds(order["number"], self._left(order))
            elif order["status"] == "refunded":
                self._book(order, self._left(order), "Marked as refunded")
        return Reply(200, self._shown(order))

    def _refund(self, order: Json, body: Json) -> Reply | None:
        if not isinstance(body.get("amount"), str):
            return _error(400, "rest_invalid_param", "Invalid parameter: amount")
        amount, pay = Decimal(body["amount"]), body.get("api_refund", True) and not self.books_only
        with self._lock:
            fault = self.faults.pop(0) if self.faults else None
            if fault == "throttle":
                return Reply(429, b"Too many requests", {"retry-after": "0"})
            if fault == "lose_request":
                return None
            if amount > self._left(order):
                return _cannot("Invalid refund amount.")
            if pay and "refunds" not in _GATEWAYS.get(order.get("payment_method", "stripe"), ()):
                return _cannot("This gateway has no automatic refunds.")
            row = self._book(order, amount, body.get("reason", ""))
        self.at_gateway()
        with self._lock:
            if fault == "refuse":
                self._rows[order["number"]].remove(row)
                return _cannot("The gateway declined the refund.")
            if self.gateway_times_out:
                self._rows[order["number"]].remove(row)
                self._paid[order["number"]].append(amount)
                return _cannot("The gateway did not answer in time.")
            self._settle(order, row, pay=pay)
        if fault == "fail_after":
            return _error(500, "internal_server_error", "<p>A critical error.</p>")
        # The answer to a write is in the `edit` context, which the schema denies this field.
        shown = {name: value for name, value in row.items() if name != "refunded_payment"}
        return None if fault == "lose_answer" else Reply(201, shown)

    def _book(self, order: Json, amount: Decimal, reason: str) -> Json:
        row = {"id": next(self._ids), "amount": str(amount), "reason": reason}
        row["refunded_payment"] = False
        self._rows[order["number"]].append(row)
        return row

    def _settle(self, order: Json, row: Json, *, pay: bool) -> None:
        if pay:
            self._paid[order["number"]].append(Decimal(row["amount"]))
            row["refunded_payment"] = True
        if self._left(order) <= 0:
            order["status"] = "refunded"

    def _left(self, order: Json) -> Decimal:
        refunded = sum(Decimal(row["amount"]) for row in self._rows[order["number"]])
        return Decimal(order["total"]) - refunded

    def _shown(self, order: Json) -> Json:
        refunds = [
            {"id": row["id"], "reason": row["reason"], "total": f"-{row['amount']}"}
            for row in reversed(self._rows.get(order["number"], []))
        ]
        return {**deepcopy(order), "refunds": refunds}

    def _line(self, item: Json) -> Json:
        paid = Decimal(item.get("paid") or Decimal(item["price"]) * item["quantity"])
        tax = (paid / 6).quantize(paid)
        return {
            "id": next(self._ids),
            "name": item["name"],
            "sku": item["id"],
            "quantity": item["quantity"],
            "total": str(paid - tax),
            "total_tax": str(tax),
        }


def _page(rows: list[Json], query: dict[str, str]) -> Reply:
    size, page = int(query.get("per_page", 10)), int(query.get("page", 1))
    if not 1 <= size <= 100:
        return _error(400, "rest_invalid_param", "Invalid parameter: per_page")
    fields = query.get("_fields", "").split(",")
    shown = [
        {name: value for name, value in row.items() if name in fields or "_fields" not in query}
        for row in rows[(page - 1) * size : page * size]
    ]
    totals = {"X-WP-Total": str(len(rows)), "X-WP-TotalPages": str(math.ceil(len(rows) / size))}
    return Reply(200, shown, totals)


def _gmt(moment: str | None) -> str:
    at = datetime.fromisoformat(moment) if moment else datetime.now(UTC)
    return (at.astimezone(UTC) if at.tzinfo else at).strftime("%Y-%m-%dT%H:%M:%S")


def _cannot(message: str) -> Reply:
    return _without_status("woocommerce_rest_cannot_create_order_refund", message, 500)


def _without_status(code: str, message: str, meant: int) -> Reply:
    """The refunds controller puts its status where WordPress does not look, so each is a 500."""
    return Reply(500, {"code": code, "message": message, "data": meant})


def _error(status: int, code: str, message: str) -> Reply:
    return Reply(status, {"code": code, "message": message, "data": {"status": status}})

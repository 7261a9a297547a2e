"""From the number that a customer knows to the id that WooCommerce's paths take."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import structlog
from pydantic import AliasPath, ValidationError

from tickets.domain.errors import PermanentError
from tickets.domain.orders import Order, Unreadable, order_key, same_address
from tickets.integrations.shops.base import unreadable
from tickets.integrations.shops.woocommerce.api import PER_PAGE, Api
from tickets.integrations.shops.woocommerce.records import HIDDEN, Stub, WooOrder

_SEARCH_PAGES = 5
_SCAN_PAGES = 50
_REMEMBERED = 20_000

log = structlog.get_logger()


class Finder:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._ids: dict[str, set[int]] = {}
        """Where each number has been seen. Only hints: an order is read again before use."""

    async def by_number(self, number: str) -> list[WooOrder]:
        """More than one, if a plugin has given a number out twice."""
        key, term = order_key(number), number.strip().lstrip("#").strip()
        if not (key and _searchable(term)):
            return []
        if found := await self._remembered(key):
            return found
        if re.fullmatch(r"[0-9]{1,18}", key):
            self._remember(key, int(key))
            if found := await self._remembered(key):
                return found
        return await self._listed(key, _SEARCH_PAGES, search=term)

    async def by_email(self, email: str) -> list[Order | Unreadable]:
        if not _searchable(email := email.strip()):
            return []
        found: dict[str, Order | Unreadable] = {}
        async for page in self._api.pages("/orders", _SEARCH_PAGES, search=email):
            for row in page:
                if order := self._order(row, email):
                    found[str(_field(row, "id"))] = order
        return list(found.values())

    def _order(self, row: Any, email: str) -> Order | Unreadable | None:
        if _field(row, "status") in HIDDEN:
            return None
        try:
            order = WooOrder.model_validate(row)
            if not same_address(order.billing.email, email):
                return None
            self._remember(order_key(order.number), order.id)
            return order.order()
        except ValidationError as error:
            return unreadable(_field(row, "number"), _field(row, "billing", "email"), error)

    async def require(self, number: str) -> WooOrder:
        """An order that has been found before, perhaps by another process and by its e-mail."""
        found = await self.by_number(number) or await self._listed(order_key(number), _SCAN_PAGES)
        if not found:
            raise PermanentError(
                f"WooCommerce finds no order {number}, "
                f"by search or among the latest {_SCAN_PAGES * PER_PAGE}"
            )
        if len(found) > 1:
            raise PermanentError(f"WooCommerce has more than one order numbered {number}")
        return found[0]

    async def _listed(self, key: str, pages: int, **params: str) -> list[WooOrder]:
        async for page in self._api.pages("/orders", pages, _fields="id,number,status", **params):
            for stub in _stubs(page):
                if order_key(stub.number) == key:
                    self._remember(key, stub.id)
            if found := await self._remembered(key):
                return found
        return []

    async def _remembered(self, key: str) -> list[WooOrder]:
        found = []
        for order_id in sorted(self._ids.get(key, ())):
            response = await self._api.call("GET", f"/orders/{order_id}")
            # A guessed id may be a page's or a product's. A bad key fails the search that follows.
            absent = response.status_code in (400, 403, 404)
            stub = None if absent else self._api.parse(response, Stub)
            if stub and not stub.hidden and order_key(stub.number) == key:
                found.append(self._api.parse(response, WooOrder))
            else:
                self._ids.get(key, set()).discard(order_id)
        return found

    def _remember(self, key: str, order_id: int) -> None:
        self._ids[key] = self._ids.pop(key, set()) | {order_id}
        if len(self._ids) > _REMEMBERED:
            del self._ids[next(iter(self._ids))]


def _searchable(term: str) -> bool:
    """An empty search would list every order."""
    return 0 < len(term) <= 254 and term.isprintable()


def _field(row: Any, *path: str) -> Any:
    return AliasPath(*path).search_dict_for_path(row)


def _stubs(rows: Sequence[Any]) -> Iterator[Stub]:
    for row in rows:
        try:
            yield Stub.model_validate(row)
        except ValidationError as error:
            log.warning("woocommerce_order_unreadable", field=error.errors()[0]["loc"])

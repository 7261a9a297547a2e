"""The connector for Shopify, and the check of its access scopes."""

import time
from contextlib import suppress

import httpx2

from tickets.domain.errors import PermanentError, TransientError
from tickets.domain.orders import Order, Unreadable
from tickets.integrations.shops.base import Payment, Shop, ShopRefund, readable
from tickets.integrations.shops.shopify import orders, refunds
from tickets.integrations.shops.shopify.config import ShopifyConfig
from tickets.integrations.shops.shopify.graphql import Api, Shape
from tickets.integrations.shops.shopify.records import to_order

_DAYS_VISIBLE = 60
_SCOPES_SECONDS = 3600
_SCOPES = "query Scopes { currentAppInstallation { accessScopes { handle } } }"


class _Scope(Shape):
    handle: str


class _Installation(Shape):
    access_scopes: list[_Scope]


class Shopify(Shop):
    key_seconds = 86_400

    def __init__(self, config: ShopifyConfig, client: httpx2.AsyncClient) -> None:
        self.days_visible = _DAYS_VISIBLE
        self._config = config
        self._api = Api(config, client)
        self._scopes_good_until = 0.0

    async def order(self, order_id: str) -> Order | None:
        await self._refresh_scopes()
        try:
            record = await orders.by_name(self._api, order_id)
        except orders.SharedName:
            return None  # The customer's own is then found by their address.
        with readable():
            return to_order(record) if record else None

    async def orders(self, email: str) -> list[Order | Unreadable]:
        await self._refresh_scopes()
        return await orders.by_email(self._api, email)

    async def refund(self, payment: Payment) -> ShopRefund:
        return await refunds.refund(self._api, payment, self._config)

    async def refunds(self, order_id: str) -> list[ShopRefund]:
        record = await orders.by_name(self._api, order_id)
        return refunds.listed(record) if record else []

    async def check(self) -> list[str]:
        # The right to write includes the right to read, which may then go unlisted.
        if "write_orders" not in await self._scopes():
            raise PermanentError("The app lacks the scope write_orders, so it cannot refund.")
        warnings = []
        if not await orders.can_read_one(self._api):
            warnings.append("No order is visible, so access to e-mail addresses is unproven.")
        asked, served = self._config.api_version, self._api.version_served
        if served and served != asked:
            warnings.append(f"Shopify does not serve api_version {asked}, and used {served}.")
        if self.days_visible:
            warnings.append(
                f"Orders older than {self.days_visible} days cannot be seen: "
                "the app lacks the scope read_all_orders."
            )
        return warnings

    async def _scopes(self) -> set[str]:
        app = await self._api.read(_SCOPES, _Installation)
        scopes = {scope.handle for scope in app.access_scopes} if app else set()
        self.days_visible = None if "read_all_orders" in scopes else _DAYS_VISIBLE
        self._scopes_good_until = time.monotonic() + _SCOPES_SECONDS
        return scopes

    async def _refresh_scopes(self) -> None:
        """The scopes only affect the wording of a refusal, so a failure here is ignored."""
        if time.monotonic() >= self._scopes_good_until:
            self._scopes_good_until = time.monotonic() + 60
            with suppress(TransientError, PermanentError):
                await self._scopes()

"""The shop that a config names."""

import httpx2

from tickets.config.load import Config
from tickets.integrations.shops.base import Shop
from tickets.integrations.shops.file import FileShop
from tickets.integrations.shops.rest import RestShop
from tickets.integrations.shops.shopify import Shopify
from tickets.integrations.shops.woocommerce import WooCommerce


def connect_shop(config: Config, client: httpx2.AsyncClient) -> Shop:
    shop = _orders_from(config, client)
    if payments := config.settings.payments:
        # Stripe's SDK is large, and most shops do not need it.
        from tickets.integrations.shops.stripe import Stripe

        return Stripe(payments, shop, client)
    return shop


def _orders_from(config: Config, client: httpx2.AsyncClient) -> Shop:
    shop = config.settings.shop
    if shop.kind == "rest":
        return RestShop(shop, client)
    if shop.kind == "shopify":
        return Shopify(shop, client)
    if shop.kind == "woocommerce":
        return WooCommerce(shop, client)
    if shop.path:
        return FileShop(config.folder / shop.path.expanduser())
    usual = (config.folder / f"orders.{suffix}" for suffix in ("jsonl", "csv", "json"))
    return FileShop(next((path for path in usual if path.exists()), None))

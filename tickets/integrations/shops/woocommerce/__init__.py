"""A WooCommerce shop, through its REST API."""

from tickets.integrations.shops.woocommerce.shop import WooCommerce

__all__ = ["WooCommerce"]

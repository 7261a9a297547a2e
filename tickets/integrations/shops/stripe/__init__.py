"""Stripe, paying the refunds of a file or rest shop."""

from tickets.integrations.shops.stripe.shop import Stripe

__all__ = ["Stripe"]

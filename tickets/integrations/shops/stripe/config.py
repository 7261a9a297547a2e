"""The keys under `payments`. Stripe has no orders, so it is not a kind of `shop`."""

from typing import Annotated, Literal

import httpx2
from pydantic import Field, HttpUrl

from tickets.config.fields import Seconds, Section, Token
from tickets.integrations.shops.base import Shop


class StripeConfig(Section):
    kind: Literal["stripe"]
    api_key: Annotated[Token, Field(min_length=1)]
    url: HttpUrl = HttpUrl("https://api.stripe.com")
    timeout_seconds: Seconds = 30

    def connect(self, client: httpx2.AsyncClient, shop: Shop) -> Shop:
        from tickets.integrations.shops.stripe.shop import Stripe

        return Stripe(self, shop, client)

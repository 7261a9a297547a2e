"""What a model's tokens cost: the prices in the config, or else the provider's list prices."""

from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from tickets.config.models import ModelConfig

_LIST_CURRENCY = "USD"


class Tokens(NamedTuple):
    input: int = 0
    """All of it, whether or not it was read from the cache or written to it."""
    output: int = 0
    """All of it, reasoning too."""
    cache_read: int = 0
    cache_write: int = 0
    reasoning: int = 0


def cost(model: ModelConfig, tokens: Tokens, currency: str) -> Decimal:
    """Nothing, if no price is known."""
    if model.prices:
        read, cached, written = model.prices
        fresh = tokens.input - tokens.cache_read
        return (fresh * read + tokens.cache_read * cached + tokens.output * written) / 10**6
    if is_listed(model, currency) and (price := _list_price(model.name, model.url)):
        return round(price(tokens), 9)
    return Decimal(0)


def is_listed(model: ModelConfig, currency: str) -> bool:
    """Whether its cost comes from the list prices."""
    if model.protocol == "rules" or model.prices or currency != _LIST_CURRENCY:
        return False
    return _list_price(model.name, model.url) is not None


@cache
def _list_price(name: str, url: str) -> Callable[[Tokens], Decimal] | None:
    """The price at this endpoint. At one that is not known, such as a gateway, its maker's."""
    # It takes most of a second to load, which a model with typed prices need not wait for.
    from genai_prices import Usage, calc_price

    def price_at(endpoint: str | None) -> Callable[[Tokens], Decimal]:
        def price(tokens: Tokens) -> Decimal:
            usage = Usage(
                input_tokens=tokens.input,
                output_tokens=tokens.output,
                cache_read_tokens=tokens.cache_read,
                cache_write_tokens=tokens.cache_write,
            )
            return calc_price(usage, name, provider_api_url=endpoint).total_price

        return price

    for price in (price_at(url), price_at(None)):
        with suppress(LookupError):
            price(Tokens())
            return price
    return None

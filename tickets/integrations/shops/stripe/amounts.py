"""Stripe's integer amounts, whose units are not always those of ISO 4217."""

from decimal import Decimal

from tickets.domain.errors import Refusal
from tickets.domain.money import exact

UNCLEAR = frozenset({"UGX", "IQD", "LYD"})
"""Stripe documents two units for UGX, and none is known for the others."""

_THOUSANDTHS = ("BHD", "JOD", "KWD", "OMR", "TND")
_DECIMALS = {
    **dict.fromkeys(("BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA"), 0),
    **dict.fromkeys(("PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF"), 0),
    **dict.fromkeys(_THOUSANDTHS, 3),
}
_STEPS = {"ISK": 100, **dict.fromkeys(_THOUSANDTHS, 10)}


def to_units(amount: Decimal, currency: str) -> int:
    units = amount.scaleb(_DECIMALS.get(currency, 2))
    if currency in UNCLEAR or units <= 0 or units % _STEPS.get(currency, 1):
        raise Refusal(f"Stripe cannot refund exactly {amount} {currency}.")
    return int(units)


def from_units(units: int, currency: str) -> Decimal:
    amount = Decimal(units).scaleb(-_DECIMALS.get(currency, 2))
    return exact(amount, currency) if exact(amount, currency) == amount else amount

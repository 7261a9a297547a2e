"""Exact amounts of money."""

from decimal import Decimal
from typing import Annotated

from pydantic import Field, StringConstraints

from tickets.domain.errors import InputError

# ISO 4217 minor units, for the currencies that do not have two. Babel has the CLDR's
# instead, which would round the cents off HUF, IDR and COP.
_DECIMALS = {
    **dict.fromkeys(("BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW", "PYG"), 0),
    **dict.fromkeys(("RWF", "UGX", "VND", "VUV", "XAF", "XOF", "XPF"), 0),
    **dict.fromkeys(("BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"), 3),
}

Amount = Annotated[Decimal, Field(ge=0, lt=10**12)]
Currency = Annotated[
    str, StringConstraints(strip_whitespace=True, to_upper=True, pattern=r"^[A-Za-z]{3}$")
]


def smallest_unit(currency: str) -> Decimal:
    return Decimal(1).scaleb(-_DECIMALS.get(currency, 2))


def exact(amount: Decimal, currency: str) -> Decimal:
    """The amount with the currency's number of decimals: 20 USD is 20.00."""
    return amount.quantize(smallest_unit(currency))


def spell(amount: Decimal, currency: str) -> str:
    return f"{exact(amount, currency)} {currency}"


def spell_cost(cost: Decimal | float) -> str:
    """A model's cost, to four places, or six where four would read as nothing."""
    return f"{cost:.{6 if 0 < cost < 0.001 else 4}f}"


def lowered(amount: Decimal, wanted: Decimal, currency: str) -> Decimal:
    """The amount that an operator gave in place of another, if it may stand."""
    if not (wanted.is_finite() and 0 < wanted <= amount):
        raise InputError(f"amount: must be above zero and at most {spell(amount, currency)}.")
    if wanted != exact(wanted, currency):
        raise InputError(f"amount: the smallest amount in {currency} is {smallest_unit(currency)}.")
    return wanted

"""The keys under `refunds`. They are apart from schema.py so that policy imports no integration."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from tickets.config.fields import Count, Seconds, Section
from tickets.domain.money import Amount, Currency

Approver = Literal["operator", "customer"]


class RefundRules(Section):
    currency: Currency = "USD"
    auto_approve_up_to: Amount = Decimal(0)
    auto_statuses: tuple[Literal["processing", "shipped", "delivered", "cancelled"], ...] = (
        "shipped",
        "delivered",
    )
    return_above: Amount | None = None
    return_days: Annotated[float, Field(gt=0, le=3650)] = 30
    window_days: Annotated[int, Field(ge=0, le=36_500)] | None = 30
    per_customer_per_day: Amount | None = Decimal(100)
    per_day: Amount | None = Decimal(1000)
    arrival_days: Count = 10
    check_seconds: Seconds = 30

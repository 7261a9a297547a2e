"""What HTTP and MCP tools share: values that we fill in, and secrets that we take out."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Any

from pydantic import SecretStr

from tickets.config.tools import IDENTITY, SLOT
from tickets.domain.errors import Refusal
from tickets.toolbox.api import ToolContext

# Not a name that an argument can have.
CONTEXT = "<context>"

_SECRET_NAME = re.compile("auth|key|token|secret|pass|cookie|credential|signature", re.IGNORECASE)


def identity(context: ToolContext, used: set[str], *, writes: bool) -> dict[str, str]:
    """Values for the `customer.*` slots. An unverified customer's write was approved first."""
    if not used & IDENTITY:
        return {}
    customer = context.customer
    if not customer.email:
        raise Refusal("This customer has no email address, which this tool needs.")
    if not (customer.verified or writes):
        raise Refusal("This customer's identity is not verified, so their data cannot be shown.")
    return {"customer.email": customer.email, "customer.name": customer.name or ""}


async def own_orders(
    context: ToolContext, arguments: dict[str, Any], names: Iterable[str]
) -> dict[str, str]:
    """These arguments as the shop spells them. Raises `Refusal` for somebody else's order."""
    given = [name for name in names if arguments.get(name) is not None]
    return {name: (await context.order(str(arguments[name]))).id for name in given}


def as_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else f"{value:f}" if isinstance(value, Decimal) else str(value)


def fill(template: Any, values: Mapping[str, Any]) -> Any:
    """A slot that stands alone keeps its value's type, and is left out if there is no value."""

    def absent(inner: Any) -> bool:
        alone = isinstance(inner, str) and SLOT.fullmatch(inner)
        return values[alone[1]] is None if alone else False

    if isinstance(template, dict):
        return {key: fill(inner, values) for key, inner in template.items() if not absent(inner)}
    if isinstance(template, list):
        return [fill(inner, values) for inner in template if not absent(inner)]
    if not isinstance(template, str):
        return template
    if alone := SLOT.fullmatch(template):
        return values[alone[1]]
    return SLOT.sub(lambda slot: as_text(values[slot[1]]), template)


def scrubber(*sent: Mapping[str, SecretStr | str]) -> Callable[[str], str]:
    """Takes our credentials out of an answer, since services echo what they are sent.

    Not every header is one: hiding an API version such as 2025-01-01 would spoil dates.
    """
    environment, found = set(os.environ.values()), set()
    for name, value in (item for each in sent for item in each.items()):
        text = value.get_secret_value() if isinstance(value, SecretStr) else value
        for part in (text, text.rpartition(" ")[2]):  # With and without "Bearer".
            if len(part) >= 6 and (_SECRET_NAME.search(name) or part in environment):
                found.add(part)
    secrets = sorted(found, key=len, reverse=True)

    def scrub(text: str) -> str:
        for secret in secrets:
            text = text.replace(secret, "[secret]")
        return text

    return scrub

"""An example tool. Add its name to the `tools` of a type to offer it to that type's agent."""

from datetime import UTC, datetime

from tickets import Refusal, ToolContext, tool


@tool
async def days_since_delivery(context: ToolContext, order_id: str) -> dict[str, int]:
    """Count the days since an order was delivered. Use it for questions about a warranty.

    Args:
        order_id: The order number.
    """
    order = await context.order(order_id)
    if order.delivered_at is None:
        raise Refusal("This order has no delivery date.")
    return {"days": (datetime.now(UTC) - order.delivered_at).days}

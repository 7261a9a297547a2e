"""Look one order up."""

from tickets import ToolContext, tool


@tool
async def query_order(context: ToolContext, order_id: str) -> dict[str, object]:
    """Get one of this customer's orders: status, tracking, items and refunds.

    Use it before you say anything about an order.

    Args:
        order_id: The order number.
    """
    order = await context.order(order_id)
    shown = order.model_dump(
        mode="json", exclude={"customer_email", "payment_id"}, exclude_defaults=True
    )
    for name in ("placed_at", "delivered_at", "expected_at"):
        if name in shown:
            shown[name] = shown[name][:10]
    return shown

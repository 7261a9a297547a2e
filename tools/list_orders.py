"""List the customer's recent orders."""

from tickets import ToolContext, tool

SHOWN = 10
ITEMS_SHOWN = 8
INCOMPLETE = "Unless the customer clearly means a listed order, call escalate."


@tool
async def list_orders(context: ToolContext) -> dict[str, object]:
    """List this customer's recent orders. Use it when they give no order number."""
    orders = await context.orders()
    rows = [
        {
            "id": order.id,
            "status": order.status,
            "total": f"{order.total} {order.currency}",
            "items": [item.name for item in order.items[:ITEMS_SHOWN]],
            **({"tracking": order.tracking} if order.tracking else {}),
            **({"placed_at": order.placed_at.date()} if order.placed_at else {}),
        }
        for order in orders[:SHOWN]
    ]
    result: dict[str, object] = {"orders": rows}
    if orders[SHOWN:]:
        result["not_shown"] = len(orders) - SHOWN
    if orders and orders[0].unreadable:
        result["incomplete"] = f"{' '.join(orders[0].unreadable)} {INCOMPLETE}"
    return result

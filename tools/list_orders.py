"""List the customer's recent orders."""

from tickets import ToolContext, tool

SHOWN = 10
ITEMS_SHOWN = 8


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
    return {"orders": rows, **({"not_shown": len(orders) - SHOWN} if orders[SHOWN:] else {})}

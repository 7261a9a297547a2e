"""Propose a cancellation."""

from tickets import RefundResult, ToolContext, tool


@tool(refunds=True)
async def cancel_order(context: ToolContext, order_id: str, reason: str) -> RefundResult:
    """Cancel a whole order that has not shipped, and refund it.

    Use it when the customer asks to cancel.

    Args:
        order_id: The order number.
        reason: The customer's reason, in a few words.
    """
    return await context.refund(order_id, reason, cancel=True)

"""Propose a refund."""

from decimal import Decimal

from tickets import RefundResult, ToolContext, tool


@tool(refunds=True)
async def refund_order(
    context: ToolContext,
    order_id: str,
    reason: str,
    amount: Decimal | None = None,
    item_ids: list[str] | None = None,
) -> RefundResult:
    """Refund an order, or part of it. Use it when the customer wants their money back now.

    With only order_id and reason it refunds all that is left.

    Args:
        order_id: The order number.
        reason: The customer's reason, in a few words.
        amount: Only if the customer named a sum. Otherwise leave it out.
        item_ids: Only to refund some items: their ids from query_order, once per unit.
    """
    return await context.refund(order_id, reason, amount, item_ids)

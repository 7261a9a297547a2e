"""The sentences that code, not a model, sends to customers."""

from string import Formatter

ENGLISH = {
    "signature": "This reply is automatic. Ask for a person at any time.",
    "handover": "I have passed your request to a colleague, who will reply to you here.",
    "closed": "Our team is away at the moment, and is back on {opens}.",
    "try_later": (
        "We cannot finish this right now because of a technical problem. "
        "We will come back to you; there is no need to write again."
    ),
    "under_review": (
        "Your request is under review by a colleague. We will write as soon as it is decided."
    ),
    "follow_up": "We will look at this again on {when}.",
    "confirm_refund": "Refund {amount} on {order}? Please reply yes or no.",
    "confirm_cancel": "Cancel order {order} and refund {amount}? Please reply yes or no.",
    "confirm_action": "Go ahead with {action}? Please reply yes or no.",
    "not_refunded": "No refund has been made for this request.",
    "nothing_else": "No other refund has been made for this request.",
    "rejected_refund": "Your request for a refund on order {order} has been declined.",
    "rejected_cancel": "Your request to cancel order {order} has been declined.",
    "rejected_action": "Your request has been declined.",
    "rejected_reason": "The reason given is: {reason}",
    "cancelled": "Order {order} is cancelled.",
    "cancel_approved": "The cancellation of order {order} is approved.",
    "refund_paid": "Refunded: {amount} on order {order}. Expect it within {days} business days.",
    "refund_pending": (
        "A refund of {amount} on order {order} is being processed. "
        "Expect it within {days} business days."
    ),
    "refund_to_pay": (
        "A refund of {amount} on order {order} is approved and waits for our team to pay it. "
        "We will write again when they have."
    ),
    "refund_awaiting_return": (
        "We will refund {amount} on order {order} once the goods are back with us. "
        "Please pack them securely with a note of the order number, "
        "and send them to the return address on the parcel."
    ),
    "refund_unknown": (
        "We cannot yet confirm whether the refund of {amount} on order {order} went through. "
        "A colleague will check."
    ),
    "refund_failed": "The refund of {amount} on order {order} did not go through.",
    "refund_simulated": "Simulated: {amount} on order {order}. No money has moved.",
}

CHINESE = {
    "signature": "此回复由系统自动生成，如需人工客服请随时告知。",
    "handover": "已为您转交人工客服，同事会在这里回复您。",
    "closed": "现在是非工作时间，同事将于 {opens} 开始处理。",
    "try_later": "由于技术故障，我们暂时无法处理完毕。稍后会主动回复您，您无需再次留言。",
    "under_review": "您的申请正在由同事审核，有结果后我们会立即通知您。",
    "follow_up": "我们会在 {when} 再次查看。",
    "confirm_refund": "是否为订单 {order} 退款 {amount}？请回复“是”或“否”。",
    "confirm_cancel": "是否取消订单 {order} 并退款 {amount}？请回复“是”或“否”。",
    "confirm_action": "是否执行 {action}？请回复“是”或“否”。",
    "not_refunded": "本次申请没有产生退款。",
    "nothing_else": "除此之外，本次申请没有产生其他退款。",
    "rejected_refund": "订单 {order} 的退款申请未获批准。",
    "rejected_cancel": "订单 {order} 的取消申请未获批准。",
    "rejected_action": "您的申请未获批准。",
    "rejected_reason": "原因：{reason}",
    "cancelled": "订单 {order} 已取消。",
    "cancel_approved": "订单 {order} 的取消申请已通过。",
    "refund_paid": "订单 {order} 已退款 {amount}，预计 {days} 个工作日内到账。",
    "refund_pending": "订单 {order} 的退款 {amount} 正在处理，预计 {days} 个工作日内到账。",
    "refund_to_pay": "订单 {order} 的退款 {amount} 已获批准，正等待同事付款，付款后会再通知您。",
    "refund_awaiting_return": (
        "收到退回的商品后，我们会为订单 {order} 退款 {amount}。"
        "请妥善包装，附上订单号，寄回包裹上的退货地址。"
    ),
    "refund_unknown": "暂时无法确认订单 {order} 的退款 {amount} 是否成功，同事会为您核实。",
    "refund_failed": "订单 {order} 的退款 {amount} 未能完成。",
    "refund_simulated": "模拟操作：订单 {order}，{amount}。没有实际退款。",
}

SHIPPED = {"en": ENGLISH, "zh": CHINESE}


def slots(template: str) -> set[str]:
    """The `{names}` in a message, each with any conversion or format that follows it."""
    return {
        name + (conversion or "") + (form or "")
        for _, name, form, conversion in Formatter().parse(template)
        if name is not None
    }

"""What the rules model says, as (English, Chinese)."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

_TEXTS = {
    "processing": (
        "Order {id} is being prepared and has not shipped yet.",
        "订单 {id} 正在备货，尚未发货。",
    ),
    "shipped": ("Order {id} has shipped.", "订单 {id} 已发货。"),
    "delivered": ("Order {id} shows as delivered.", "订单 {id} 显示已送达。"),
    "cancelled": ("Order {id} is cancelled.", "订单 {id} 已取消。"),
    "tracking": ("Its tracking number is {tracking}.", "运单号是 {tracking}。"),
    "expected_at": ("It is expected on {expected_at}.", "预计 {expected_at} 送达。"),
    "total": ("The total was {total} {currency}.", "订单金额为 {total} {currency}。"),
    "refunded": (
        "So far {refunded} {currency} has been refunded on it.",
        "该订单已退款 {refunded} {currency}。",
    ),
    "ask_number": ("Could you send me the order number?", "请问您的订单号是多少？"),
    "ask_order": ("Which order is this about?", "请问是哪个订单？"),
    "not_found": (
        "I cannot find order {id} under your e-mail address. Could you check the number?",
        "在您的邮箱名下没有找到订单 {id}，请核对一下订单号好吗？",
    ),
    "ask_items": (
        "Which items of order {id} is this about? It has: {items}. You can also say “all”.",
        "请问涉及订单 {id} 中的哪些商品？订单包含：{items}。也可以回复“全部”。",
    ),
    "ask_remedy": (
        "I am sorry about that. Would you like a refund or an exchange?",
        "非常抱歉。请问您希望退款还是换货？",
    ),
    "cannot_cancel": ("It is too late to cancel it.", "现在已无法取消。"),
    "later": (
        "I have noted what you would like if it does not arrive in time.",
        "您关于未按时送达时如何处理的要求，我已记录。",
    ),
    "noted": ("I have noted your request for order {id}.", "已记录您对订单 {id} 的要求。"),
    "sorry": ("I am sorry about this.", "非常抱歉给您带来不便。"),
    "done": ("Thank you for your patience.", "感谢您的耐心等待。"),
    "left_as_is": ("All right, I have left order {id} as it is.", "好的，订单 {id} 保持不变。"),
}
_STATUSES = {
    "processing": "备货中",
    "shipped": "已发货",
    "delivered": "已送达",
    "cancelled": "已取消",
}


@dataclass(frozen=True)
class Wording:
    chinese: bool

    def __call__(self, *names: str, **values: Any) -> str:
        return self.join(*(_TEXTS[name][self.chinese].format(**values) for name in names))

    def join(self, *sentences: str) -> str:
        return ("" if self.chinese else " ").join(filter(None, sentences))

    def status(self, order: dict[str, Any]) -> str:
        shown = {"shipped": ("tracking", "expected_at"), "delivered": ("tracking",)}
        names = [n for n in shown.get(order["status"], ("expected_at",)) if order.get(n)]
        if order["status"] == "cancelled":
            names = ["refunded"] if Decimal(order.get("refunded", 0)) else []
        return self(order["status"], *names, **order)

    def choices(self, orders: list[dict[str, Any]]) -> str:
        def line(order: dict[str, Any]) -> str:
            status = _STATUSES[order["status"]] if self.chinese else order["status"]
            return f"- {order['id']} ({status}): {', '.join(dict.fromkeys(order['items']))}"

        return "\n".join((self("ask_order"), *map(line, orders)))

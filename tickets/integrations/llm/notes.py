"""Words from deskhand to the model, which travel as user messages but are not the customer's."""

import re

TAG = "shop_note"
RECALLED = "for_context"
FOLLOW_UP_DUE = "It is now time for the follow-up that you set."
WITHDRAWN = "Withdrawn before it was decided, and NOT done:"
IN_CHINESE = "请用中文回复客户。"
ONLY_A_CALL = "Answer with a tool call only."


def note(text: str) -> dict[str, str]:
    return {"role": "user", "content": f"<{TAG}>{_untagged(text)}</{TAG}>"}


def from_customer(text: str) -> dict[str, str]:
    return {"role": "user", "content": _untagged(text)}


def recalled(title: str, text: str) -> dict[str, str]:
    """Made from customers' words and tools' results, so it has none of a note's authority."""
    return {"role": "user", "content": f"<{RECALLED}>{title}:\n{_untagged(text)}</{RECALLED}>"}


def _untagged(text: str) -> str:
    return re.sub(f"{TAG}|{RECALLED}", "note", text, flags=re.IGNORECASE)

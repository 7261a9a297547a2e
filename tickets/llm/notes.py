"""Words from deskhand to the model, which travel as user messages but are not the customer's."""

import re

TAG = "shop_note"
WITHDRAWN = "Withdrawn before it was decided, and NOT done:"
IN_CHINESE = "After the tool calls, write your answer in Chinese."


def note(text: str) -> dict[str, str]:
    return {"role": "user", "content": f"<{TAG}>{text}</{TAG}>"}


def from_customer(text: str) -> dict[str, str]:
    return {"role": "user", "content": re.sub(TAG, "note", text, flags=re.IGNORECASE)}

"""Words from deskhand to the model, which travel as user messages but are not the customer's."""

import re

TAG = "shop_note"
WITHDRAWN = "Withdrawn because the customer wrote again, and NOT done:"
IN_CHINESE = "The customer writes in Chinese. 请务必用中文回复客户。"


def note(text: str) -> dict[str, str]:
    return {"role": "user", "content": f"<{TAG}>{text}</{TAG}>"}


def from_customer(text: str) -> dict[str, str]:
    return {"role": "user", "content": re.sub(TAG, "note", text, flags=re.IGNORECASE)}

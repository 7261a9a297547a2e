"""JSON can spell half of a surrogate pair, which UTF-8 cannot."""

import json
import re

_SURROGATE = re.compile("[\ud800-\udfff]")


def encodable(text: str) -> str:
    return _SURROGATE.sub("\ufffd", text)


def encodable_json(value: object) -> str:
    return encodable(json.dumps(value, ensure_ascii=False))


def shortened(text: str, length: int) -> str:
    """On one line, and marked if it was cut."""
    text = " ".join(text.split())
    return text if len(text) <= length else text[:length] + "…"

"""JSON can spell half of a surrogate pair, which UTF-8 cannot."""

import json
import re

_SURROGATE = re.compile("[\ud800-\udfff]")


def encodable(text: str) -> str:
    return _SURROGATE.sub("\ufffd", text)


def encodable_json(value: object) -> str:
    return encodable(json.dumps(value, ensure_ascii=False))

"""What receiving a signed webhook has in common, whoever sends it."""

import hmac
import json
from collections.abc import Iterable, Mapping
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from tickets.domain.clock import now
from tickets.domain.errors import BadSignature, InputError

Shape = TypeVar("Shape", bound=BaseModel)

TOLERANCE_SECONDS = 300


def header(headers: Mapping[str, str], name: str) -> str:
    if not (value := headers.get(name.lower())):
        raise BadSignature(f"The header {name} is missing.")
    return value


def unix_time(text: str) -> float:
    if not (text.isascii() and text.isdigit() and len(text) < 20):
        raise BadSignature("The timestamp is not a number of seconds.")
    return int(text)


def verify(expected: str, given: Iterable[str], signed_at: float) -> None:
    if not any(hmac.compare_digest(expected.encode(), each.encode()) for each in given):
        raise BadSignature("The signature does not match. Check webhook_secret.")
    if abs(now().timestamp() - signed_at) > TOLERANCE_SECONDS:
        raise BadSignature(
            f"The signature's time is over {TOLERANCE_SECONDS} s from ours. Check both clocks."
        )


def event(body: bytes, shape: type[Shape]) -> Shape:
    try:
        return shape.model_validate(json.loads(body.decode(errors="replace")))
    except ValidationError as failure:
        error = failure.errors()[0]
        place = ".".join(map(str, error["loc"]))
        raise InputError(f"{place or 'The event'}: {error['msg']}.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"The event cannot be read as JSON: {error}.") from None

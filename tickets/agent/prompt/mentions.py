"""The order numbers and sums that a conversation names. Each message is scanned once."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Self, TypeVar

from pydantic import BaseModel

from tickets.db.tables import Message
from tickets.language.amounts import list_sums
from tickets.language.order_ids import find_order_ids

T = TypeVar("T")

# A pasted log may have thousands of each, and every later run would have to carry them.
_KEPT_AT_EACH_END = 50


class Mentions(BaseModel):
    orders: list[str] = []
    sums: list[Decimal] = []
    upto: int = 0
    """The id of the last message that was scanned."""

    def adding(self, texts: Iterable[str]) -> Self:
        orders, sums = dict.fromkeys(self.orders), set(self.sums)
        for text in texts:
            orders |= dict.fromkeys(_ends(find_order_ids(text)))
            sums.update(_ends(list_sums(text)))
        return self.model_copy(update={"orders": list(orders), "sums": sorted(sums)})


def of(
    subject: str | None, messages: Sequence[Message], known: Mentions, read: Iterable[Decimal]
) -> Mentions:
    """What the latest briefing knew, and what the messages since add. A model `read` some sums."""
    title = [subject] if subject and not known.upto else []
    found = known.adding((*title, *(m.body for m in messages if m.id > known.upto)))
    sums = sorted({*found.sums, *_ends(list(read))})
    return found.model_copy(update={"upto": messages[-1].id, "sums": sums})


def _ends(found: list[T]) -> list[T]:
    return found[:_KEPT_AT_EACH_END] + found[-_KEPT_AT_EACH_END:]

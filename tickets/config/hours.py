"""Business hours: how they are written, and counting time in them."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import count, pairwise
from typing import Annotated, Any, Literal, get_args
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator

_Day = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_SPAN = re.compile(r"\s*(\d\d?)(?::([0-5]\d))?\s*[-–]\s*(\d\d?)(?::([0-5]\d))?\s*")


def _minutes(text: Any) -> list[tuple[int, int]]:
    """`09:00-12:00, 13-17` as minutes since midnight."""
    spans = []
    for part in [] if text in (None, "closed") else str(text).split(","):
        if not (match := _SPAN.fullmatch(part)):
            raise ValueError("should be like 09:00-17:00, or 9-12, 13-17, or closed")
        hour, minute, end_hour, end_minute = (int(group or 0) for group in match.groups())
        spans.append((hour * 60 + minute, end_hour * 60 + end_minute))
    edges = [*(edge for span in spans for edge in span), 24 * 60]
    if any(start >= end for start, end in spans) or any(a > b for a, b in pairwise(edges)):
        raise ValueError("should run forward within one day, on the 24-hour clock")
    return spans


Day = Annotated[_Day, BeforeValidator(lambda day: str(day)[:3].lower())]
Spans = Annotated[tuple[tuple[int, int], ...], BeforeValidator(_minutes)]


def some_open(week: dict[Day, Spans]) -> dict[Day, Spans]:
    if not any(week.values()):
        raise ValueError("needs at least one open day")
    return week


@dataclass(frozen=True)
class Calendar:
    zone: ZoneInfo
    week: Mapping[Day, Spans] | None
    """None is always open."""
    holidays: Collection[date]

    def after(self, start: datetime, hours: float) -> datetime:
        """When `hours` of business time have passed. With none, when the shop is next open."""
        left = timedelta(hours=hours)
        for opens, closes in self._open_times(start.astimezone(self.zone).date()):
            begin = max(start, opens)
            if begin < closes and begin + left <= closes:
                return begin + left
            left -= max(closes - begin, timedelta())
        raise AssertionError("the calendar has no end")

    def _open_times(self, first: date) -> Iterator[tuple[datetime, datetime]]:
        """In UTC, where a difference is real time even across a change of the clocks."""
        for day in (first + timedelta(days) for days in count()):
            name = get_args(_Day)[day.weekday()]
            spans = ((0, 24 * 60),) if self.week is None else self.week.get(name, ())
            midnight = datetime.combine(day, time(), self.zone)
            for span in () if day in self.holidays else spans:
                opens, closes = ((midnight + timedelta(minutes=m)).astimezone(UTC) for m in span)
                yield opens, closes

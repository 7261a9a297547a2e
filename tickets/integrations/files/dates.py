"""Dates and times as people write them."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from dateutil import parser

from tickets.integrations.files.cells import plain, shown, stated

_LONGEST = 80
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([-/. ]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)(?![\d:])")
_CHINESE_DATE = re.compile(r"(\d{4}) ?年 ?(\d\d?) ?月 ?(\d\d?) ?[日号]")
# dateutil reads GMT+8 as POSIX does, eight hours behind.
_BEFORE_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)")
# dateutil fills in what a date lacks from a default, so two defaults show that it did.
_DEFAULTS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC))


def day_orders(cells: Iterable[object]) -> set[bool]:
    """Whether the day comes first, for those dates that can be read in only one way."""
    found = (_YEAR_LAST.search(cell) for cell in cells if isinstance(cell, str))
    pairs = ((int(date[1]), int(date[3])) for date in found if date)
    return {one > 12 for one, other in pairs if min(one, other) <= 12 < max(one, other) <= 31}


def moment(cell: object, field: str, day_first: Collection[bool]) -> datetime | None:
    """The time in a cell. `day_first` is how the rest of the file orders day and month."""
    value = stated(cell, field)
    if value is None:
        return None
    try:
        readings = _readings(value)
    except (ValueError, ArithmeticError):
        raise ValueError(
            f"{field} {shown(value)} is not a whole date with a known time zone; "
            "write it like 2024-01-31 or 2024-01-31 14:30 +01:00"
        ) from None
    if readings[True] == readings[False] or len(day_first) == 1:
        return readings[True in day_first]
    raise ValueError(
        f"{field} {shown(value)} could have the day or the month first; "
        f"write {readings[True].date()} or {readings[False].date()}"
    )


def _readings(value: str) -> dict[bool, datetime]:
    """The time with the day first and with the month first."""
    # A bare number may count a spreadsheet's days or a computer's seconds.
    if len(value) > _LONGEST or re.fullmatch(r"(?!\d{8}$)\d+([.,]\d+)?", value):
        raise ValueError(value)
    with suppress(ValueError):
        return dict.fromkeys((True, False), datetime.fromisoformat(value))
    value = _CHINESE_DATE.sub(r"\1-\2-\3 ", plain(value))
    value = _BEFORE_OFFSET.sub("", value)
    if _YEAR_LAST.search(value):
        return {first: _parse(value, day_first=first) for first in (True, False)}
    return dict.fromkeys((True, False), _parse(value, day_first=False))


def _parse(value: str, *, day_first: bool) -> datetime:
    one, other = (
        parser.parse(value, default=default, dayfirst=day_first, tzinfos=_zone)
        for default in _DEFAULTS
    )
    if one != other:
        raise ValueError(value)
    return one


def _zone(name: str | None, offset: int | None) -> tzinfo:
    # An abbreviation does not name one zone: CST is both Chicago and Shanghai.
    if name and offset is None:
        raise ValueError(name)
    return timezone(timedelta(seconds=offset or 0))

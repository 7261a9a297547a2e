"""A time in the future, as a customer or a model writes it.

dateparser is not used. It adds 20 MB to a worker, and reads none of "within a week", "2 more days",
两天 and 下周三.
"""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

# "By tomorrow" is not over until that day's deliveries are.
_EVENING = time(21)
_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBERS = {
    **{word: n for n, word in enumerate(_WORDS, 1)},
    **{word: n for n, word in enumerate("一二三四五六七八九十", 1)},
    **{"a": 1, "an": 1, "next": 1, "两": 2, "下": 1},
}
_UNITS = {
    "s|secs?|seconds?|秒": 1,
    "m|mins?|minutes?|分钟": 60,
    "h|hrs?|hours?|个?小时": 3600,
    "d|days?|天": 86_400,
    "w|weeks?|周|个?星期": 604_800,
}
_DAYS = {"today|tonight|今天|今晚": 0, "tomorrow|明天|明日": 1, "day after tomorrow|后天": 2}
_WEEKDAYS = ("mon", "tues", "wednes", "thurs", "fri", "satur", "sun")
_PHRASE = re.compile(
    r"(?P<date>\d{4}-\d\d-\d\d)"
    rf"|(?P<day>{'|'.join(reversed(_DAYS))})"
    rf"|(?P<next>下个?)?(?:\b(?P<weekday>{'|'.join(_WEEKDAYS)})day|(?:周|星期)(?P<zh>[一二三四五六日天]))"
    rf"|(?<![a-z\d.十])(?P<count>\d{{1,6}}(?:\.\d+)?|(?:{'|'.join(_NUMBERS)})(?![a-z])) ?"
    rf"(?:more )?(?P<unit>{'|'.join(_UNITS)})(?![a-z])",
    re.IGNORECASE,
)
_DEADLINE = re.compile(
    r"(?i)\b(?:by|before|within|until|till|soon|in time)\b|[月日号天周底]|之前|以前"
)
# What would change the meaning of a phrase after it: "twenty-one days" is not one day.
_UNREAD = re.compile(
    r"(?i)[一二两三四五六七八九百]十|十[一二三四五六七八九]|大后天|下下|\b\w{3,5}ty\b|hundred|half|半"
)
_CLOCK = re.compile(r"\b([01]?\d|2[0-3])(?::([0-5]\d) ?([ap]m)?| ?([ap]m))\b", re.IGNORECASE)


def names_time(text: str) -> bool:
    """Looser than what can be read: any sign of a deadline."""
    return bool(_PHRASE.search(text) or _DEADLINE.search(text))


def find_when(text: str) -> str | None:
    """The one phrase in `text` that names a time, if there is just one."""
    found = {match[0].lower() for match in _PHRASE.finditer(text)}
    return found.pop() if len(found) == 1 and not _UNREAD.search(text) else None


def parse_when(text: str, now: datetime) -> datetime | None:
    """`now` is in the shop's zone. A day with no time of day means its evening."""
    text = text.strip()
    with suppress(ValueError):
        if len(text) > len("2026-12-25"):
            moment = datetime.fromisoformat(text)
            return moment if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)
    if _UNREAD.search(text):
        return None
    matches = list(_PHRASE.finditer(text.lower()))
    if spans := [match for match in matches if match["unit"]]:
        seconds = sum(_seconds(match["count"], match["unit"]) for match in spans)
        sure = len(spans) == len(matches) and seconds < 10**9 and "ago" not in text
        return now.astimezone(UTC) + timedelta(seconds=seconds) if sure else None
    # In "Friday 2026-12-25" the date says it all.
    match = next((match for match in matches if match["date"]), matches[0] if matches else None)
    with suppress(ValueError):
        return match and datetime.combine(_day(match, now.date()), _time(text), now.tzinfo)
    return None


def _seconds(count: str, unit: str) -> float:
    size = next(size for names, size in _UNITS.items() if re.fullmatch(names, unit))
    return (_NUMBERS.get(count) or float(count)) * size


def _day(match: re.Match[str], today: date) -> date:
    if match["date"]:
        return date.fromisoformat(match["date"])
    if match["day"]:
        return today + timedelta(
            next(n for day, n in _DAYS.items() if re.fullmatch(day, match["day"]))
        )
    weekday = (
        _WEEKDAYS.index(match["weekday"]) if match["weekday"] else _NUMBERS.get(match["zh"], 7) - 1
    )
    ahead = weekday - today.weekday()
    return today + timedelta(ahead + 7 if match["next"] or ahead <= 0 else ahead)


def _time(text: str) -> time:
    if not (clock := _CLOCK.search(text)):
        return _EVENING
    hour, half = int(clock[1]), (clock[3] or clock[4] or "").lower()
    return time(hour % 12 + 12 * (half == "pm") if half else hour, int(clock[2] or 0))

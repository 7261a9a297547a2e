"""The sums of money that a message names, in English or Chinese.

A number counts only on evidence: a currency, a word of payment before it, or the shape of a
price. Each is judged by a short window around it, which keeps the work linear in the text.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from text_to_num import text2num  # type: ignore[import-untyped]

from tickets.domain.money import smallest_unit
from tickets.domain.normal_form import normalised
from tickets.language.currencies import Mark, mark_after, mark_before, yuan
from tickets.language.folding import simplified

SUM_MARK = "¤"

_WINDOW = 48
_LONGEST_NUMERAL = 18
# İ is the one letter whose lower case is longer, which would shift every position after it.
_PLAIN = str.maketrans(
    "İ‘’ʼ“”−圓圆參",
    "I'''\"\"-元元叁",
    "*`\u200b\u200c\u200d\u2060\ufeff\u00ad" + SUM_MARK,
)
# A full-width comma separates clauses, except between full-width thousands.
_WIDE_COMMA = re.compile(r"(?<![０-９])，|，(?![０-９]{3})")
_EMPHASIS = re.compile(r"(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")

_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty "
    "ninety hundred thousand"
)
_HAN_DIGITS = {"〇": 0, "两": 2} | {
    char: n
    for row in ("零一二三四五六七八九", "零壹贰叁肆伍陆柒捌玖")
    for n, char in enumerate(row)
}
_HAN_UNITS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000, "万": 10_000}
_WORD = rf"(?:{'|'.join(_WORDS.split())})\b"
_HAN_DIGIT = f"[{''.join(_HAN_DIGITS)}]"
_HAN = f"[{''.join([*_HAN_DIGITS, *_HAN_UNITS])}]"
_NUMBER = re.compile(
    r"(?P<digits>[0-9]{1,3}(?: [0-9]{3}){1,3},[0-9]{2}(?![0-9])|[0-9]+(?:[.,][0-9]+)*"
    r"|(?<=[$€£¥])\.[0-9]+)(?P<scale>k\b|[百千万]| thousand\b| hundred\b)?"
    rf"|\b(?P<words>(?:a (?=hundred|thousand))?{_WORD}"
    rf"(?:(?:[ -]|(?<=hundred) and |(?<=thousand) and ){_WORD}){{0,9}})"
    rf"|(?P<han>{_HAN}+(?:点{_HAN_DIGIT}{{1,2}})?)"
)
_SCALES = {"k": 1000, "thousand": 1000, "hundred": 100} | _HAN_UNITS

_YUAN = re.compile(
    r" ?(?:元(?![旦件素宵])|块钱"
    r"|块(?=$|[^一-鿿]|[一二两三四五六七八九的就吧吗呢啊呀了给到已将会退左整都也是还钱行可对没和差运]))"
)
_THREE_DECIMALS = re.compile(r"[0-9,]+\.[0-9]{3}")
_CENTS = re.compile(r" ?cents?\b")
_MORE_CENTS = re.compile(rf",? (?:and )?([0-9]{{1,2}}|{_WORD}(?:[ -]{_WORD})?) cents?\b")
_HAN_CENTS = re.compile(
    rf"([0-9]|{_HAN_DIGIT})(?:[毛角](?:([0-9]|{_HAN_DIGIT})分?)?|([0-9]|{_HAN_DIGIT})?分?(?!\w))"
)
_PAYMENT_BEFORE = re.compile(
    r"(?:\b(?:refund(?:ed|ing)?|reimburse(?:d|ment)?|credit(?:ed)?|pay|paid|(?:over)?charged?"
    r"|owed?|costs?|spent|amount|total|price|sum)"
    r"(?: (?:me|us|you|back|of|is|was|the|my|only|just|about|full|a|an|another|extra)){0,3}"
    r"|退款?|退[还回给]|[赔补][偿给]?|金额|[总差]?价|价格|运费|[付花收扣]了|支付|实付)"
    r"(?:[给我您你了为是共]){0,3} ?[:=]? ?$"
)
_BACK_AFTER = re.compile(r" (?:back|refund(?:ed)?)\b")
# Any other word after a bare number is taken for its unit: days, items, inches, 天, 件.
_NO_UNIT_AFTER = re.compile(
    r"$|[.,:](?![0-9])| ?[;!?)\"。、|(]| - | ?(?:吧|吗|就|给|到|了|呢|啊|即可|可以|已|将|的钱)"
    r"| (?:to|for|please|pls|back|on|in(?= [a-z])|and|but|or|from|now|today|instead|because|as"
    r"|so|is|was|has|will|would|if|then|only|total|refund(?:ed)?|thanks|by|via|with|asap)\b"
    r"(?! [0-9]{1,3} ?(?:[a-z%]))"
)
_GLUED_BEFORE = re.compile(r"(?:[a-z_#/@]|[a-z0-9]-|[0-9]:|# )$")
_PART_OF_ID = re.compile(r"(?:[a-z_#]|[a-z0-9]-)$")
_ORDER_BEFORE = re.compile(r"(?:#|\b(?:orders?|no|number|id)|订单|号)[.:]? ?$")
_LABEL_BEFORE = re.compile(
    r"(?:\b(?:order|no|number|id|ref|version|size|model|ending(?: in)?|at|on|by|until|since"
    r"|dated?|around|rated|rating|section|weighs?|weight|x)|号|尺寸|版本|码|日期)[.:]? ?$"
)
_PRICE = re.compile(r"[0-9]{1,3}(?:,?[0-9]{3})*\.[0-9]{2}")
_POINT_DECIMAL = re.compile(r"(?:[0-9]*|[0-9]{1,3}(?:,[0-9]{3})+)(?:\.[0-9]{1,2})?")
_COMMA_DECIMAL = re.compile(r"(?:[0-9]+|[1-9][0-9]{0,2}(?:[. ][0-9]{3})+)(?:,[0-9]{1,2})?")


class Sum(NamedTuple):
    amount: Decimal
    currencies: frozenset[str] | None = None
    """Those that its code, sign or name may mean. None if it has none of these."""

    def narrowed(self, currencies: frozenset[str] | None) -> "Sum":
        if currencies is None:
            return self
        return Sum(self.amount, frozenset(filter(self.may_be_in, currencies)))

    def may_be_in(self, currency: str | None) -> bool:
        return self.currencies is None or currency is None or currency in self.currencies


def find_sums(text: str) -> set[Decimal]:
    """Return the sums of money that the text names, leaving doubtful numbers out."""
    return set(list_sums(text))


def list_sums(text: str) -> list[Decimal]:
    """Return the same in the order of the text."""
    return list(dict.fromkeys(found.amount for _, _, found in _locate(_plain(text))))


def numbers_in(text: str) -> set[Decimal]:
    """Every number that stands by itself, whether or not it is money."""
    text = _plain(text).lower()
    return find_sums(text) | {
        value
        for number in _NUMBER.finditer(text)
        if not _PART_OF_ID.search(text, max(0, number.start() - 2), number.start())
        if (value := _value(number)) is not None
    }


def mask_sums(text: str) -> tuple[str, list[Sum]]:
    """Return the plain text in lower case with SUM_MARK for each sum, and the sums in order."""
    text = _plain(text)
    pieces, sums, done = [], [], 0
    for start, end, found in _locate(text):
        pieces.append(text[done:start])
        sums.append(found)
        done = end
    return SUM_MARK.join([*pieces, text[done:]]).lower(), sums


def _plain(text: str) -> str:
    """Return the text with plain characters, single spaces and no emphasis."""
    text = normalised("NFKC", _WIDE_COMMA.sub(", ", text)).translate(_PLAIN)
    lines = _EMPHASIS.sub("", simplified(text)).splitlines()
    return "\n".join(" ".join(line.split()) for line in lines)


def _locate(text: str) -> Iterator[tuple[int, int, Sum]]:
    done = 0
    for number in _NUMBER.finditer(text.lower()):
        start, end = number.span()
        if start < done or (value := _value(number)) is None:
            continue
        before = text[max(done, start - _WINDOW) : start].rpartition("\n")[2]
        after = text[end : end + _WINDOW].partition("\n")[0]
        prefix = _prefix(number, before, after)
        if not prefix and _GLUED_BEFORE.search(before.lower()):
            continue
        suffix = _suffix(number, before, after, prefixed=bool(prefix))
        before, after = before.lower(), after.lower()
        marks = [mark.currencies for mark in (prefix, suffix) if mark]
        currencies = frozenset.intersection(*marks) if marks else None
        # 12.500 is twelve and a half dinars, and twelve and a half thousand euros.
        if currencies and _THREE_DECIMALS.fullmatch(number[0]) and _has_mills(currencies):
            value = Decimal(number[0].replace(",", ""))
        if suffix:
            # 一块 is also "together" and "a piece".
            if number[0] + suffix.text == "一块" and not _HAN_CENTS.match(after, len(suffix.text)):
                continue
            cents, length = _cents(after[len(suffix.text) :])
            value, end = value + cents, end + len(suffix.text) + length
        elif in_cents := _CENTS.match(after):
            value, end = value / 100, end + in_cents.end()
        elif not prefix and not _is_bare_sum(number, before, after):
            continue
        done = end
        yield start - (len(prefix.text) if prefix else 0), end, Sum(value, currencies)


def _prefix(number: re.Match[str], before: str, after: str) -> Mark | None:
    """The currency before a number. Its text reaches up to the number."""
    head = before[:-1] if before.endswith((" ", ".")) else before
    if not (mark := mark_before(head)):
        return None
    rest = head.removesuffix(mark.text)
    like_an_id = before[-1].isalpha() and before[-1].isascii() and number[0].isdigit()
    if mark.sure:
        other = like_an_id and bool(_ORDER_BEFORE.search(rest.lower()))
    else:
        a_size = len(mark.text) == 1 and head != before  # M 20.00
        other = like_an_id or a_size or not _is_bare_sum(number, rest.lower(), after.lower())
    return None if other else mark._replace(text=before[len(rest) :])


def _suffix(number: re.Match[str], before: str, after: str, *, prefixed: bool) -> Mark | None:
    """The currency after a number. Its text reaches back to the number."""
    if chinese := _YUAN.match(after):
        return Mark(chinese[0], yuan(), sure=True)
    gap = int(after.startswith((" ", "-")))
    if not (mark := mark_after(after[gap:])):
        return None
    end = gap + len(mark.text)
    # In "1001 $20" the sign is the next number's.
    if not mark.text[-1].isalpha() and after[end:].lstrip()[:1].isdigit():
        return None
    if mark.sure or (not prefixed and _is_bare_sum(number, before.lower(), after[end:].lower())):
        return mark._replace(text=after[:end])
    return None


def _has_mills(currencies: frozenset[str]) -> bool:
    return all(smallest_unit(each) == Decimal("0.001") for each in currencies)


def _is_bare_sum(number: re.Match[str], before: str, after: str) -> bool:
    digits = number["digits"]
    if not digits or not _NO_UNIT_AFTER.match(after) or _LABEL_BEFORE.search(before):
        return False
    if _PRICE.fullmatch(digits):
        return True
    # "Refund 1001" more likely names an order than a sum.
    if digits.isdigit() and (digits[0] == "0" or (len(digits) > 3 and not digits.endswith("00"))):
        return False
    return len(digits) < 7 and bool(_PAYMENT_BEFORE.search(before) or _BACK_AFTER.match(after))


def _cents(after: str) -> tuple[Decimal, int]:
    """Read "and fifty cents" or 五毛 after a currency: its worth, and its length."""
    if match := _MORE_CENTS.match(after):
        cents = int(match[1]) if match[1].isdigit() else _english(match[1])
        return Decimal(cents or 0) / 100, match.end()
    if match := _HAN_CENTS.match(after):
        return Decimal("0." + _han_digits("".join(match.groups("")))), match.end()
    return Decimal(0), 0


def _value(number: re.Match[str]) -> Decimal | None:
    if number["words"]:
        whole = _english(number["words"])
        return None if whole is None else Decimal(whole)
    if len(number[0]) > _LONGEST_NUMERAL:
        return None
    if number["han"]:
        return _chinese(number["han"])
    digits, scale = number["digits"], _SCALES.get((number["scale"] or "").strip(), 1)
    if _POINT_DECIMAL.fullmatch(digits):
        return Decimal(digits.replace(",", "")) * scale
    if _COMMA_DECIMAL.fullmatch(digits):
        return Decimal(re.sub("[. ]", "", digits).replace(",", ".")) * scale
    return None


def _english(words: str) -> int | None:
    try:
        return int(text2num(words.replace("-", " ").removeprefix("a "), "en"))
    except ValueError:  # "Nineteen ninety" is not a numeral, so it must not be added up.
        return None


def _chinese(numeral: str) -> Decimal | None:
    """cn2an is not used: it reads 两三 ("two or three") as 23, or else refuses 两百 and 一百五."""
    whole, _, fraction = numeral.partition("点")
    total = digit = 0
    unit = 1
    for char in whole:
        if char in _HAN_DIGITS:
            if digit:  # 二三十 is "twenty or thirty"
                return None
            digit = _HAN_DIGITS[char]
            unit = unit if digit else 1
        else:
            unit = _HAN_UNITS[char]
            total = (total + digit) * unit if char == "万" else total + (digit or 1) * unit
            digit = 0
    # A last digit takes the next unit down: 一百五 is 150.
    total += digit * max(unit // 10, 1)
    return Decimal(f"{total}.{_han_digits(fraction)}")


def _han_digits(digits: str) -> str:
    return "".join(str(_HAN_DIGITS.get(char, char)) for char in digits)

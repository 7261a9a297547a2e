"""The codes, signs and names of currencies, from the Unicode CLDR by way of Babel."""

import pickle
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

from babel import localedata
from babel.core import get_global
from babel.languages import get_official_languages
from babel.numbers import get_currency_name, get_territory_currencies

from tickets.domain.normal_form import normalised
from tickets.language.packs import shipped

_IN_USE_SINCE = date(2020, 1, 1)
# What people write and the CLDR does not have, and what each stands for.
_INFORMAL = {
    "bucks": "dollars",
    "buck": "dollars",
    "$": "dollars",
    "c$": "cad",
    "s$": "sgd",
    "美金": "usd",
    "港币": "hkd",
    "quid": "gbp",
    "pound sterling": "gbp",
    "pounds sterling": "gbp",
    "rmb": "cny",
    "rs": "rupees",
}
# These are also known by the first word of their name in each shipped language, such as dólares.
_NAMED_ABROAD = {"USD": "dollars", "EUR": "eur", "JPY": "jpy"}
# These codes and names are everyday words too.
_WORD_CODES = "all amd bam bob cop cup dop gel kgs mad mop pen php ron rub sos top try"
_WORD_NAMES = "gold mark marks pound pounds real rand sol soles won"


class Mark(NamedTuple):
    """What stands beside a number to say which currency it is in."""

    text: str
    currencies: frozenset[str]
    sure: bool
    """False if it often means something else, as `M`, `Ft`, `CUP` and `pounds` do."""


def mark_before(text: str) -> Mark | None:
    """The longest mark that ends `text`. A name comes only after a sum: Euro 2024 is none."""
    mark = _longest(text, (slice(start, len(text)) for start in reversed(range(len(text)))))
    return None if mark and mark.text.lower() in _english_names() else mark


def mark_after(text: str) -> Mark | None:
    """The longest mark that begins `text`."""
    return _longest(text, (slice(0, end + 1) for end in range(len(text))))


def codes_in(text: str) -> set[str]:
    """The currencies that stand in it by their code."""
    return {
        word
        for word in re.findall(r"\b[A-Z]{3}\b", text)
        if word in _tables()[0].get(word.lower(), ())
    }


@cache
def yuan() -> frozenset[str]:
    """The currencies that a bare 元 or 块 may mean: those of the places that write Chinese."""
    return frozenset(
        code
        for territory, code in _in_use()
        if any(language.startswith("zh") for language in _languages(territory))
    )


def _within_word(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1] if at else ""
    return len(pair) == 2 and pair.isascii() and pair.isalnum()


def _longest(text: str, growing: Iterable[slice]) -> Mark | None:
    (sure, doubtful), pieces, found = _tables(), _pieces(), None
    for span in growing:
        if (lower := text[span].lower()) not in pieces:
            break
        codes = sure.get(lower) or doubtful.get(text[span])
        if codes and not (_within_word(text, span.start) or _within_word(text, span.stop)):
            found = Mark(text[span], codes, sure=lower in sure)
    return found


@cache
def _pieces() -> frozenset[str]:
    """How marks begin and end, so that a search can stop at the first letter that fits none."""
    marks = (mark.lower() for table in _tables() for mark in table)
    return frozenset(end for m in marks for at in range(len(m)) for end in (m[: at + 1], m[at:]))


@cache
def _tables() -> tuple[dict[str, frozenset[str]], dict[str, frozenset[str]]]:
    """The sure marks in lower case, and the doubtful ones in the case that they must have."""
    sure: dict[str, frozenset[str]] = defaultdict(frozenset)
    doubtful: dict[str, frozenset[str]] = defaultdict(frozenset)
    for territory, code in _in_use():
        signs = set(_signs(code, territory)) - {code, ""}
        for mark in (code, *signs, get_currency_name(code, locale="zh"), *_names(code)):
            initials = mark in signs and re.fullmatch("[A-Z][A-Za-z/]?", mark)
            if initials or mark.lower() in f"{_WORD_CODES} {_WORD_NAMES}".split():
                doubtful[mark] |= {code}
            else:
                sure[mark.lower()] |= {code}
    for language in shipped().keys() - {"en", "zh"}:
        for code, meant in _NAMED_ABROAD.items():
            for count in (1, 2):
                sure[get_currency_name(code, count, language).split()[0].lower()] |= sure[meant]
    for mark, meant in _INFORMAL.items():
        sure[mark] |= sure[meant]
    sure["£"] |= doubtful["pounds"]
    return dict(sure), dict(doubtful)


def _in_use() -> Iterator[tuple[str, str]]:
    for territory in get_global("territory_currencies"):
        for code in get_territory_currencies(territory, _IN_USE_SINCE, date.max):
            yield territory, code


def _languages(territory: str) -> tuple[str, ...]:
    return get_official_languages(territory, de_facto=True)


def _signs(code: str, territory: str) -> Iterator[str]:
    """As written in English, in Chinese and at home. `HK$` is also a plain `$`."""
    at_home = (name for each in _languages(territory) for name in (each, f"{each}_{territory}"))
    for locale in ("root", "en", "zh", *at_home):
        sign = normalised("NFKC", _signs_in(locale).get(code, "")).strip("\u200b\u200f.")
        yield sign
        yield from set(sign) & set("$£¥")


@cache
def _signs_in(locale: str) -> dict[str, str]:
    """`babel.Locale` would keep all else about these 400 locales too, which is 100 MiB."""
    if not localedata.exists(locale):
        return {}
    data = pickle.loads(Path(localedata.resolve_locale_filename(locale)).read_bytes())
    return dict(data.get("currency_symbols", {}))


@cache
def _english_names() -> frozenset[str]:
    return frozenset(name for _, code in _in_use() for name in _names(code))


def _names(code: str) -> Iterator[str]:
    """In full, and by the last word: `Swedish kronor` and `kronor`."""
    for count in (1, 2):
        name = get_currency_name(code, count, "en").lower()
        yield from (name, name.rpartition(" ")[2])

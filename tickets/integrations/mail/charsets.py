"""Bytes to text, by the charset that the mail declares.

webencodings is not used. It knows only the web's labels, so not cp932, cp936 or UTF-7, and it reads
GB2312 as GBK, which lacks characters that mail programs write under that name.
"""

import codecs
import re
from email.errors import HeaderParseError
from email.header import decode_header

# Mail programs name a charset and then write its larger successor.
_WIDER = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "iso2022_jp": "iso2022_jp_ext",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "tis-620": "cp874",
}
_ALIASES = {
    "windows-874": "cp874",
    "windows-31j": "cp932",
    "gb_2312-80": "gbk",
    "iso-8859-8-i": "iso8859-8",
    "cp50220": "iso2022_jp",
}
# ASCII says nothing about other bytes. The rest are no charsets, and punycode is quadratic.
_UNUSABLE = {"ascii", "punycode", "idna", "unicode-escape", "raw-unicode-escape", "undefined"}
_WORD = r"=\?[^?\s]{1,40}\?[bq]\?[^?]*\?="
_WORDS = re.compile(rf"{_WORD}(?:\s*{_WORD})*", re.I)
# PostgreSQL refuses NUL and lone surrogates; the others only disturb terminals.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")


def decode(data: bytes, charset: str | None) -> str:
    """Never fails: bytes that fit neither the charset nor UTF-8 become U+FFFD."""
    codec = _codec(charset) or ("iso2022_jp_ext" if b"\x1b$B" in data else "cp1252")
    # Western charsets accept any bytes, so they would hide UTF-8 under a wrong label.
    western = codec in ("cp1252", "iso8859-15")
    for attempt in ("utf-8", codec) if western else (codec, "utf-8"):
        try:
            return printable(data.decode(attempt))
        except UnicodeError:
            if attempt == codec and data.isascii():
                break
    return printable(data.decode(codec, "replace"))


def decode_words(value: str) -> str:
    """A header's value on one line, with its RFC 2047 words decoded."""
    return " ".join(_WORDS.sub(_decode_run, value).split())


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def _decode_run(run: re.Match[str]) -> str:
    # Neighbours are decoded together, because some programs split a character between them.
    try:
        return "".join(
            data if isinstance(data, str) else decode(data, (charset or "").partition("*")[0])
            for data, charset in decode_header(run[0])
        )
    except (HeaderParseError, ValueError):
        return run[0]


def _codec(charset: str | None) -> str | None:
    label = (charset or "").strip("\"' ").lower().removeprefix("x-")
    try:
        name = codecs.lookup(_ALIASES.get(label, label)).name
        b"a".decode(name, "replace")  # Refuses codecs such as zlib.
    except (LookupError, ValueError):
        return None
    return None if name in _UNUSABLE else _WIDER.get(name, name)

"""One spelling for text that patterns and phrases are matched against."""

import re
from functools import cache

from opencc import OpenCC

from tickets.domain.normal_form import normalised

HAN = "\u3400-\u4dbf\u4e00-\u9fff"

# Forms that OpenCC leaves, or simplifies otherwise, when it sees one character alone.
_VARIANTS = str.maketrans("妳覆瞭帳著", "你复了账着")
_PLAIN = str.maketrans(
    dict.fromkeys("‘’ʼ", "'") | dict.fromkeys("“”„", '"') | dict.fromkeys("؟՞፧¿❓❔\u037e", "?")
)
_INVISIBLE = re.compile("[\u00ad\u0300-\u036f\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff]")


def fold(text: str) -> str:
    """`text` with one spelling for case, width, quotes, accents, spacing and Chinese script."""
    text = normalised("NFKD", simplified(text).translate(_PLAIN))
    text = _INVISIBLE.sub("", text.casefold())
    return "\n".join(" ".join(words) for line in text.splitlines() if (words := line.split()))


def simplified(text: str) -> str:
    """`text` with a simplified Chinese character for each traditional one."""
    return text.translate(_simplified_forms()) if re.search(f"[{HAN}]", text) else text


@cache
def _simplified_forms() -> dict[int, int]:
    """By character and not by phrase, so that a word is spelt the same in any company."""
    characters = "\n".join(re.findall(f"[{HAN}]", "".join(map(chr, range(0x10000)))))
    forms = zip(characters, OpenCC("t2s").convert(characters), strict=True)
    # A few rare characters simplify to ones that patterns would not take for Chinese.
    table = {ord(old): ord(new) for old, new in forms if old != new and re.match(f"[{HAN}]", new)}
    return table | _VARIANTS


def pattern(source: str) -> re.Pattern[str]:
    """Compiles a pattern for folded text, where Chinese beside a Latin word is a word boundary."""
    return re.compile(source, re.ASCII)

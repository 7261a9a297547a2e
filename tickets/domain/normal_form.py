"""Unicode normalisation in linear time."""

import re
import unicodedata
from itertools import pairwise
from typing import Literal

# Every combining mark is in this class, and so is every character that decomposes to marks.
_LONG_RUN = re.compile(r"(?:[^\w\x00-\x7f]|[\uff9e\uff9f]){30}")


def normalised(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """`unicodedata.normalize`, which alone is quadratic in the length of a run of marks.

    A run is cut after every 30 marks, the limit of Unicode's stream-safe format.
    """
    if text.isascii():
        return text
    cuts = (0, *(run.end() for run in _LONG_RUN.finditer(text)), len(text))
    return "".join(unicodedata.normalize(form, text[start:end]) for start, end in pairwise(cuts))

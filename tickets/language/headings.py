"""How help articles mark their questions, answers and numbered headings."""

import re

_ASKED = re.compile(r"(?:q|question|问|問|问题|問題) ?\d{0,3} ?[:：.、)] ?(?=\S)", re.I)
_ANSWER = re.compile(r"(?<=[?？]) ?(?=(?:A|Answer|答) ?[:：])")
_NUMBERED = re.compile(r"[一二三四五六七八九十]{1,3}、|【.+】$|\d{1,2}[.)、] ?\D")
_NO_QUESTION = re.compile(r"[.!] |[。！]|^- |^[a-z]|^A:|^答")


def is_numbered(line: str) -> bool:
    return bool(_NUMBERED.match(line))


def is_one_question(line: str) -> bool:
    return line.endswith(("?", "？")) and not _NO_QUESTION.search(line)


def labelled_question(line: str) -> list[str]:
    """The question in "Q: Why? A: Because.", and the answer if there is one. Else empty."""
    return _ANSWER.split(line, maxsplit=1) if _ASKED.match(line) else []


def without_label(heading: str) -> str:
    return heading[asked.end() :] if (asked := _ASKED.match(heading)) else heading

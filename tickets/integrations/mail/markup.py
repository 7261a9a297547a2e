"""HTML as the text that a reader sees, with quotations marked by ">" as in plain mail."""

import re
from typing import Any

from inscriptis import Inscriptis  # type: ignore[import-untyped]
from inscriptis.css_profiles import CSS_PROFILES  # type: ignore[import-untyped]
from inscriptis.model.config import ParserConfig  # type: ignore[import-untyped]
from lxml import etree, html  # type: ignore[import-untyped]

from tickets.integrations.mail.charsets import printable

MAX_HTML = 400_000
MAX_TAGS = 20_000

_OPEN, _CLOSE = "\ufdd0", "\ufdd1"  # Noncharacters, which Unicode reserves for such use.
_CONFIG = ParserConfig(css=CSS_PROFILES["strict"])
# Pasted pictures would use up MAX_HTML, and the parser drops what follows the end of the page.
_NOISE = re.compile(
    r";base64,[\w+/=\r\n]++|<\?xml[^<>]*+>|</(?:body|html)\s*+>|[\ufdd0\ufdd1\ufffe\uffff]", re.I
)
_HIDDEN = re.compile(
    r"(?:^|;)(?:display:none|visibility:(?:hidden|collapse)|mso-hide:all|opacity:0(?:\.0+)?"
    r"|(?:left|top|text-indent):-\d{4,}[a-z]*)(?:;|!|$)"
)
_FLAT = re.compile(r"(?:^|;)(?:max-)?(?:height|width):0[a-z]*(?:;|!|$)")
_FONT_SIZE = re.compile(r"(?:^|;)font-size:([^;!]+)")
_TINY = re.compile(r"0(?:\.0+)?[a-z%]*|(?:0?\.\d+|1)p[xt]")
_RELATIVE = re.compile(r"[\d.]+(?:em|%)|inherit")
_CLASS_RULE = re.compile(r"\.([\w-]++)\s*+\{([^{}]*+)\}")
_AT_RULE = re.compile(r"@media[^{}@]*+\{(?:[^{}@]*+\{[^{}]*+\})*+")
_UNSEEN = ("head", "title", "style", "script", "template")
# Laying tables out pads every cell to its column, which is quadratic, and mail abuses them.
_PLAIN = dict.fromkeys(("table", "tr", "blockquote", "hr"), "div") | {"td": "span", "th": "span"}


def html_text(source: str) -> str:
    """Empty if the page cannot be read, as when it is nested a thousand deep."""
    source = _NOISE.sub("", source)[:MAX_HTML]
    source = "<".join(source.split("<", MAX_TAGS)[:MAX_TAGS])
    parser = html.HTMLParser(remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        root = html.document_fromstring(source, parser)
        _prepare(root, _hidden_classes(root), tiny=False)
        return _mark_quotes(Inscriptis(root, _CONFIG).get_text())
    except (etree.LxmlError, RecursionError, ValueError):
        return ""


def _hidden_classes(root: Any) -> set[str]:
    sheet = _AT_RULE.sub("", "".join(style.text or "" for style in root.iter("style")))
    rules = _CLASS_RULE.findall(sheet)
    return {name for name, style in rules if _HIDDEN.search("".join(style.lower().split()))}


def _prepare(element: Any, hidden_classes: set[str], *, tiny: bool) -> None:
    style = "".join(element.get("style", "").lower().split())
    if (
        element.tag in _UNSEEN
        or element.get("hidden") is not None
        or _HIDDEN.search(style)
        or ("overflow:hidden" in style and _FLAT.search(style))
        or hidden_classes.intersection(element.get("class", "").split())
    ):
        element.clear(keep_tail=True)
        element.tag = "span"
        return
    # Layouts set a zero size on a wrapper and a real one inside it.
    if (size := _FONT_SIZE.search(style)) and not (tiny and _RELATIVE.fullmatch(size[1])):
        tiny = bool(_TINY.fullmatch(size[1]))
    if tiny:
        element.text = None
    for child in element:
        _prepare(child, hidden_classes, tiny=tiny)
        if tiny:
            child.tail = None
    # Gmail's indent button makes a blockquote without a border.
    if element.tag == "blockquote" and (
        element.get("type") == "cite" or "border:none" not in style or "border-left" in style
    ):
        element.text = _OPEN + printable(element.text or "")
        etree.SubElement(element, "span").text = _CLOSE
    if element.tag in ("td", "th"):
        element.text = " " + printable(element.text or "")
    # inscriptis obeys margins of any size.
    element.attrib.clear()
    element.tag = "pre" if "white-space:pre" in style and element.tag == "div" else element.tag
    element.tag = _PLAIN.get(element.tag, element.tag)


def _mark_quotes(text: str) -> str:
    lines = []
    depth = 0
    for line in text.split("\n"):
        depth += line.count(_OPEN)
        words = line.replace(_OPEN, "").replace(_CLOSE, "").strip()
        lines.append(f"> {words}" if depth else words)
        depth -= line.count(_CLOSE)
    return "\n".join(lines)

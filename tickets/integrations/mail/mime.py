"""A mail's headers and parts, read in bounded time.

The standard library decodes each part, but the splitting is done here: its parser recurses
without limit, and takes all that follows one broken header for the body. Limits on size and depth
would not be enough: it takes 9 s over a 2 MB mail nested 20 deep, which takes 0.3 s here.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.message import Message
from itertools import islice

from tickets.integrations.mail.charsets import decode, decode_words

MAX_DEPTH = 20
MAX_PARTS = 500
MAX_SPLIT_BYTES = 250_000_000
"""Each level of nesting scans and copies what it holds."""
MAX_PARAMETERS = 30
MAX_HEAD = 4_000_000
MAX_PART_HEAD = 16_000
MAX_VALUE = 4_000
"""The standard library's readers of parameters, addresses and encoded words are quadratic."""

_BLANK_LINE = re.compile(rb"\n\r?\n")
_HEADER = re.compile(rb"^([!-9;-~]++)[ \t]*+:(.*+(?:\n[ \t].*+)*+)", re.M)


@dataclass(frozen=True)
class Part:
    headers: dict[str, list[bytes]]
    """By lower-case name, topmost first."""
    body: bytes
    whole: bool
    """Whether every header was read."""

    def values(self, name: str, charset: str | None = None) -> list[str]:
        found = self.headers.get(name, [])[:20]
        return [decode(value[:MAX_VALUE], charset).strip() for value in found]

    def value(self, name: str, charset: str | None = None) -> str:
        return next(iter(self.values(name, charset)), "")

    def keyword(self, name: str) -> str:
        """A header's first word in lower case, without parameters or comments."""
        return re.split(r"[;(\s]", self.value(name), maxsplit=1)[0].lower()

    @property
    def type(self) -> str:
        declared = self.keyword("content-type")
        return declared if "/" in declared else "text/plain"

    def parameter(self, name: str, header: str = "content-type", charset: str | None = None) -> str:
        message = Message()
        message[header] = ";".join(self.value(header, charset).split(";")[:MAX_PARAMETERS])
        try:
            found = message.get_param(name, "", header)
        except (TypeError, ValueError):  # Continuations that are numbered wrongly.
            return ""
        if isinstance(found, tuple):
            return decode(found[2].encode("latin-1", "replace"), found[0])
        return found

    def filename(self, charset: str | None = None) -> str:
        name = self.parameter("filename", "content-disposition", charset)
        return decode_words((name or self.parameter("name", charset=charset))[:1000])

    def content(self, limit: int | None = None) -> bytes:
        """The body, or its first `limit` bytes, without the transfer encoding."""
        encoding = self.keyword("content-transfer-encoding")
        body = self.body[:limit]
        if encoding not in ("base64", "quoted-printable"):
            return body
        if encoding == "base64":
            # One digit too many would make the library give up on all of them.
            body = body.translate(None, b" \t\r\n")
            body = body[:-1] if len(body) % 4 == 1 else body
        message = Message()
        message["content-transfer-encoding"] = encoding
        message.set_payload(body.decode("ascii", "surrogateescape"))
        content = message.get_payload(decode=True)
        return content if isinstance(content, bytes) else b""


@dataclass(frozen=True)
class Tree:
    part: Part
    children: tuple["Tree", ...]
    """Only a multipart has any: an attached mail is not opened."""

    def walk(self) -> Iterator[Part]:
        yield self.part
        for child in self.children:
            yield from child.walk()


def read_mail(raw: bytes) -> Part:
    raw = raw.removeprefix(b"\xef\xbb\xbf").lstrip()
    if re.match(rb"[^\r\n]*+\r(?!\r?\n)", raw):  # Classic Mac OS line ends.
        raw = raw.replace(b"\r", b"\n")
    return read_part(raw, MAX_HEAD)


def read_part(raw: bytes, max_head: int = MAX_PART_HEAD) -> Part:
    if raw.startswith((b"\n", b"\r\n")):
        return Part({}, raw.partition(b"\n")[2], whole=True)
    blank = _BLANK_LINE.search(raw)
    head = blank.start() if blank else len(raw)
    headers: dict[str, list[bytes]] = {}
    end = 0
    for header in _HEADER.finditer(raw, 0, min(head, max_head)):
        value = header[2].replace(b"\r", b"").replace(b"\n", b"")
        headers.setdefault(header[1].decode().lower(), []).append(value)
        end = header.end()
    start = blank.end() if blank and headers else end
    return Part(headers, raw[start:], whole=head <= max_head)


def read_tree(root: Part) -> Tree:
    """What lies beyond the limits is left out."""
    room, unspent = MAX_PARTS, MAX_SPLIT_BYTES

    def read(part: Part, depth: int) -> Tree:
        nonlocal room, unspent
        if not part.type.startswith("multipart/") or depth == MAX_DEPTH or unspent < len(part.body):
            return Tree(part, ())
        unspent -= len(part.body)
        pieces = list(islice(_pieces(part), room))
        room -= len(pieces)
        return Tree(part, tuple(read(read_part(piece), depth + 1) for piece in pieces))

    return read(root, 0)


def _pieces(part: Part) -> Iterator[bytes]:
    boundary = part.parameter("boundary").strip().encode()
    if not boundary:
        return
    body = b"\n" + part.body
    start = None
    for line in re.finditer(rb"\n--%b(--)?[ \t\r]*+$" % re.escape(boundary), body, re.M):
        if start is not None:
            yield body[start : line.start()].removesuffix(b"\r")
        if line[1]:
            return
        start = line.end() + 1
    if start is not None:
        yield body[start:]

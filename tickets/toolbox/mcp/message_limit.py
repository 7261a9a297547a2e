"""The size limit on a message from an MCP server over stdio, where each is one line.

The library keeps a line of any length, and the encoding is its only option that sees one arrive.
"""

import codecs
from encodings import utf_8

import structlog

from tickets.integrations.http.client import MAX_ANSWER_BYTES

ENCODING = "utf_8_with_limited_lines"

log = structlog.get_logger()


class _Decoder(utf_8.IncrementalDecoder):
    _line_bytes = 0

    def decode(self, input: bytes, final: bool = False) -> str:  # type: ignore[override]
        lines = input.split(b"\n")
        self._line_bytes += len(lines[0])
        if self._line_bytes > MAX_ANSWER_BYTES:
            # The call learns only that the connection was closed.
            log.warning("mcp_answer_too_large", limit_bytes=MAX_ANSWER_BYTES)
            raise ConnectionAbortedError
        if lines[1:]:
            self._line_bytes = len(lines[-1])
        return super().decode(input, final)


_CODEC = codecs.CodecInfo(utf_8.encode, utf_8.decode, incrementaldecoder=_Decoder, name=ENCODING)
codecs.register({ENCODING: _CODEC}.get)

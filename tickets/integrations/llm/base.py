"""What all of deskhand's own models share."""

from collections.abc import AsyncIterator
from typing import Any

from agents import Model


class WholeModel(Model):
    def stream_response(self, *args: Any, **kwargs: Any) -> AsyncIterator[Any]:
        raise NotImplementedError("A reply is checked whole, so it is never streamed.")

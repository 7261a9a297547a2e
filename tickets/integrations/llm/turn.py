"""A model's answer as an adapter reads it, whatever the protocol."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from agents import ModelResponse, Usage
from openai.types.responses.response_usage import InputTokensDetails, OutputTokensDetails
from pydantic import BaseModel

from tickets.config.prices import Tokens
from tickets.integrations.llm import output
from tickets.integrations.llm.output import Item

_MOST_TOKENS = 10**8


class Ending(StrEnum):
    """Why an answer is not whole."""

    TOO_LONG = "too_long"
    CONTEXT_FULL = "context_full"
    REFUSED = "refused"


@dataclass(frozen=True)
class Turn:
    items: list[Item]
    tokens: Tokens
    ending: Ending | None = None

    @classmethod
    def of(cls, response: ModelResponse) -> "Turn":
        used, cache = response.usage, response.usage.input_tokens_details
        tokens = Tokens(
            used.input_tokens,
            used.output_tokens,
            cache.cached_tokens,
            cache.cache_write_tokens,
            used.output_tokens_details.reasoning_tokens,
        )
        items = [item.model_dump(exclude_unset=True, warnings=False) for item in response.output]
        return cls(items, tokens)

    def as_response(self) -> ModelResponse:
        """For the SDK's `Model`, which has no place for half an answer."""
        if self.ending:
            raise Unfinished(self)
        tokens = self.tokens
        usage = Usage(
            input_tokens=tokens.input,
            output_tokens=tokens.output,
            input_tokens_details=InputTokensDetails(
                cached_tokens=tokens.cache_read, cache_write_tokens=tokens.cache_write
            ),
            output_tokens_details=OutputTokensDetails(reasoning_tokens=tokens.reasoning),
        )
        return output.as_response(self.items, usage)

    @property
    def reasoning_tokens(self) -> int:
        """Not every provider counts them, and then they are what the rest does not account for."""
        if self.tokens.reasoning or all(item["type"] != "reasoning" for item in self.items):
            return self.tokens.reasoning
        said = [item for item in self.items if item["type"] != "reasoning"]
        shown = [item.get("content") or item.get("arguments") for item in said]
        return max(0, self.tokens.output - output.estimate_tokens(shown))

    @property
    def only_thought(self) -> bool:
        """Whether it was cut off because of its reasoning, so that no briefer answer would fit."""
        said = output.tidy(self.items, 0, 1)[0]
        silent = not (output.text_of(said) or output.calls_of(said))
        mostly = self.reasoning_tokens * 2 > self.tokens.output
        return self.ending == Ending.TOO_LONG and (silent or mostly)


class Unfinished(Exception):
    def __init__(self, turn: Turn) -> None:
        self.turn = turn


class TokenDetails(BaseModel):
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    reasoning_tokens: int | None = None


def counted(
    read: int, written: int, of_input: TokenDetails | None, of_output: TokenDetails | None
) -> Tokens:
    """A provider's figures, made to add up: no part is larger than its whole."""

    def within(count: Any, whole: int) -> int:
        return max(0, min(int(count or 0), whole))

    of_input, of_output = of_input or TokenDetails(), of_output or TokenDetails()
    read, written = within(read, _MOST_TOKENS), within(written, _MOST_TOKENS)
    cached = within(of_input.cached_tokens, read)
    stored = within(of_input.cache_write_tokens, read - cached)
    return Tokens(read, written, cached, stored, within(of_output.reasoning_tokens, written))

"""The tools that work on the ticket itself, and so need more than the public API."""

from typing import NoReturn, Protocol

from tickets.domain.tickets import Reason
from tickets.state.run_outcomes import Answer, Escalate, Reroute
from tickets.toolbox.api import ToolContext, tool

NOTHING_FOUND = (
    "Nothing was found. Do not guess: tell the customer that you do not know, or call escalate."
)


class BuiltinContext(ToolContext, Protocol):
    async def search_docs(self, query: str) -> object: ...

    async def follow_up(self, when: str, note: str) -> str: ...


@tool
async def escalate(reason: str, reply: str | None = None) -> NoReturn:
    """Hand the ticket to a human colleague. Use it for anything your tools cannot do or answer.

    Args:
        reason: For the colleague: what the customer wants, with every detail you have.
        reply: Optional. What to tell the customer first.
    """
    raise Escalate(Reason.AGENT_REQUEST, reason, reply or "")


@tool
async def ask_customer(question: str) -> NoReturn:
    """Ask the customer for something that you need and no tool can tell you.

    Args:
        question: The whole message, in the customer's language.
    """
    raise Answer(question, waits=True)


@tool
async def reroute(type: str, reason: str) -> NoReturn:
    """Pass the ticket to the agent for another type, if that fits the request better.

    Args:
        type: The other type.
        reason: Why, in a few words.
    """
    raise Reroute(type, reason)


@tool
async def search_docs(context: BuiltinContext, query: str) -> object:
    """Search the shop's help centre. Use it for any question about policies or products.

    Args:
        query: A few words on one subject.
    """
    return await context.search_docs(query)


@tool
async def follow_up(context: BuiltinContext, when: str, note: str) -> str:
    """Come back to this ticket later. Use it when what the customer wants depends on a later day.

    Args:
        when: Such as "tomorrow", "Friday", "in 3 days" or a date. "never" calls it off.
        note: What to check then, and what to do.
    """
    return await context.follow_up(when, note)


ALWAYS_OFFERED = ("escalate", "ask_customer")
ENDINGS = (escalate, ask_customer, reroute)
BUILT_IN = (*ENDINGS, search_docs, follow_up)

"""Look-ups that code makes as a run's first turn, which saves the model a call."""

import json

from tickets.agent.prompt.build import Briefing
from tickets.integrations.llm import output
from tickets.integrations.llm.output import Item


def calls(briefing: Briefing) -> list[Item]:
    return [
        {
            "type": "function_call",
            "call_id": output.call_id(1, number),
            "name": name,
            "arguments": json.dumps(given),
        }
        for number, (name, given) in enumerate(briefing.preload, 1)
    ]


def is_one(briefing: Briefing, position: str) -> bool:
    return bool(briefing.preload) and position.startswith("1.")


def moved_up(briefing: Briefing, history: list[Item]) -> list[Item]:
    """Make the look-ups a finished exchange before the conversation.

    Some providers refuse calls in the current exchange that their model did not sign, and some a
    user's message straight after a result.
    """
    if not briefing.preload:
        return history
    start = len(briefing.told)
    end = start + 2 * len(briefing.preload)
    ready = {"role": "assistant", "content": "How can I help you?"}
    return [history[0], *history[start:end], ready, *history[1:start], *history[end:]]

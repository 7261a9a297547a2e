"""Telling another action from another wording, and saying each in a line."""

from dataclasses import dataclass

from tickets.agent import endings
from tickets.db.tables import Step
from tickets.domain.calls import fingerprint, spell_call
from tickets.domain.steps import ModelTurn, ToolCall
from tickets.domain.tickets import Reason
from tickets.integrations.llm import output
from tickets.language.word_reader import read_reply
from tickets.state.run_outcomes import Answer, Escalate, Reroute, Stop

# The escalations that follow from a run's own steps. Any other came from outside it.
_OWN = (
    Reason.MAX_TURNS,
    Reason.STUCK,
    Reason.BUDGET,
    Reason.AGENT_REQUEST,
    Reason.UNVERIFIED_REPLY,
)
_ENDING_CALLS = {"ask_customer": "question", "escalate": "escalate"}


@dataclass(frozen=True)
class Difference:
    position: str
    what: str
    recorded: str
    new: str


class Departs(Exception):
    def __init__(self, position: str, what: str, recorded: str, new: str) -> None:
        self.difference = Difference(position, what, recorded, new)


def action(turn: ModelTurn) -> list[str]:
    """Equal for turns that differ only in their words or in the order of their calls."""
    if turn.fault:
        return ["sent back"]
    if calls := output.calls_of(turn.output):
        return sorted(
            _ENDING_CALLS.get(call["name"]) or fingerprint(call["name"], output.arguments_of(call))
            for call in calls
        )
    text = output.text_of(turn.output)
    stop = endings.of_words(text, read_reply(text, "en"))
    return ["escalate" if isinstance(stop, Escalate) else "question" if stop.waits else "answer"]


def spell_turn(turn: ModelTurn) -> str:
    text = output.text_of(turn.output)
    lines = [f"says: {text}"] if text else []
    for call in output.calls_of(turn.output):
        if output.broken(call):
            lines.append(f"calls {call.get('name')} {call['arguments']}")
        else:
            lines.append(f"calls {spell_call(call['name'], output.arguments_of(call))}")
    if fault := turn.fault:
        lines.append(f"is sent back: {fault}")
    return "\n".join(lines)


def spell_result(call: ToolCall) -> str:
    went_ahead = call.outcome in ("ok", "ended")
    return f"{spell_call(call.name, call.arguments)}: {'runs' if went_ahead else call.result}"


def is_own(ending: Step | None) -> bool:
    if ending is None or ending.kind == "superseded":
        return False
    return ending.kind != "escalation" or ending.name in _OWN


def recorded_ending(ending: Step | None, *, drafted: bool) -> str:
    if ending is None:
        return "not finished"
    return {
        "reply": _reply(ending.name, drafted),
        "escalation": f"escalated ({ending.name})",
        "restart": "restarted",
        "route": f"rerouted to {ending.name}",
        "superseded": "gave way to a new message",
    }[ending.kind]


def new_ending(stop: Stop, *, drafted: bool, restarts: bool) -> str:
    if isinstance(stop, Answer):
        return _reply("question" if stop.waits else "answer", drafted)
    if isinstance(stop, Reroute):
        return f"rerouted to {stop.type}"
    assert isinstance(stop, Escalate)
    return "restarted" if restarts else f"escalated ({stop.reason})"


def _reply(kind: str, drafted: bool) -> str:
    return f"drafted the {kind}" if drafted else f"sent the {kind}"

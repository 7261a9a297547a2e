"""A tool call as the SDK's Runner sees it: replayed from the journal, or run and journalled."""

import json
import time
from dataclasses import replace
from typing import Any

from pydantic_core import to_jsonable_python
from sqlmodel import Session

from tickets.agent import reply_checks
from tickets.agent.helpdesk_check import reread
from tickets.agent.prompt import preload
from tickets.agent.run import Run
from tickets.agent.tool_context import CallContext
from tickets.agent.tool_execution import Execution
from tickets.config.document import suggest
from tickets.config.schema import ToolUse
from tickets.db.tables import Step, Ticket
from tickets.domain.errors import Refusal
from tickets.domain.refunds import Proposal
from tickets.domain.tickets import Reason
from tickets.language.replies import without_thinking
from tickets.resilience.retry import milliseconds_since
from tickets.state import approvals, ledger, open_requests
from tickets.state.run_outcomes import Answer, Escalate, Later, Reroute, Stop, Superseded
from tickets.toolbox.builtin import ALWAYS_OFFERED, ENDINGS
from tickets.toolbox.spec import BadArguments, Tool

MAX_RESULT_CHARS = 6_000


async def answer_call(run: Run, position: str, name: str, arguments: dict[str, Any]) -> str:
    """The text that goes back to the model."""
    if not preload.is_one(run.briefing, position):
        run.progress.before_call(name, arguments)
    step = run.steps.get(position) or await _make_call(run, position, name, arguments)
    run.progress.reply_held(step.data.get("false_claim"))
    run.progress.after_call(name, arguments, step.data["outcome"])
    if step.data["outcome"] == "ended":
        raise await _ending(run, run.services.tools[name], arguments)
    results = [step.data["result"]]
    for label, proposal in step.data.get("held", {}).items():
        decided = f"{position}.{label}"
        if decided not in run.steps:
            await _carry_on(run, step, label, Proposal.model_validate(proposal))
        results.append(run.steps[decided].data["result"])
    if len(results) == 2 and step.data["refunds"]:
        del results[0]  # "It waits for approval" is no longer so.
    return "\n".join(map(_as_text, results))


async def _make_call(run: Run, position: str, name: str, arguments: dict[str, Any]) -> Step:
    start, tool, use = time.monotonic(), run.services.tools.get(name), _use(run, name)
    refunds = bool(tool and tool.traits.refunds)
    data: dict[str, Any] = {"arguments": arguments, "refunds": refunds}
    execution, intent = None, f"{position}.sending"
    try:
        if tool is None or use is None:
            action = approvals.action_key(run.lease.ticket.run_id, position)
            if await run.lease.read(lambda session, _: approvals.granted(session, action)):
                raise _withdrawn(run, name)
            offered = {schema["name"] for schema in run.briefing.tools} - {name}
            raise BadArguments(f"There is no tool {name} here. {suggest(name, offered)}")
        checked = tool.check(arguments)
        if tool.function in ENDINGS:
            data |= await _examine_ending(run, tool, arguments)
        else:
            _refuse_repeat(run, tool, arguments)
            if (refunds or tool.traits.writes or use.approval) and intent not in run.steps:
                await _give_way_if_put_back(run, position)
            # A write that has begun is finished, or reported as unknown, whatever the news.
            if (refunds or tool.traits.writes) and intent not in run.steps:
                await reread(run)
            execution = Execution(run, position, tool, checked, use.approval)
            data |= {"outcome": "ok", "result": _short(await execution.result())}
            data |= {"wrote": True} if tool.traits.writes else {}
    except BadArguments as error:
        data |= {"outcome": "invalid", "result": f"Error: {error}"}
    except Refusal as refusal:
        data |= {"outcome": "refused", "result": _short(f"Refused: {refusal}")}
    except Exception as error:
        if isinstance(error, Escalate | Later) or intent in run.steps:
            await _record_failure(run, name, data, error, start)
        raise
    unpaid = refunds and data["outcome"] != "ok"
    if context := execution and execution.context:
        held = {label: context.proposals[label] for label in context.held}
        proposed = [proposal.order_id for proposal in context.proposals.values()]
        extra = {"orders": context.seen, "proposed": proposed, "held": held}
        data |= {key: value for key, value in extra.items() if value}
        unpaid |= len(proposed) > context.reserved + len(held)
    latency = milliseconds_since(start)
    return await run.record(position, "tool", name, data, unpaid=unpaid, latency_ms=latency)


async def _carry_on(run: Run, step: Step, label: str, proposal: Proposal) -> None:
    """Finish a held refund without running its tool again. Raises `Park` until it is decided."""
    start, use = time.monotonic(), _use(run, step.name)
    approval = use.approval if use and step.data["refunds"] else None
    context = CallContext(run, str(step.position), step.name, approval)
    data: dict[str, Any] = {"arguments": proposal.model_dump(mode="json")}

    def under_way(session: Session, _: Ticket) -> bool:
        """Whether the ledger has it already. A rejection is raised as a refusal."""
        key = f"{context.idempotency_key}_{label}"
        approvals.granted(session, key)
        return ledger.by_key(session, key) is not None

    try:
        if (use is None or run.lease.ticket.helpdesk) and not await run.lease.read(under_way):
            if use is None:
                raise _withdrawn(run, step.name)
            await reread(run)
        result = await context.propose(label, proposal, held=True)
        data |= {"outcome": "ok", "result": _short(result)}
    except Refusal as refusal:
        data |= {"outcome": "refused", "result": f"Refused: {refusal}"}
    except (Escalate, Later) as stop:
        await _record_failure(run, step.name, data, stop, start)
        raise
    unpaid = data["outcome"] == "refused"
    position, latency = f"{step.position}.{label}", milliseconds_since(start)
    await run.record(position, "tool", step.name, data, unpaid=unpaid, latency_ms=latency)


async def _give_way_if_put_back(run: Run, position: str) -> None:
    """A reopened run does only what was approved. Anything more is for one that has read on."""

    def unasked(session: Session, ticket: Ticket) -> bool:
        asked = approvals.of_action(session, approvals.action_key(ticket.run_id, position))
        return not asked and open_requests.was_put_back(session, ticket)

    if run.lease.ticket.touched and await run.lease.read(unasked):
        raise Superseded


async def _record_failure(
    run: Run, name: str, data: dict[str, Any], error: Exception, start: float
) -> None:
    """A call with no result is on record too, but is not replayed."""
    cause = error.detail if isinstance(error, Escalate | Later) else type(error).__name__
    data = data | {"outcome": "failed", "result": cause}
    await run.record(None, "tool", name, data, latency_ms=milliseconds_since(start))


def _withdrawn(run: Run, name: str) -> Escalate:
    detail = (
        f"A call waited for approval, and the config no longer allows {name} for the type "
        f"{run.briefing.type}. The agent went no further, so the request is still open."
    )
    return Escalate(Reason.ERROR, detail)


def _use(run: Run, name: str) -> ToolUse | None:
    """How today's config lets this run use a tool that it was offered."""
    if name in ALWAYS_OFFERED:
        return ToolUse(name=name)
    config = run.services.desk.config
    kind = config.types.get(run.briefing.type)
    use = next((use for use in kind.tools if use.name == name), None) if kind else None
    if all(schema["name"] != name for schema in run.briefing.tools):
        return None
    if use and config.drafts(run.lease.ticket.type):
        traits = run.services.tools[name].traits
        if traits.writes or traits.refunds or use.approval:
            return ToolUse(name=name, approval="operator")
    return use


def _refuse_repeat(run: Run, tool: Tool, arguments: dict[str, Any]) -> None:
    for step in run.steps.values():
        if step.data.get("wrote") and (step.name, step.data["arguments"]) == (tool.name, arguments):
            raise Refusal(f"This was already done: {_as_text(step.data['result'])}")


async def _ending(run: Run, tool: Tool, arguments: dict[str, Any]) -> Stop:
    """What a tool that ends the run raises. An escalation goes ahead without a faulty reply."""
    try:
        await tool.function(**tool.check(arguments))
    except Answer as answer:
        return replace(answer, text=without_thinking(answer.text))
    except Reroute as stop:
        return stop
    except Escalate as stop:
        reply = without_thinking(stop.reply)
        fault = await reply_checks.vet(run, reply)
        if fault and fault.false_claim:  # The apology beside it is still worth sending.
            reply = reply.replace(fault.false_claim, "").strip()
            fault = await reply_checks.vet(run, reply)
        return replace(stop, reply="" if fault else reply)
    raise AssertionError(f"{tool.name} did not end the run")


async def _examine_ending(run: Run, tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
    stop = await _ending(run, tool, arguments)
    others = set(run.services.desk.config.types) - {run.briefing.type}
    if isinstance(stop, Reroute) and stop.type not in others:
        raise BadArguments(f"That is not another type. {suggest(stop.type, others)}")
    if isinstance(stop, Answer) and (fault := await reply_checks.vet(run, stop.text)):
        return {"outcome": "invalid", "result": fault.note, "false_claim": fault.false_claim}
    return {"outcome": "ended", "result": "The run ends here."}


def _short(result: Any) -> Any:
    plain = to_jsonable_python(result, exclude_none=True, fallback=str, bytes_mode="base64")
    text = _as_text(plain)
    if len(text) > MAX_RESULT_CHARS:
        return f"{text[:MAX_RESULT_CHARS]}… [cut: {len(text) - MAX_RESULT_CHARS} more characters]"
    return json.loads(text, parse_constant=str) if isinstance(plain, dict | list) else text


def _as_text(result: Any) -> str:
    if isinstance(result, str):
        return result
    return json.dumps(result, ensure_ascii=False, separators=(",", ":"))

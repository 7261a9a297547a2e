"""The model as the SDK's Runner sees it: journalled, retried, and only ever well-behaved."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from decimal import Decimal
from typing import Any

from agents import Model, ModelResponse, ModelSettings, Usage

from tickets.db.tables import Step
from tickets.domain.errors import OutcomeUnknown
from tickets.domain.tickets import Reason
from tickets.llm import output
from tickets.llm.hosted import CutOff, ask
from tickets.llm.notes import note
from tickets.retry import milliseconds_since
from tickets.runs import vetting
from tickets.runs.state import Run
from tickets.stops import Escalate, Superseded
from tickets.text.answers import is_stalling

_CUT_OFF = "Your answer was too long and was cut off. Be much briefer."


class JournalledModel(Model):
    """Returns journalled turns until the journal ends, then asks the real model.

    A faulty turn never reaches the Runner, and so never the history: the model gets a note that
    says what was wrong, and another turn.
    """

    def __init__(self, run: Run) -> None:
        self._run = run
        self._turn = 0
        self._last_fault: str | None = None
        self._notes: list[tuple[int, dict[str, str]]] = []

    async def get_response(
        self,
        system_instructions: str | None,
        input: Any,
        model_settings: ModelSettings,
        tools: Any,
        *_: Any,
        **__: Any,
    ) -> ModelResponse:
        run = self._run
        if self._turn and (dropped := run.steps[str(self._turn)].data.get("dropped")):
            self._notes.append(
                (len(input), note(f"Too many calls: the last {dropped} did not run."))
            )
        while True:
            self._turn += 1
            step = run.steps.get(str(self._turn))
            if step is None:
                self._check_limits()
                history = list(input)
                for index, item in reversed(self._notes):
                    history.insert(index, item)
                step = await self._ask(system_instructions, history, model_settings, tools)
            self._account(step)
            if not self._last_fault:
                return output.as_response(step.data["output"])
            self._notes.append((len(input), note(self._last_fault)))

    def stream_response(self, *args: Any, **kwargs: Any) -> AsyncIterator[Any]:
        raise NotImplementedError("A reply is checked whole, so it is never streamed.")

    def _check_limits(self) -> None:
        run = self._run
        ticket, limits = run.lease.ticket, run.services.desk.settings.limits
        if ticket.stale:
            raise Superseded
        run.progress.before_turn(self._last_fault)
        if self._turn > run.briefing.max_turns:
            detail = f"The agent did not finish in {run.briefing.max_turns} turns."
            raise Escalate(Reason.MAX_TURNS, detail)
        if limits.tokens_per_ticket and ticket.tokens >= limits.tokens_per_ticket:
            detail = f"It has used {ticket.tokens} tokens; the cap is {limits.tokens_per_ticket}."
            raise Escalate(Reason.BUDGET, detail)
        if limits.cost_per_ticket is not None and ticket.cost > limits.cost_per_ticket:
            detail = f"It has cost {ticket.cost:.4f}; the cap is {limits.cost_per_ticket}."
            raise Escalate(Reason.BUDGET, detail)

    def _account(self, step: Step) -> None:
        self._last_fault = step.data.get("fault")
        self._run.progress.reply_held(step.data.get("false_claim"))
        self._run.progress.turn(
            step.input_tokens + step.output_tokens,
            step.data["token_spike"],
            stalling=is_stalling(output.text_of(step.data["output"])),
        )

    async def _ask(
        self, instructions: str | None, history: list[Any], settings: ModelSettings, tools: Any
    ) -> Step:
        run, name = self._run, self._run.briefing.model
        config = run.services.desk.config
        if name not in config.models:
            raise Escalate(Reason.ERROR, f"The model {name} is no longer in the config.")
        model, start = config.models[name], time.monotonic()

        async def attempt() -> ModelResponse | CutOff:
            nonlocal start
            start = time.monotonic()
            try:
                async with run.caller.in_time(), asyncio.timeout(model.timeout_seconds):
                    return await ask(
                        run.services.models[name], instructions, history, settings, tools
                    )
            except CutOff as cut:
                return cut
            except TimeoutError:
                raise OutcomeUnknown(f"no answer in {model.timeout_seconds:g} s") from None

        answer = await run.caller.call(f"model:{name}", attempt)
        latency = milliseconds_since(start)
        usage: Usage | CutOff = answer if isinstance(answer, CutOff) else answer.usage
        data = await self._examine(answer)
        tokens = (usage.input_tokens or 0, usage.output_tokens or 0)
        if not any(tokens) and model.protocol != "rules":
            # Some servers report no usage, and the caps must still hold.
            sent = [instructions, history, run.briefing.tools]
            tokens = (_estimate(sent), _estimate(data["output"]))
            data["tokens_estimated"] = True
        cost = (tokens[0] * model.input_price + tokens[1] * model.output_price) / Decimal(10**6)
        data["token_spike"] = config.settings.limits.token_spike
        return await run.record(
            str(self._turn),
            "model",
            model.label,
            data,
            latency_ms=latency,
            tokens=tokens,
            cost=cost,
        )

    async def _examine(self, answer: ModelResponse | CutOff) -> dict[str, Any]:
        if isinstance(answer, CutOff):
            return {"output": [], "fault": _CUT_OFF}
        limit = self._run.services.desk.settings.limits.calls_per_turn
        items, dropped = output.tidy(answer.output, self._turn, limit)
        data: dict[str, Any] = {"output": items, **({"dropped": dropped} if dropped else {})}
        calls = output.calls_of(items)
        if broken := next(filter(None, map(output.broken, calls)), None):
            return {**data, "fault": broken}
        if not calls and (fault := await vetting.vet(self._run, output.text_of(items))):
            return {**data, "fault": fault.note, "false_claim": fault.false_claim}
        return data


def _estimate(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode()) // 4

"""The model as the SDK's Runner sees it: journalled, retried, and only ever well-behaved."""

import time
from contextlib import suppress
from typing import Any

from agents import ModelResponse, ModelSettings

from tickets.agent import model_call, reply_checks
from tickets.agent.model_call import Prompt
from tickets.agent.prompt import preload, token_budget
from tickets.agent.run import Run
from tickets.config.prices import Tokens
from tickets.db.tables import Step
from tickets.domain.money import spell_cost
from tickets.domain.tickets import Reason
from tickets.integrations.llm import output
from tickets.integrations.llm.base import WholeModel
from tickets.integrations.llm.notes import from_customer, note
from tickets.integrations.llm.turn import Ending, Turn
from tickets.language.customer import is_chinese
from tickets.language.replies import is_stalling
from tickets.resilience.retry import milliseconds_since
from tickets.state.run_outcomes import Escalate, Later, Superseded

_TRANSLATOR = "Translate into Chinese. Reply with the translation alone."
_CUT_OFF = "Your answer was too long and was cut off. Be much briefer."
# Asking again would end the same way.
_HOPELESS = {
    Ending.TOO_LONG: (Reason.BUDGET, f"The model gave no answer. {model_call.NO_ROOM}"),
    Ending.CONTEXT_FULL: (
        Reason.BUDGET,
        "The conversation is too long for the model. Set or lower memory.budget_tokens.",
    ),
    Ending.REFUSED: (
        Reason.AGENT_REQUEST,
        "The model, or a filter before it, refused to answer.",
    ),
}


class JournalledModel(WholeModel):
    """Returns journalled turns until the journal ends, then asks the real model.

    A faulty turn never reaches the Runner, and so never the history: the model gets a note that
    says what was wrong, and another turn.
    """

    def __init__(self, run: Run) -> None:
        self._run = run
        self._turn = self._down = 0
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
        last = run.steps.get(str(self._turn))
        if last and (dropped := last.data.get("dropped")):
            self._notes.append(
                (len(input), note(f"Too many calls: the last {dropped} did not run."))
            )
        if run.briefing.preload and not self._turn:
            self._turn = 1
            return output.as_response(preload.calls(run.briefing))
        while True:
            self._turn += 1
            step = run.steps.get(str(self._turn))
            if step is None:
                self._check_limits()
                if self._last_fault == reply_checks.TRANSLATE:
                    # With the tools and the conversation in sight, a small model repeats itself.
                    text = output.text_of(self._previous_output())
                    prompt = Prompt(_TRANSLATOR, [from_customer(text)], model_settings, [])
                else:
                    prompt = Prompt(system_instructions, self._fitted(input), model_settings, tools)
                step = await self._ask(prompt)
            self._account(step)
            if not self._last_fault:
                return output.as_response(step.data["output"])
            if self._last_fault != reply_checks.TRANSLATE:
                self._notes.append((len(input), note(self._last_fault)))

    def _check_limits(self) -> None:
        run = self._run
        ticket, limits = run.lease.ticket, run.services.desk.settings.limits
        if ticket.stale:
            raise Superseded
        run.progress.before_turn(self._last_fault)
        if self._turn - bool(run.briefing.preload) > run.briefing.max_turns:
            detail = f"The agent did not finish in {run.briefing.max_turns} turns."
            raise Escalate(Reason.MAX_TURNS, detail)
        if limits.tokens_per_ticket and ticket.tokens >= limits.tokens_per_ticket:
            detail = f"It has used {ticket.tokens} tokens; the cap is {limits.tokens_per_ticket}."
            raise Escalate(Reason.BUDGET, detail)
        if limits.cost_per_ticket is not None and ticket.cost > limits.cost_per_ticket:
            detail = f"It has cost {spell_cost(ticket.cost)}; the cap is {limits.cost_per_ticket}."
            raise Escalate(Reason.BUDGET, detail)

    def _account(self, step: Step) -> None:
        if reason := step.data.get("gives_up"):
            raise Escalate(Reason(reason), step.data["fault"])
        self._last_fault = step.data.get("fault")
        self._run.progress.reply_held(step.data.get("false_claim"))
        self._run.progress.turn(
            step.input_tokens + step.output_tokens,
            step.data.get("reasoning_tokens", 0),
            step.data["token_spike"],
            stalling=is_stalling(output.text_of(step.data["output"])),
        )

    def _previous_output(self) -> list[output.Item]:
        return list(self._run.steps[str(self._turn - 1)].data["output"])

    def _fitted(self, items: list[Any]) -> list[Any]:
        """The Runner's history with our notes in it, within the budget."""
        run, history = self._run, list(items)
        for index, item in reversed(self._notes):
            history.insert(index, item)
        steps = (step for step in run.steps.values() if step.kind == "tool" and step.position)
        wrote = {str(s.position) for s in steps if s.data.get("wrote") or s.data.get("proposed")}
        history = preload.moved_up(run.briefing, history)
        return token_budget.trimmed(history, run.briefing.budget_tokens, wrote)

    async def _ask(self, prompt: Prompt) -> Step:
        """Ask the run's model or, while that is down, its fallback for the rest of the run."""
        run, config = self._run, self._run.services.desk.config
        if run.briefing.model not in config.models:
            detail = f"The model {run.briefing.model} is no longer in the config."
            raise Escalate(Reason.ERROR, detail)
        *preferred, last = config.fallbacks(run.briefing.type, run.briefing.model)[self._down :]
        for name in preferred:
            with suppress(Later):
                return await self._ask_one(name, prompt, spare=True)
            self._down += 1
            run.caller.restart_clock()
        return await self._ask_one(last, prompt, spare=False)

    async def _ask_one(self, name: str, prompt: Prompt, *, spare: bool) -> Step:
        run, config = self._run, self._run.services.desk.config
        model, latency = config.models[name], 0
        if name != run.briefing.model:
            prompt = prompt._replace(settings=model_call.settings_of(model))
        request = model_call.addressed(model, prompt.settings)

        async def attempt() -> Turn:
            nonlocal latency
            queued = time.monotonic()
            async with run.services.slots.held(name):
                run.caller.excuse((start := time.monotonic()) - queued)
                async with run.caller.in_time():
                    answer = await model_call.ask_once(run.services, name, prompt, request)
                latency = milliseconds_since(start)
            return answer

        try:
            answer = await run.caller.call(f"model:{name}", attempt, spare=spare)
        except Escalate as stop:
            if spare and stop.reason == Reason.TIMEOUT:  # A model that hangs is down too.
                raise Later(Reason.MODEL_UNAVAILABLE, stop.detail) from None
            raise
        data, tokens = await self._examine(answer), answer.tokens
        counts = {"reasoning_tokens": answer.reasoning_tokens, "cached_tokens": tokens.cache_read}
        data |= {key: count for key, count in counts.items() if count}
        if not any(tokens) and model.protocol != "rules":
            # Some servers report no usage, and the caps must still hold.
            sent = [prompt.instructions, prompt.history, prompt.tools and run.briefing.tools]
            tokens = Tokens(output.estimate_tokens(sent), output.estimate_tokens(data["output"]))
            data["tokens_estimated"] = True
        data["token_spike"] = config.settings.limits.token_spike
        if name != run.briefing.model:
            data["fallback"] = name
        if model.protocol != "rules":
            data["request"] = request
        measures = model_call.measures(config, name, tokens, latency)
        return await run.record(str(self._turn), "model", model.label, data, **measures)

    def _meant_call(self, items: list[output.Item]) -> output.Item | None:
        """Text is taken for a call only if that changes nothing: it may be a mere quotation."""
        call = None if output.calls_of(items) else output.misplaced_call(output.text_of(items))
        tool = call and self._run.services.tools.get(call["name"])
        return call if tool and not (tool.traits.writes or tool.traits.refunds) else None

    async def _examine(self, answer: Turn) -> dict[str, Any]:
        if answer.ending == Ending.TOO_LONG and not answer.only_thought:
            return {"output": [], "fault": _CUT_OFF}
        if answer.ending:
            reason, detail = _HOPELESS[answer.ending]
            return {"output": [], "fault": detail, "gives_up": reason}
        limit = self._run.services.desk.settings.limits.calls_per_turn
        items, dropped = output.tidy(answer.items, self._turn, limit)
        if len(output.text_of(items)) > reply_checks.MAX_REPLY_CHARS:
            return {"output": [], "fault": reply_checks.TOO_LONG}
        if self._last_fault == reply_checks.TRANSLATE:
            translated = not output.calls_of(items) and is_chinese(output.text_of(items))
            items = items if translated else self._previous_output()
        if call := self._meant_call(items):
            items = output.tidy([call], self._turn, limit)[0]
        data: dict[str, Any] = {"output": items, **({"dropped": dropped} if dropped else {})}
        calls = output.calls_of(items)
        if broken := next(filter(None, map(output.broken, calls)), None):
            return {**data, "fault": broken}
        if not calls and (fault := await reply_checks.vet(self._run, output.text_of(items))):
            return {**data, "fault": fault.note, "false_claim": fault.false_claim}
        return data

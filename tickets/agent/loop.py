"""One `Runner.run`, from the first journalled step to a `Stop`."""

from collections.abc import Awaitable, Sequence
from typing import Any, TypeVar

from agents import (
    Agent,
    AgentsException,
    FunctionTool,
    ModelResponse,
    ModelSettings,
    RunConfig,
    Runner,
    set_tracing_disabled,
)
from agents.run_config import ToolErrorFormatterArgs, ToolExecutionConfig
from agents.tool_context import ToolContext

from tickets.agent import endings
from tickets.agent.model_turn import JournalledModel
from tickets.agent.run import Run
from tickets.agent.tool_call import answer_call
from tickets.domain.calls import spell_call
from tickets.integrations.llm import output
from tickets.integrations.llm.notes import recalled
from tickets.state.run_outcomes import Stop

T = TypeVar("T")

# The SDK would otherwise upload customers' words to OpenAI.
set_tracing_disabled(True)


class _Interrupt(AgentsException):
    """The only kind of exception that the Runner lets through unchanged."""


class _Driver(JournalledModel):
    """Joins the Runner to the journal. The first exception ends the run for good."""

    error: Exception | None = None

    async def get_response(self, *args: Any, **kwargs: Any) -> ModelResponse:
        self._raise_if_stopped()
        return await self._guarded(super().get_response(*args, **kwargs))

    async def call(self, call_id: str) -> str:
        self._raise_if_stopped()
        position = output.position_of(call_id)
        turn, number = position.split(".")
        call = output.calls_of(self._run.turns[turn].output)[int(number) - 1]
        arguments = output.arguments_of(call)
        return await self._guarded(self._counted(position, call["name"], arguments))

    async def _counted(self, position: str, name: str, arguments: dict[str, Any]) -> str:
        self._run.progress.before_call(name, arguments)
        return await answer_call(self._run, position, name, arguments)

    def _raise_if_stopped(self) -> None:
        if self.error:
            raise _Interrupt

    async def _guarded(self, work: Awaitable[T]) -> T:
        try:
            return await work
        except Exception as error:
            self.error = error
            raise _Interrupt from None


async def _call_known(call: ToolContext[_Driver], _arguments: str) -> str:
    return await call.context.call(call.tool_call_id)


def function_tools(schemas: Sequence[dict[str, Any]]) -> list[FunctionTool]:
    return [
        FunctionTool(
            name=schema["name"],
            description=schema["description"],
            params_json_schema=schema["parameters"],
            on_invoke_tool=_call_known,
            strict_json_schema=False,
        )
        for schema in schemas
    ]


async def _call_unknown(details: ToolErrorFormatterArgs[_Driver]) -> str:
    return await details.run_context.context.call(details.call_id)


# Making one takes milliseconds.
_CONFIG = RunConfig(
    tracing_disabled=True,
    tool_not_found_behavior="return_error_to_model",
    tool_error_formatter=_call_unknown,
    tool_execution=ToolExecutionConfig(max_function_tool_concurrency=1),
)


async def run_agent(run: Run) -> Stop:
    try:
        return await _run_to_the_end(run)
    except Stop as stop:
        return stop


async def _run_to_the_end(run: Run) -> Stop:
    briefing, driver = run.briefing, _Driver(run)
    agent: Agent[_Driver] = Agent(
        name=briefing.type,
        instructions=briefing.instructions,
        model=driver,
        model_settings=ModelSettings(
            temperature=briefing.temperature, max_tokens=briefing.max_tokens
        ),
        tools=list(function_tools(briefing.tools)),
    )
    first, *rest = briefing.told
    history: Any = [first, *await _preloaded(run), *rest]
    try:
        # The driver counts turns, because those that it sends back count too.
        result = await Runner.run(
            agent, history, context=driver, max_turns=None, run_config=_CONFIG
        )
    except _Interrupt:
        assert driver.error
        raise driver.error from None
    text = output.text_of([item.model_dump() for item in result.raw_responses[-1].output])
    return await endings.of_reply(run, text)


async def _preloaded(run: Run) -> list[dict[str, str]]:
    """Make the briefing's look-ups as any call is made, and give their results as context."""
    lines = [
        f"{spell_call(name, arguments)}: {await answer_call(run, f'1.{number}', name, arguments)}"
        for number, (name, arguments) in enumerate(run.briefing.preload, 1)
    ]
    return [recalled("Looked up for you just now", "\n".join(lines))] if lines else []

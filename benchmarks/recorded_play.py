"""One recorded tau-bench retail conversation, played through the engine as its model."""

import json
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from agents import ModelResponse

from tickets.config.load import load_config
from tickets.config.models import ModelConfig
from tickets.config.refunds import RefundRules
from tickets.config.schema import ReaderConfig, TicketType, ToolUse
from tickets.domain.errors import Refusal
from tickets.domain.orders import Order
from tickets.domain.tickets import Customer, NewTicket, Reason, Status
from tickets.evaluation.scenarios.sandbox import Sandbox, Sandboxes, open_sandboxes
from tickets.integrations.llm.base import WholeModel
from tickets.integrations.llm.output import Item, as_response
from tickets.integrations.shops.base import Payment
from tickets.integrations.shops.memory import MemoryShop
from tickets.queries.schemas import StepView
from tickets.toolbox.api import Traits
from tickets.toolbox.registry import Toolbox
from tickets.toolbox.spec import Tool

# The orders have no dates, and each conversation has a shop to itself.
POLICY = RefundRules(
    auto_approve_up_to=Decimal(1000),
    per_customer_per_day=Decimal(2000),
    per_day=None,
    window_days=None,
)
RETURN, CANCEL = "return_delivered_order_items", "cancel_pending_order"
_TRANSFER = "transfer_to_human_agents"
_OURS = {
    "get_order_details": "query_order",
    "get_user_details": "list_orders",
    "calculate": "calculate",
    RETURN: "refund_order",
    CANCEL: "cancel_order",
    _TRANSFER: "escalate",
}
_TYPE = "refund"
_RESTING = (Status.RESOLVED, Status.WAITING)
_END_MARK = "###STOP###"
_FILLER = "Is there anything else I can help with?"


@dataclass(frozen=True)
class Call:
    name: str
    arguments: dict[str, Any]
    result: str

    @property
    def failed(self) -> bool:
        return self.result.startswith("Error")

    @property
    def changes(self) -> bool:
        """Whether it is a write other than a return or cancellation."""
        return self.name.startswith(("exchange_", "modify_"))

    def translated(self) -> tuple[str, dict[str, Any]]:
        name, given = _OURS.get(self.name, self.name), self.arguments
        if name == "refund_order":
            kept = {key: given.get(key) for key in ("order_id", "item_ids")}
            return name, {**kept, "reason": "returned"}
        if name == "escalate":
            return name, {"reason": given.get("summary")}
        return name, {} if name == "list_orders" else given


@dataclass(frozen=True)
class Turn:
    text: str
    calls: Sequence[Call] = ()


@dataclass(frozen=True)
class Exchange:
    """A customer's message, and the model's turns until the next one."""

    message: str
    turns: list[Turn] = field(default_factory=list)


@dataclass(frozen=True)
class Recording:
    task: str
    passed: bool
    email: str
    expected: Sequence[Call]
    exchanges: Sequence[Exchange]

    @property
    def turns(self) -> list[Turn]:
        return [turn for exchange in self.exchanges for turn in exchange.turns]

    @property
    def calls(self) -> list[Call]:
        return [call for turn in self.turns for call in turn.calls]


def read_recording(row: dict[str, Any]) -> Recording:
    exchanges: list[Exchange] = []
    messages = row["messages"]
    for index, message in enumerate(messages):
        text = (message.get("content") or "").replace(_END_MARK, "").strip()
        if message["role"] == "user" and text:
            exchanges.append(Exchange(text))
        elif message["role"] == "assistant" and exchanges:
            made = [call["function"] for call in message.get("tool_calls") or ()]
            # By position, because call ids repeat.
            results = [each["content"] or "" for each in messages[index + 1 :][: len(made)]]
            results += [""] * (len(made) - len(results))
            calls = [
                Call(call["name"], json.loads(call["arguments"]), result)
                for call, result in zip(made, results, strict=True)
            ]
            exchanges[-1].turns.append(Turn(text, calls))
    expected = [Call(action["name"], action["kwargs"], "") for action in row["expected_actions"]]
    return Recording(str(row["task_id"]), row["passed"], row["customer_email"], expected, exchanges)


class _Player(WholeModel):
    """Gives the turns of one exchange, then a line that claims nothing: it cannot react."""

    def __init__(self) -> None:
        self.turns: deque[Turn] = deque()
        self._results: dict[str, deque[Call]] = defaultdict(deque)

    async def get_response(self, *_: Any, **__: Any) -> ModelResponse:
        turn = self.turns.popleft() if self.turns else Turn(_FILLER)
        content = [{"type": "output_text", "text": turn.text, "annotations": []}]
        items: list[Item] = [{"type": "message", "role": "assistant", "content": content}]
        self._results.clear()
        for call in turn.calls:
            self._results[call.name].append(call)
            name, arguments = call.translated()
            items.append(
                {"type": "function_call", "name": name, "arguments": json.dumps(arguments)}
            )
        return as_response(items)

    def stand_in(self, like: Call) -> Tool:
        async def recorded(**_: object) -> str:
            call = self._results[like.name].popleft()
            if call.failed:
                raise Refusal(call.result)
            return call.result

        schema = {"name": like.name, "description": "Recorded.", "parameters": {"type": "object"}}
        return Tool(like.name, recorded, Traits(writes=like.changes), schema, dict, None)


@dataclass(frozen=True)
class Stop:
    guard: str
    message: int
    """Which of the customer's messages was being answered, from 1."""
    detail: str


@dataclass
class Played:
    recording: Recording
    payments: list[Payment] = field(default_factory=list)
    stops: list[Stop] = field(default_factory=list)
    held: list[list[str]] = field(default_factory=list)
    """The reasons of each approval that the operator gave."""
    paid_after_stop: int = 0
    unplayed: int = 0


@asynccontextmanager
async def recorded_sandboxes() -> AsyncIterator[Sandboxes]:
    """The shipped refund type alone, on default settings whatever the environment says."""
    with TemporaryDirectory(prefix="deskhand-recorded-") as folder:
        (empty := Path(folder, "config")).mkdir()
        config = load_config(empty)
        # Never called. Unlike the rules model, a hosted one has its tokens counted and may pay.
        model = ModelConfig.model_validate({"name": "recording", "base_url": "http://x.invalid"})
        routing = config.settings.routing.model_copy(update={"model": "rules"})
        changes = {"models": {"default": model}, "refunds": POLICY, "routing": routing}
        changes["reader"] = ReaderConfig(model="rules")  # A recording has no readings.
        settings = config.settings.model_copy(update=changes)
        kind = TicketType(instructions=config.types[_TYPE].instructions)
        async with open_sandboxes(
            replace(config, settings=settings, types={_TYPE: kind})
        ) as sandboxes:
            yield sandboxes


def _offering(sandboxes: Sandboxes, stand_ins: Sequence[str]) -> Sandboxes:
    desk = sandboxes.services.desk
    names = [name for name in (*_OURS.values(), *stand_ins) if name != "escalate"]
    tools = tuple(ToolUse(name=name) for name in names)
    kind = desk.config.types[_TYPE].model_copy(update={"tools": tools})
    desk = replace(desk, config=replace(desk.config, types={_TYPE: kind}))
    return Sandboxes(replace(sandboxes.services, desk=desk))


async def play(sandboxes: Sandboxes, recording: Recording, orders: Sequence[Order]) -> Played:
    """An escalation ends it: nobody hands the ticket back, so what came later is not paid."""
    player, played = _Player(), Played(recording, unplayed=len(recording.turns))
    stand_ins = {c.name: player.stand_in(c) for c in recording.calls if c.name not in _OURS}
    sandboxes = _offering(sandboxes, list(stand_ins))
    with sandboxes.sandbox(MemoryShop(orders), models={"default": player}) as box:
        # The sandbox's own stand-ins have one fixed result, and never refuse.
        box.services.tools = Toolbox({**box.services.tools, **stand_ins})
        seen = 0
        for number, exchange in enumerate(recording.exchanges, 1):
            player.turns, paid = deque(exchange.turns), len(box.shop.payments)
            if number == 1:
                customer = Customer(email=recording.email)
                await box.open(NewTicket(body=exchange.message, customer=customer, type=_TYPE))
            else:
                await box.say(exchange.message)
            await box.decide(approve=True)
            steps = box.steps[seen:]
            seen += len(steps)
            played.unplayed -= len(exchange.turns) - len(player.turns)
            played.paid_after_stop += len(box.shop.payments) - paid if played.stops else 0
            found = _stops(box, steps, exchange, left=len(player.turns))
            played.stops += [Stop(guard, number, detail) for guard, detail in found]
            if box.ticket.escalation:
                break
        played.payments = list(box.shop.payments.values())
        played.held = [approval.reasons for approval in box.ticket.approvals]
    return played


def _stops(
    box: Sandbox, steps: Sequence[StepView], exchange: Exchange, left: int
) -> Iterator[tuple[str, str]]:
    """Each guard that acted in one exchange, of whose recorded turns `left` were not played."""
    # What the recorded shop refused too is no doing of ours.
    failed = [call.translated() for turn in exchange.turns for call in turn.calls if call.failed]
    for step in steps:
        outcome = step.data.get("outcome")
        if step.kind == "model" and step.data.get("fault"):
            yield "reply check", step.data.get("false_claim") or step.data["fault"]
        elif step.kind == "model" and step.data.get("dropped"):
            yield "calls per turn", f"{step.data['dropped']} did not run"
        elif outcome in ("refused", "invalid") and (step.name, step.arguments) not in failed:
            guard = "policy" if step.name in ("refund_order", "cancel_order") else "tool refusal"
            yield guard, f"{step.name} {step.arguments}: {step.result}"
    if escalation := box.ticket.escalation:
        asked = any(step.kind == "tool" and step.name == "escalate" for step in steps)
        if not (asked and escalation.reason == Reason.AGENT_REQUEST):
            yield escalation.reason.value, escalation.summary.splitlines()[0]
    elif left:
        thanks = not any(step.kind == "start" for step in steps) and box.ticket.status in _RESTING
        yield "thanks" if thanks else "unfinished", f"{left} recorded turns were not asked for"

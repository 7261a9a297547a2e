"""Whether a model's words may go to a customer."""

import re
from dataclasses import dataclass

from tickets.agent.reply_checks import money
from tickets.agent.run import Run
from tickets.domain.orders import order_key
from tickets.integrations.llm.notes import ONLY_A_CALL, RECALLED, TAG
from tickets.language import replies
from tickets.language.action_claims import find_action_claim
from tickets.language.claims import find_claims
from tickets.language.folding import HAN
from tickets.language.policy_claims import unfounded_offer
from tickets.state import journal, ledger
from tickets.toolbox.builtin import NOTHING_FOUND

MAX_REPLY_CHARS = 10_000
TOO_LONG = f"Your answer had over {MAX_REPLY_CHARS:,} characters. Be much briefer."
# How a refusal tells the model to correct its own mistake.
_FOR_THE_MODEL = "call again"
_FOLLOW_UP = f"Nobody will come back to this unless you call follow_up. {ONLY_A_CALL}"
_NOW = f"The day has come, so do now what they asked for. {ONLY_A_CALL}"
_SILENT = "The sections do not say that. Tell the customer that you do not know, or call escalate."
TRANSLATE = "Translate your answer into Chinese."
_TO_A_COLLEAGUE = re.compile(
    r"\b[Tt]he customer (?:wants|has|is|asks|needs|would|requested)\b|\b[Pp]lease escalate\b"
)
_TRACKING = re.compile(
    r"(?:tracking(?: (?:number|code|id))?|运单号|跟踪号|追踪号|快递单号|物流单号)"
    r"(?: is|是|为)?[\s:：*#]{0,5}((?=[A-Z]{0,8}\d)[A-Z0-9]{8,40})",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Fault:
    note: str
    """Goes back to the model."""
    false_claim: str | None = None


async def check(run: Run, text: str) -> Fault | None:
    results = [call.result for call in run.calls.values()]
    if len(text) > MAX_REPLY_CHARS:
        return Fault(TOO_LONG)
    if not any(character.isalnum() for character in text):
        return Fault("Your answer was empty. Answer the customer, or call a tool.")
    tools = [tool["name"] for tool in run.briefing.tools]
    if any(_names_tool(text.lower(), name) for name in tools):
        return Fault(f"You wrote about a tool, and that does not call it. {ONLY_A_CALL}")
    if replies.is_raw_output(text) or text in results or TAG in text or RECALLED in text:
        return Fault(
            "Your answer had raw data, tags or code in it. Use plain words, or call a tool."
        )
    if _FOR_THE_MODEL in text.lower() and _FOR_THE_MODEL in str(results).lower():
        return Fault(f"That message was for you, not the customer. {ONLY_A_CALL}")
    if _TO_A_COLLEAGUE.search(text):
        return Fault("Only the customer reads that. To reach a colleague, call escalate.")
    if number := _invented_tracking(run, text):
        return Fault(f"No tool gave the tracking number {number}. Look the order up first.")
    if order_id := _invented_status(run, text):
        return Fault(
            f"No tool has found the order {order_id}. Say so, and ask for the right number."
        )
    if replies.has_placeholder(text):
        return Fault("Your answer had a placeholder in it. Write it again without.")
    if fault := await _false_claim(run, text):
        return fault
    if fault := await _false_action_claim(run, text):
        return fault
    if fault := _invented_policy(run, text):
        return fault
    if replies.is_stalling(text) and not run.lease.ticket.follow_at:
        return Fault(f"Do not announce what you will do. {ONLY_A_CALL}")
    advice = _NOW if run.briefing.owed and not _settled(run) else _FOLLOW_UP
    told = [turn.fault for turn in run.turns.values()]
    if "follow_up" in tools and leaves_promise(run, text) and advice not in told:
        return Fault(advice)
    # Asked only once: an answer in the wrong language is better than none.
    if run.lease.ticket.language == "zh" and not (TRANSLATE in told or re.search(f"[{HAN}]", text)):
        return Fault(TRANSLATE)
    return None


def _names_tool(text: str, name: str) -> bool:
    """A name such as `escalate` is an ordinary word too."""
    marked = f'"{name}"' in text or re.search(rf"\bcall(?:ing)? {re.escape(name)}\b", text)
    return name in text and bool("_" in name or marked)


def leaves_promise(run: Run, text: str) -> bool:
    """Whether this answer would close a ticket whose customer waits on a later day."""
    if run.lease.ticket.follow_at or replies.asks_customer(text):
        return False
    waits = (run.briefing.unowned or run.briefing.owed) and not _settled(run)
    return waits or replies.promises_to_check(text)


def _settled(run: Run) -> bool:
    """The orders that it has seen have come or are cancelled, or it has proposed a refund."""
    statuses = {order.status for call in run.calls.values() for order in call.orders}
    ended = statuses and statuses <= {"delivered", "cancelled"}
    return bool(ended or any(call.proposed for call in run.calls.values()))


async def _false_action_claim(run: Run, text: str) -> Fault | None:
    """What a write did cannot be told from outside, so any write on the ticket backs any claim."""
    # "We will replace it" may be the help centre's own word, or an operator's.
    backed = _searched(run) or run.lease.ticket.instruction
    if not (sentence := find_action_claim(text, promised=not backed)):
        return None
    steps = await run.lease.read(lambda session, ticket: journal.steps(session, ticket.id))
    if any(done for _, done in journal.writes(steps)):
        return None
    return Fault(
        f"Your answer was not sent, because no tool has done this: {sentence!r}. "
        f"If you have no tool for it, call escalate. {ONLY_A_CALL}",
        sentence,
    )


def _invented_policy(run: Run, text: str) -> Fault | None:
    """The help centre was searched, and is silent on what the answer says."""
    if not _searched(run):
        return None
    learned = _results(run)
    if all(result == NOTHING_FOUND for result in learned) and not replies.states_nothing(text):
        return Fault(f"Your answer was not sent. {NOTHING_FOUND}", text[:200])
    invented = unfounded_offer(text, [source for each in learned for source in _texts(each)])
    return Fault(f"Your answer was not sent. {_SILENT}", invented) if invented else None


def _texts(result: object) -> list[str]:
    match result:
        case {"sections": [{"title": _, "text": _}, *_] as sections}:
            return [f"{each.get('title')}\n{each.get('text')}" for each in sections]
    return [] if result == NOTHING_FOUND else [str(result)]


def _results(run: Run) -> list[object]:
    return [call.result for call in run.calls.values() if call.outcome == "ok"]


def _searched(run: Run) -> bool:
    return any((call.name, call.outcome) == ("search_docs", "ok") for call in run.calls.values())


def _invented_status(run: Run, text: str) -> str | None:
    """An order that a look-up did not find, and whose status the answer gives all the same."""
    refused = (c for c in run.calls.values() if (c.name, c.outcome) == ("query_order", "refused"))
    missing = [str(call.arguments["order_id"]) for call in refused]
    if run.briefing.preload:  # It passes over numbers that are not among the customer's orders.
        shown = str(_results(run)).casefold()
        missing += [each for each in run.briefing.named_orders if order_key(each) not in shown]
    return next((each for each in missing if replies.gives_status(text, order_key(each))), None)


def _invented_tracking(run: Run, text: str) -> str | None:
    known = (run.briefing, run.calls)
    return next((number for number in _TRACKING.findall(text) if number not in str(known)), None)


async def _false_claim(run: Run, text: str) -> Fault | None:
    claims = find_claims(text)
    if not claims:
        return None
    calls = run.calls.values()
    orders = {order_key(order.id): order for call in calls for order in call.orders}
    proposed = [order_id for call in calls for order_id in call.proposed]
    on_orders = await run.lease.read(lambda s, ticket: ledger.on_orders(s, ticket, orders))
    refunds = list({row.id: row for row in (*run.lease.ticket.refunds, *on_orders)}.values())
    here = [row.order_id for row in refunds if row.ticket_id == run.lease.ticket.id]
    topics = (proposed, here, run.briefing.named_orders)
    claim = money.unbacked(claims, text, money.facts(refunds, orders.values()), topics)
    if claim is None:
        return None
    # A tool of the shop's may have given money back by a route that the ledger does not see.
    wrote = any(call.wrote for call in calls)
    advice = "" if wrote or proposed else "To refund or cancel, answer with a tool call only. "
    return Fault(
        f"Your answer was not sent, because the records do not show this: {claim.sentence!r}. "
        f"{advice}Say only what the tools returned.",
        claim.sentence,
    )

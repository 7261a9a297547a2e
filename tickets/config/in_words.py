"""What is in force, as an admin reads it. No secret gets past here."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from pydantic import BaseModel, Field, SecretStr

from tickets.config.load import Config
from tickets.config.restart import needs_restart
from tickets.config.schema import ToolUse
from tickets.config.tools import McpToolConfig
from tickets.config.values import Key, values
from tickets.domain.money import spell

HIDDEN = "hidden"
# Free-form values, in which a shop may have put a key.
_MAY_BE_SECRET = {"args", "body", "command", "extra_body", "query"}
_ADDRESS = re.compile(r"(\w+://)(?:[^/\s]*@)?([^/?#\s]*)/?(\S*)")

# By group: each key's label, and the words for a value that is not set.
_WORDS: dict[str, dict[str, str | tuple[str, str]]] = {
    "Refunds": {
        "refunds.auto_approve_up_to": "Paid without an operator, up to",
        "refunds.auto_statuses": "Paid without an operator if the order is",
        "refunds.return_above": ("The goods must come back first, above", "never"),
        "refunds.window_days": ("Days in which a refund may be asked for", "no limit"),
        "refunds.per_customer_per_day": ("Daily budget for one customer", "no limit"),
        "refunds.per_day": ("Daily budget for all customers", "no limit"),
        "refunds.refund_shipping": "Shipping is refunded",
        "refunds.photo": "A photo is",
        "refunds.currency": "Currency of these limits",
        "refunds.return_days": "Days to wait for returned goods",
        "refunds.arrival_days": "Days that customers are told a refund takes",
        "refunds.check_seconds": "Seconds before an unsettled refund is checked",
        "refunds.rules": "Rule",
        "approvals.expire_hours": "Hours until an approval expires",
    },
    "Tone and wording": {
        "shop_name": "The shop's name",
        "instructions": "Instructions for every type",
        "language": "The operators' language",
        "urgent_topics": ("Urgent topics", "those of the language packs"),
        "messages": "Message",
        "languages": "Language pack",
    },
    "Hours and alerts": {
        "timezone": "Time zone",
        "business_hours": ("Business hours", "always open"),
        "holidays": "Holidays",
        "deadlines.hours": "Business hours that an operator has for a ticket",
        "deadlines.urgent_hours": "Hours for an urgent one",
        "deadlines.close_after_days": ("Days until a waiting ticket is closed", "never"),
        "alerts.webhook_url": ("Alerts are sent to", "the log only"),
        "console_url": "The console's address",
    },
    "Reading and routing": {
        "reader.model": "Model that reads messages and replies",
        "default_type": ("Type of a ticket that resembles none", "inquiry, or else the first"),
        "routing.model": "Model that is asked when the router is not sure",
        "routing.sure_at": "Confidence from which the router decides alone",
        "routing.history": "Past tickets that the router learns from",
        "routing.embeddings": "Routes by meaning, if that is installed",
        "routing.embeddings_folder": "Folder of the model for that",
        "knowledge.by_meaning": ("Searches articles by meaning", "as routing does"),
        "knowledge.embeddings_folder": "Folder of the first model for that",
        "knowledge.reranker_folder": "Folder of the second model for that",
    },
    "Ratings and review": {
        "ratings.enabled": "Customers are asked for a rating",
        "ratings.expire_days": "Days for which they can give one",
        "review.random_share": "Share of automatic tickets in the random sample",
    },
    "Limits and retries": {
        "limits.calls_per_turn": "Tool calls in one turn",
        "limits.tokens_per_ticket": ("Tokens for one ticket", "no limit"),
        "limits.cost_per_ticket": ("Model cost for one ticket", "no limit"),
        "limits.token_spike": ("A run stops if a turn grows by a factor of", "no limit"),
        "retries.delays_seconds": "Seconds between tries within a run",
        "retries.later_seconds": "Seconds between later tries",
        "breaker.failures": "Failures in a minute that pause calls to a service",
        "breaker.cooldown_seconds": "Seconds until it is tried again",
        "worker.concurrency": "Tickets that a worker handles at once",
        "worker.lease_seconds": "Seconds that a dead worker keeps a ticket",
        "worker.burst_seconds": "Seconds that a follow-up waits for more messages",
        "worker.typing_seconds": "Seconds that a line of chat waits for the next",
    },
    "Privacy": {
        "logs.customer_text": "Logs hold customers' words",
        "retention.days": ("Days until a finished ticket is erased", "never"),
    },
    "Models": {"models": "Model", "cost_currency": "Currency of the models' prices"},
    "Connections": {
        "shop": "Shop",
        "payments": ("Payments", "made by the shop"),
        "helpdesks": "Helpdesk",
        "tools": "HTTP tool",
        "mcp_servers": "MCP server",
    },
}
_OF_A_TYPE: dict[str, str | tuple[str, str]] = {
    "description": "What it is for",
    "examples": "Examples that the router learns from",
    "reminder": "Reminder after the customer's message",
    "mode": "Replies are sent (auto) or held for an operator (draft)",
    "temperature": ("Temperature", "the model's"),
    "max_tokens": ("Tokens in one answer", "the model's"),
    "max_turns": "Model calls in one run",
    "timeout_seconds": "Seconds for one run",
    "fallback": ("Model for when that one is down", "the model's"),
    "memory.budget_tokens": ("Tokens of conversation before it is summarised", "no limit"),
    "memory.profile": "Is told of the customer's earlier tickets",
    "preload_orders": "Looks orders up before the first model call",
    "restart_when_stuck": "Starts again once when stuck",
    "always_escalate": "Always goes to an operator",
}


class Setting(BaseModel):
    key: str = Field(description="As it is written in the config.")
    group: str
    label: str
    value: str
    needs_restart: bool


def in_words(config: Config) -> list[Setting]:
    """The groups are in the order of their use to an admin, and the types come last."""
    found, order = list(_settings(config)), {group: at for at, group in enumerate(_WORDS)}
    return sorted(found, key=lambda setting: order.get(setting.group, len(order)))


def _settings(config: Config) -> Iterator[Setting]:
    for key, value in values(config):
        group, label, unset = _words_for(key)
        if len(key) > 1 and group in ("Models", "Connections") and value in (None, (), ""):
            continue
        text = config.without_secrets(_value(config, key, value)) or unset
        restart = needs_restart(key)
        yield Setting(
            key=".".join(key), group=group, label=label, value=text, needs_restart=restart
        )


def _words_for(key: Key) -> tuple[str, str, str]:
    groups = _WORDS
    if key[0] == "types":
        groups, key = {f"Type: {_spaced(key[1])}": _OF_A_TYPE}, key[2:]
    for group, labels in groups.items():
        for length in (2, 1):
            if words := labels.get(".".join(key[:length])):
                label, unset = words if isinstance(words, tuple) else (words, "none")
                rest = ", ".join(map(_spaced, key[length:]))
                return group, f"{label}: {rest}" if rest else label, unset
    group = "Other" if groups is _WORDS else next(iter(groups))
    return group, _spaced(" ".join(key)).capitalize(), "none"


def _value(config: Config, key: Key, value: Any) -> str:
    if value in (None, (), ""):
        return "closed" if key[0] == "business_hours" and key[1:] else ""
    if key[0] in ("models", "tools", "mcp_servers") and _MAY_BE_SECRET.intersection(key[2:]):
        return HIDDEN
    if key[-1].endswith(("url", "urls")) and key[0] not in ("messages", "languages"):
        return _ADDRESS.sub(lambda url: url[1] + url[2] + ("/…" if url[3] else ""), _plain(value))
    if key[:2] == ("refunds", "rules"):
        return _rule(value)
    if key[0] == "refunds" and isinstance(value, Decimal):
        return spell(value, config.settings.refunds.currency)
    if key[0] == "business_hours":
        return ", ".join("–".join(f"{m // 60:02}:{m % 60:02}" for m in span) for span in value)
    return "\n".join(value) if key[0] == "types" and key[-1] == "examples" else _plain(value)


def _rule(rule: dict[str, Any]) -> str:
    when = (
        f"the {_spaced(name)} is {' or '.join(map(_spaced, wanted))}"
        for name, wanted in rule["when"].items()
    )
    then = [f"Refuse: {rule['refuse']}"] if rule.get("refuse") else []
    then += [f"Ask an operator: {rule['ask']}"] if rule.get("ask") else []
    for name, value in rule.get("set", {}).items():
        _, label, unset = _words_for(("refunds", name))
        then.append(f"{label}: {unset if value in (None, ()) else _plain(value)}")
    return "\n".join(filter(None, (rule.get("name"), f"When {' and '.join(when)}:", *then)))


def _plain(value: object) -> str:
    match value:
        case SecretStr():
            return HIDDEN
        case bool():
            return "yes" if value else "no"
        case float():
            return str(value).removesuffix(".0")
        case ToolUse(name=name, approval=by):
            return _spaced(name) + (f" (if the {by} approves)" if by else "")
        case McpToolConfig():
            return value.offered_as
        case tuple() | list():
            return ", ".join(map(_plain, value))
    return str(value).strip()


def _spaced(name: str) -> str:
    return name.replace("_", " ")

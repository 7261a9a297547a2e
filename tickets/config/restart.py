"""Which keys apply at once, and which keep their value until a process is restarted."""

from dataclasses import replace
from typing import TypeVar

from pydantic import BaseModel

from tickets.config.load import Config
from tickets.config.schema import TicketType

S = TypeVar("S", bound=BaseModel)

PYTHON_TOOLS = "tools/*.py"

NEEDS_RESTART = {
    "models": "Their connections are opened at the start",
    "cost_currency": "It belongs to the models' prices",
    "shop": "A payment under way must end at the shop where it began",
    "payments": "A payment under way must end at the account where it began",
    "helpdesks": "Their connections and polls are set up at the start",
    "tools": "A call under way must end with the tool that began it",
    "knowledge": "Its models are loaded once",
    "routing.embeddings": "Search by meaning reads it at the start",
    "routing.embeddings_folder": "Search by meaning reads it at the start",
    "mcp_servers": "Their connections and child processes last as long as the worker",
    "worker.concurrency": "It sizes the worker's pool",
    "worker.lease_seconds": "It is an option of the database's connections",
    "logs.customer_text": "Logging is set up at the start",
    "retention.days": "Erasing has no undo, so a slip in an editor must not begin it",
    "types.*.queue": "A worker joins its queues at the start",
    PYTHON_TOOLS: "Python tools are imported once",
}
"""With the reason. Every other key of a type or a language pack applies at once."""

AT_ONCE = (
    *("shop_name", "instructions", "language", "messages", "urgent_topics"),
    *("timezone", "business_hours", "holidays", "deadlines", "alerts", "console_url"),
    *("refunds", "approvals", "default_type", "reader", "ratings", "review"),
    *("routing.model", "routing.sure_at", "routing.history"),
    *("retries", "breaker", "limits", "worker.burst_seconds", "worker.typing_seconds"),
)
"""The rest of deskhand.yaml. A key belongs here only if it is read anew each time it is used."""


def needs_restart(path: tuple[str, ...]) -> bool:
    path = ("types", "*", *path[2:]) if path[0] == "types" else path
    return any(".".join(path[:length]) in NEEDS_RESTART for length in (1, 2, 3))


def hold(started: Config, new: Config) -> tuple[Config, list[str]]:
    """`new` with the values of `started` where a restart is needed, and the keys that differed."""
    waiting: list[str] = []

    def held(old: BaseModel, section: S, path: tuple[str, ...]) -> S:
        was, now, kept = old.model_dump(), section.model_dump(), {}
        for name in (name for name in now if was[name] != now[name]):
            if needs_restart((*path, name)):
                waiting.append(".".join((*path, name)))
                kept[name] = getattr(old, name)
            elif isinstance(inner := getattr(section, name), BaseModel) and getattr(old, name):
                kept[name] = held(getattr(old, name), inner, (*path, name))
        return section.model_copy(update=kept)

    settings = held(started.settings, new.settings, ())
    types = {
        name: held(started.types.get(name, TicketType()), kind, ("types", name))
        for name, kind in new.types.items()
    }
    return replace(new, settings=settings, types=types), waiting

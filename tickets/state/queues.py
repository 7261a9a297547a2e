"""Which of the broker's queues a ticket waits in. Workers take from theirs in turn."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, case
from sqlmodel import col

from tickets.config.document import suggest
from tickets.config.load import Config
from tickets.db.tables import Ticket
from tickets.domain.errors import InputError

DEFAULT, FILES = "default", "files"


def of(config: Config, source: str, type_name: str | None) -> str:
    kind = config.types.get(str(type_name))
    return (kind and kind.queue) or (FILES if source == "file" else DEFAULT)


def among(config: Config, names: Collection[str]) -> ColumnElement[bool]:
    """The same as `of`, for the database."""
    types = ((col(Ticket.type) == name, k.queue) for name, k in config.types.items() if k.queue)
    return case(*types, (col(Ticket.source) == "file", FILES), else_=DEFAULT).in_(names)


def known(config: Config, wanted: Collection[str] = ()) -> list[str]:
    """Those `wanted`, or else all."""
    names = {DEFAULT, FILES, *(kind.queue for kind in config.types.values() if kind.queue)}
    for name in wanted:
        if name not in names:
            raise InputError(f"There is no queue {name}. {suggest(name, names)}")
    return sorted(wanted or names)

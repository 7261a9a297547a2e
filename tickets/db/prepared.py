"""Queries that every ticket needs. Building one costs as much as running it, so each is kept."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, Generic, TypeVar, overload

from sqlmodel import Session
from sqlmodel.sql.expression import Select, SelectOfScalar

T = TypeVar("T")


class Lookup(Generic[T]):
    """Its values are `bindparam`s. It sees the transaction's own changes to one table only.

    That is `table`, or else its first. Other changes wait for the commit, and so go out in one
    statement a row. So do edits, if it gives whole rows by columns that are `fixed`.
    """

    @overload
    def __init__(self, query: SelectOfScalar[T], *, fixed: bool = False) -> None: ...
    @overload
    def __init__(
        self: "Lookup[Any]", query: Select[*tuple[Any, ...]], *, table: object
    ) -> None: ...
    def __init__(self, query: Any, *, table: object = None, fixed: bool = False) -> None:
        self._query, self._fixed = query.execution_options(autoflush=False), fixed
        self._table = table or query.column_descriptions[0]["entity"]

    def all(self, session: Session, **values: object) -> Sequence[T]:
        changed = chain(session.new, session.deleted, () if self._fixed else session.dirty)
        if any(type(row) is self._table for row in changed):
            session.flush()
        rows: Sequence[T] = session.exec(self._query, params=values).all()
        return rows

    def first(self, session: Session, **values: object) -> T | None:
        """For a query that gives at most one row."""
        return next(iter(self.all(session, **values)), None)

"""Queries that every ticket needs. Building one costs as much as running it, so each is kept."""

from collections.abc import Sequence
from itertools import chain
from typing import Generic, TypeVar

from sqlmodel import Session
from sqlmodel.sql.expression import Select, SelectOfScalar

T = TypeVar("T")


class Lookup(Generic[T]):
    """Its values are `bindparam`s. It sees the transaction's own changes to one table only.

    That is `table`, or else its first. Other changes wait for the commit, and so go out in one
    statement a row. So do edits, if it gives whole rows by columns that are `fixed`.
    """

    def __init__(
        self, query: Select[T] | SelectOfScalar[T], *, table: object = None, fixed: bool = False
    ) -> None:
        self._query, self._fixed = query.execution_options(autoflush=False), fixed
        self._table = table or query.column_descriptions[0]["entity"]

    def all(self, session: Session, **values: object) -> Sequence[T]:
        changed = chain(session.new, session.deleted, () if self._fixed else session.dirty)
        if any(type(row) is self._table for row in changed):
            session.flush()
        return session.exec(self._query, params=values).all()

    def first(self, session: Session, **values: object) -> T | None:
        """For a query that gives at most one row."""
        return next(iter(self.all(session, **values)), None)

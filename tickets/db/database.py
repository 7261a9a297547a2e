"""Transactions and locks."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa
from sqlmodel import Session

from tickets.db import engines
from tickets.domain.errors import DatabaseDown, InputError

P = ParamSpec("P")
T = TypeVar("T")

# More only take turns at the interpreter, and cost CPU for each turn.
_THREADS = 4
# What a standby answers to a write, and so does a hosted PostgreSQL whose disk is full.
_READ_ONLY = "25006"
_LOCK = sa.text("SELECT pg_advisory_xact_lock(hashtextextended(:name, 0))")


class Database:
    """`stall_seconds` is how long a frozen process may keep its locks on PostgreSQL."""

    def __init__(self, url: str, *, stall_seconds: float = 60) -> None:
        try:
            address = sa.make_url(url)
        except (sa.exc.ArgumentError, ValueError):
            raise InputError("DESKHAND_DATABASE_URL is not a URL") from None
        backend = address.get_backend_name()
        self._one_writer: AbstractContextManager[Any] = nullcontext()
        if backend == "sqlite":
            self.engine = engines.sqlite(address)
            # SQLite's own wait polls; queueing here is fair and quicker.
            self._one_writer = threading.Lock()
        elif backend in ("postgresql", "postgres"):
            self.engine = engines.postgresql(address, stall_seconds)
        else:
            raise InputError(f"DESKHAND_DATABASE_URL: {backend} is neither sqlite nor postgresql")
        self._threads = ThreadPoolExecutor(_THREADS, thread_name_prefix="db")
        self._reader = self.engine
        if self.engine.name == "postgresql":
            # This saves BEGIN and ROLLBACK, at which psycopg forgets its prepared statements.
            self._reader = self.engine.execution_options(isolation_level="AUTOCOMMIT")

    @contextmanager
    def read(self, *, streaming: bool = False) -> Iterator[Session]:
        """Each statement stands alone. `streaming` gives the transaction that a cursor needs."""
        with _reachable(), Session(self.engine if streaming else self._reader) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction. Make no network call inside it."""
        with (
            self._one_writer,
            _reachable(),
            Session(self.engine, expire_on_commit=False) as session,
        ):
            if self.engine.name == "sqlite":
                session.connection().exec_driver_sql("BEGIN IMMEDIATE")
            yield session
            session.commit()
        for callback in session.info.get("after_commit", ()):
            callback()

    async def transact(
        self, work: Callable[Concatenate[Session, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run `work` in one transaction, off the event loop."""

        def run() -> T:
            with self.write() as session:
                return work(session, *args, **kwargs)

        return await self.in_thread(run)

    async def look(self, work: Callable[[Session], T]) -> T:
        """Read off the event loop, with no lock."""

        def run() -> T:
            with self.read() as session:
                return work(session)

        return await self.in_thread(run)

    async def in_thread(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)

    def close(self) -> None:
        self._threads.shutdown()
        self.engine.dispose()


def after_commit(session: Session, callback: Callable[[], object]) -> None:
    session.info.setdefault("after_commit", []).append(callback)


def lock(session: Session, name: str) -> None:
    """Hold a named lock until the transaction ends. On SQLite a writer already holds them all."""
    session.flush()  # A worker locks its ticket by updating it, and that lock must come first.
    if (connection := session.connection()).dialect.name == "postgresql":
        connection.execute(_LOCK, {"name": name})


@contextmanager
def _reachable() -> Iterator[None]:
    try:
        yield
    except sa.exc.TimeoutError as error:
        raise DatabaseDown("no database connection is free") from error
    except sa.exc.DBAPIError as error:
        read_only = getattr(error.orig, "sqlstate", None) == _READ_ONLY
        if error.connection_invalidated or isinstance(error, sa.exc.OperationalError) or read_only:
            raise DatabaseDown(str(error.orig).partition("\n")[0]) from error
        raise

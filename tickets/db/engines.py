"""How each kind of database is connected to."""

import math
import sqlite3
import time
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from tickets.domain.errors import InputError
from tickets.domain.unicode import encodable_json

_CONNECTIONS = 8
_WAIT_SECONDS = 30
# No server restarts this quickly, so a connection that has just been used needs no ping.
_FRESH_SECONDS = 0.2


def _engine(address: sa.URL, **options: Any) -> sa.Engine:
    return sa.create_engine(
        address,
        pool_size=_CONNECTIONS,
        hide_parameters=True,
        json_serializer=encodable_json,
        **options,
    )


def sqlite(address: sa.URL) -> sa.Engine:
    if address.database in (None, "", ":memory:"):
        raise InputError("DESKHAND_DATABASE_URL must name a file: memory would lose tickets")
    try:
        Path(str(address.database)).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the database's folder: {error}") from None
    engine = _engine(address, connect_args={"timeout": _WAIT_SECONDS, "isolation_level": None})

    @sa.event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        # Turning WAL on does not wait for a lock, and new processes race to do it.
        for tries_left in range(100, -1, -1):
            try:
                connection.execute("PRAGMA journal_mode=WAL")
                break
            except sqlite3.OperationalError as error:
                if error.sqlite_errorname != "SQLITE_BUSY" or not tries_left:
                    raise
                time.sleep(0.05)
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA secure_delete=ON")

    return engine


def postgresql(address: sa.URL, stall_seconds: float) -> sa.Engine:
    options = f"-c idle_in_transaction_session_timeout={max(1000, int(stall_seconds * 1000))}"
    engine = _engine(
        address.set(drivername="postgresql+psycopg"),
        pool_use_lifo=True,
        pool_timeout=10,
        connect_args={
            "connect_timeout": 5,
            "tcp_user_timeout": _WAIT_SECONDS * 1000,
            "options": f"{options} {address.query.get('options', '')}",
        },
    )

    @sa.event.listens_for(engine, "checkin")
    def used(_: object, entry: sa.pool.ConnectionPoolEntry) -> None:
        entry.info["used_at"] = time.monotonic()

    @sa.event.listens_for(engine, "checkout")
    def ping(connection: Any, entry: sa.pool.ConnectionPoolEntry, _: object) -> None:
        if time.monotonic() - entry.info.get("used_at", math.inf) > _FRESH_SECONDS:
            try:
                engine.dialect.do_ping(connection)
            except engine.dialect.loaded_dbapi.Error as error:
                raise sa.exc.InvalidatePoolError from error

    return engine

"""Throwaway Redis and PostgreSQL servers."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import psycopg
import redis

from tickets.domain.clock import new_id

T = TypeVar("T")


class Missing(Exception):
    """A program is not installed. The message says how to get it."""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def until(attempt: Callable[[], T | None], *errors: type[Exception], seconds: float = 60) -> T:
    """Poll until `attempt` returns something true, ignoring `errors` meanwhile."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(*errors):
            if result := attempt():
                return result
        time.sleep(0.05)
    raise TimeoutError(f"still waiting after {seconds} s")


class Redis:
    def __init__(self, *options: str) -> None:
        if not shutil.which("redis-server"):
            raise Missing("needs redis-server: `apt install redis-server` or `brew install redis`")
        self._port, self._options = free_port(), options
        self.url = f"redis://127.0.0.1:{self._port}/0"
        self.client = redis.Redis.from_url(self.url)
        self.start()

    def start(self) -> None:
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self._port), "--save", ""]
        self.process = subprocess.Popen([*command, *self._options], stdout=subprocess.DEVNULL)
        until(self.client.ping, redis.ConnectionError)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()


class Postgres:
    def __init__(self, *settings: str) -> None:
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = debian[-1] if debian else shutil.which("initdb")
        if not initdb:
            raise Missing("needs PostgreSQL: `apt install postgresql` or `brew install postgresql`")
        self._programs = Path(initdb).resolve().parent
        self._folder = tempfile.mkdtemp(prefix="deskhand-postgres-")
        self._port, self._settings = free_port(), settings
        self._options: dict[str, Any] = {"cwd": self._folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(self._folder, "nobody")
            self._options["user"] = "nobody"
        flags = [
            "--username=deskhand",
            "--auth=trust",
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync",
        ]
        subprocess.run([self._programs / "initdb", *flags, "data"], check=True, **self._options)
        self.start()

    def start(self) -> None:
        settings = ("listen_addresses=127.0.0.1", "unix_socket_directories=", *self._settings)
        command = [str(self._programs / "postgres"), "-D", "data", "-p", str(self._port)]
        command += [f"--{setting}" for setting in settings]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self._options)
        until(lambda: self._run("SELECT 1"), psycopg.OperationalError)

    def stop(self) -> None:
        """As in a crash: connections are cut, and the next start recovers from the log."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def new_database(self, copy_of: str = "template1") -> str:
        """`copy_of` is the URL or name of a database that nobody is connected to."""
        name = f"test_{new_id()}"
        self._run(f"CREATE DATABASE {name} TEMPLATE {copy_of.rpartition('/')[2]}")
        return self._url(name)

    def close(self) -> None:
        self.stop()
        shutil.rmtree(self._folder)

    def _url(self, database: str) -> str:
        return f"postgresql://deskhand@127.0.0.1:{self._port}/{database}"

    def _run(self, statement: str) -> bool:
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(statement.encode())
        return True

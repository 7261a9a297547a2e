"""The bench that throughput.py and scale.py work on: real servers, a fake shop and a fake model."""

import json
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from typing import Any

import psutil
import psycopg
import yaml

from benchmarks.contenders import ANSWER, order
from testbed.model import FakeModel, Turn, call, customer_text
from testbed.processes import API_KEY, Deployment
from testbed.servers import Postgres, Redis, until
from testbed.shops.rest import FakeShop
from testbed.web import Reply, Request
from tickets.config.environment import BUNDLED_CONFIG
from tickets.language.order_ids import find_order_ids

MODEL_SECONDS = 0.5
STALLED_SECONDS = 60
# Without its closing mark, a line is taken for a chat and waits for the next.
REFUND = "The lamp arrived broken. Please refund order {}."
STATUS = "Where is my order {}?"


@dataclass
class Bench:
    live: Deployment
    shop: FakeShop
    postgres: Postgres
    redis: Redis
    database: psycopg.Connection[Any]
    model_seconds: float = MODEL_SECONDS
    spent: list[float] = field(default_factory=list)
    """The seconds that each request took inside the fakes."""
    numbers: Iterator[int] = field(default_factory=count)

    def __post_init__(self) -> None:
        self._last_answer, self._answers = threading.Event(), count(1)
        self.model, self.shop.fault = FakeModel(self._play_model), self._play_shop

    def configure(self, *, preload: bool = False) -> None:
        """The shipped types and default workers. Without preloading a refund takes three calls."""
        folder = self.live.folder / "agents_config"
        shutil.copytree(BUNDLED_CONFIG / "types", folder / "types")
        for path in (folder / "types").iterdir():
            kind = yaml.safe_load(path.read_text())
            kind["preload_orders"] = preload and kind.get("preload_orders", False)
            path.write_text(yaml.safe_dump(kind))
        settings = {
            **self.shop.settings,
            "models": {"default": {"base_url": self.model.url}},
            "reader": {"model": "rules"},  # The plain worker has none.
            "refunds": {"auto_approve_up_to": 50, "window_days": None, "per_day": 10**9},
        }
        (folder / "deskhand.yaml").write_text(yaml.safe_dump(settings))

    def workers(self, number: int) -> list[subprocess.Popen[bytes]]:
        started = [self.live.worker() for _ in range(number)]
        until(lambda: all("worker_ready" in self.live.log(each) for each in started))
        return started

    def orders(self, number: int) -> Iterator[dict[str, Any]]:
        for _ in range(number):
            new = order(next(self.numbers))
            self.shop.orders[new["id"]] = new
            self._last_answer.clear()
            yield new

    def submit(self, number: int, text: str = REFUND) -> list[float]:
        """One after another, over HTTP. Returns the seconds that each took to be acknowledged."""
        address, times = self.live.api.base_url, []
        headers = {"Authorization": f"Bearer {API_KEY}", "Content-Type": "application/json"}
        with closing(HTTPConnection(address.host, address.port)) as connection:
            for each in self.orders(number):
                customer = {"email": each["customer_email"]}
                new = {"body": text.format(each["id"]), "customer": customer}
                body, start = json.dumps({**new, "external_id": each["id"]}), time.perf_counter()
                connection.request("POST", "/v1/tickets", body.encode(), headers)
                response = connection.getresponse()
                if response.status != 202 or not response.read():
                    raise SystemExit(f"Intake answered {response.status}.")
                times.append(time.perf_counter() - start)
        return times

    def finish(self) -> None:
        """Wait for every ticket. One that needs a person means that the bench is broken."""
        self.wait(lambda: not self.value("SELECT min(sweep_at) FROM tickets"))
        if reason := self.value("SELECT min(waits_for) FROM tickets"):
            raise SystemExit(f"A ticket was not resolved: {reason}.")

    def wait(self, done: Callable[[], bool]) -> None:
        """Asking costs CPU, so it is done often only once the model has given its last answer."""
        calls, since = len(self.spent), time.monotonic()
        while not done():
            if calls != len(self.spent):
                calls, since = len(self.spent), time.monotonic()
            elif time.monotonic() - since > STALLED_SECONDS:
                raise SystemExit(f"Neither fake has answered a call for {STALLED_SECONDS} s.")
            self._last_answer.wait(0.25)
            time.sleep(0.002)
            self.shop.requests.clear()

    def value(self, query: str) -> Any:
        return self.database.execute(query.encode()).fetchall()[0][0]

    def _play_shop(self, _: Request, carry_out: Callable[[], Reply]) -> Reply:
        start, reply = time.perf_counter(), carry_out()
        self.spent.append(time.perf_counter() - start)
        return reply

    def _play_model(self, request: Request) -> Turn:
        """Look the order up unless that is done, refund it if they ask, and answer."""
        messages, start = request.body["messages"], time.perf_counter()
        said = [text for m in messages if m["role"] == "user" and (text := customer_text(m))]
        order_id, results = find_order_ids(said[-1])[0], sum(m["role"] == "tool" for m in messages)
        results += "query_order {" in str(messages[1:2])  # It was preloaded.
        turns = [call("query_order", order_id=order_id), Turn(ANSWER)]
        if "refund" in said[-1]:
            turns.insert(1, call("refund_order", order_id=order_id, reason="broken"))
        time.sleep(self.model_seconds)
        if results == len(turns) - 1 and next(self._answers) >= len(self.shop.orders):
            self._last_answer.set()
        self.spent.append(time.perf_counter() - start)
        return replace(turns[results], call_id=f"call{results}", tokens=(len(request.raw) // 4, 20))


@contextmanager
def open_bench() -> Iterator[Bench]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        counting = "shared_preload_libraries=pg_stat_statements"
        postgres = stack.enter_context(closing(Postgres(counting)))
        redis, url = stack.enter_context(closing(Redis())), postgres.new_database()
        shop = stack.enter_context(closing(FakeShop([])))
        live = stack.enter_context(closing(Deployment(folder, url, redis.url)))
        database = stack.enter_context(psycopg.connect(url, autocommit=True))
        database.execute("CREATE EXTENSION pg_stat_statements")
        bench = Bench(live, shop, postgres, redis, database)
        stack.enter_context(closing(bench.model))
        stack.enter_context(_noting_steal())
        yield bench


@contextmanager
def _noting_steal() -> Iterator[None]:
    """A virtual machine's host may hold its cores back, which slows every figure."""
    psutil.cpu_times_percent()
    yield
    times = psutil.cpu_times_percent()
    stolen = getattr(times, "steal", 0)
    print(f"  the host withheld {stolen / (100 - times.idle):.0%} of the CPU asked for", flush=True)


def cpu_seconds(processes: Sequence[subprocess.Popen[bytes]]) -> float:
    return _total(processes, lambda each: sum(each.cpu_times()[:4]))


def mebibytes(processes: Sequence[subprocess.Popen[bytes]]) -> float:
    """Proportional set size: a page that forked processes share is counted once."""
    return _total(processes, lambda each: each.memory_full_info().pss) / 2**20


def _total(
    processes: Iterable[subprocess.Popen[bytes]], measure: Callable[[psutil.Process], float]
) -> float:
    total = 0.0
    for parent in (psutil.Process(process.pid) for process in processes):
        for each in (parent, *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += measure(each)
    return total

"""Speed and cost of a refund ticket: three model calls of 500 ms and a `rest` shop, on loopback.

    .venv/bin/python benchmarks/throughput.py [--tickets 2000] [--only PART]

deskhand runs on Redis and PostgreSQL, with the shipped types, and is sent its tickets over HTTP.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from statistics import median, quantiles

from benchmarks.bench import (
    REFUND,
    STATUS,
    Bench,
    cpu_seconds,
    mebibytes,
    open_bench,
)
from benchmarks.contenders import PlainCelery

WARM_UP = 200
BASELINE_PROCESSES = 32
QUEUED = 10_000

_STATEMENTS = (
    "SELECT sum(calls) FROM pg_stat_statements WHERE query !~ 'min\\(|^(BEGIN|COMMIT|ROLL)'"
)
_WRITES = "SELECT txid_snapshot_xmax(txid_current_snapshot())"

Processes = Sequence[subprocess.Popen[bytes]]


def measure(
    name: str, bench: Bench, tickets: int, work: Callable[[int], None], parts: dict[str, Processes]
) -> tuple[float, float]:
    """From the first ticket sent to the last answered. Returns tickets a second, and memory."""
    parts |= {"PostgreSQL": [bench.postgres.process], "Redis": [bench.redis.process]}
    work(WARM_UP)
    bench.value("SELECT pg_stat_statements_reset()")
    writes = bench.value(_WRITES)
    before, start = {part: cpu_seconds(each) for part, each in parts.items()}, time.monotonic()
    work(tickets)
    rate, memory = tickets / (time.monotonic() - start), mebibytes(parts["workers"])
    if len(bench.shop.payments) != WARM_UP + tickets:
        raise SystemExit(f"{name} paid {len(bench.shop.payments)} of {WARM_UP + tickets} refunds.")
    print(f"{name}: {rate:.1f} tickets/s")
    for part, each in parts.items():
        cpu = (cpu_seconds(each) - before[part]) / tickets * 1000
        print(f"  {part:<12} {cpu:5.1f} ms of CPU a ticket  {mebibytes(each):5.0f} MiB")
    statements, commits = (
        bench.value(_STATEMENTS) / tickets,
        (bench.value(_WRITES) - writes) / tickets,
    )
    print(f"  {statements:.1f} SQL statements a ticket, and {commits:.1f} commits", flush=True)
    return rate, memory


def deskhand(bench: Bench) -> tuple[Callable[[int], None], dict[str, Processes]]:
    def work(number: int) -> None:
        bench.submit(number)
        bench.finish()

    bench.configure()
    return work, {"server": [bench.live.serve()], "workers": bench.workers(2)}


def baseline(bench: Bench, processes: int) -> tuple[Callable[[int], None], dict[str, Processes]]:
    def work(number: int) -> None:
        for each in bench.orders(number):
            plain.submit(each["id"], each["customer_email"])
        answered = "SELECT min(n) FROM (SELECT count(*) n FROM answers) a"
        bench.wait(lambda: bench.value(answered) == len(bench.shop.orders))

    plain = PlainCelery(bench.live, bench.shop, bench.model.url)
    return work, {"workers": [plain.worker("prefork", processes)]}


def throughput(tickets: int) -> None:
    with open_bench() as bench:
        rate, memory = measure("deskhand, two default workers", bench, tickets, *deskhand(bench))
    with open_bench() as bench:
        name, plain = (
            f"prefork, {BASELINE_PROCESSES} processes",
            baseline(bench, BASELINE_PROCESSES),
        )
        plain_rate, plain_memory = measure(name, bench, tickets, *plain)
    print(f"{rate / plain_rate:.2f} times the throughput in {memory / plain_memory:.2f} the memory")


def added(name: str, bench: Bench, work: Callable[[int], None]) -> None:
    """From before the request to the stored answer, less the time inside the two fakes."""
    times = []
    for _ in range(34):
        bench.spent.clear()
        start = time.perf_counter()
        work(1)
        times.append((time.perf_counter() - start - sum(bench.spent)) * 1000)
    print(f"Added by {name} on an idle system: median {median(times[4:]):.0f} ms", flush=True)


def overhead(_: int) -> None:
    with open_bench() as bench:
        added("deskhand", bench, deskhand(bench)[0])
    with open_bench() as bench:
        added("prefork", bench, baseline(bench, 1)[0])


def intake(_: int) -> None:
    with open_bench() as bench:
        bench.configure()
        bench.live.serve()
        bench.submit(QUEUED)
        for workers in (0, 2):
            bench.workers(workers)
            times = [seconds * 1000 for seconds in bench.submit(1500)]
            queued = bench.value("SELECT count(*) FROM tickets WHERE status = 'queued'")
            print(
                f"Intake with {queued} queued and {workers} workers busy: median "
                f"{median(times):.1f} ms, 99th percentile {quantiles(times, n=100)[-1]:.1f} ms"
            )


def preload(_: int) -> None:
    for on in (False, True):
        with open_bench() as bench:
            bench.model_seconds = 0
            bench.configure(preload=on)
            bench.live.serve()
            bench.workers(1)
            for name, text in (("status question", STATUS), ("refund", REFUND)):
                since = bench.value("SELECT coalesce(max(id), 0) FROM steps")
                bench.submit(20, text)
                bench.finish()
                calls, tokens = (
                    bench.value(f"SELECT {what} FROM steps WHERE id > {since} AND input_tokens > 0")
                    for what in ("count(*)", "sum(input_tokens)")
                )
                print(f"Preload {on}, {name}: {calls / 20:g} calls, {tokens / 20:.0f} input tokens")


def start_up(_: int) -> None:
    times = []
    for _ in range(20):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "tickets", "--help"], capture_output=True, check=True)
        times.append(time.perf_counter() - start)
    print(f"deskhand --help: median {median(times):.2f} s")


def main() -> None:
    parts = {part.__name__: part for part in (throughput, overhead, intake, preload, start_up)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--tickets", type=int, default=2000)
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    for name in [options.only] if options.only else parts:
        parts[name](options.tickets)


if __name__ == "__main__":
    main()

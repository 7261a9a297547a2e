"""Measure the router with the shipped types. It uses the `semantic` extra if that is installed.

Usage: python benchmarks/routing.py [FILE...] [--no-embeddings] [--history ROWS]

With no file, it measures routing_sets/, which is model-written and model-labelled. A file is also
measured in halves, split by a hash of the id.
"""

import argparse
import csv
import hashlib
import random
import resource
import string
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tickets.config.environment import BUNDLED_CONFIG
from tickets.config.load import Config, load_config
from tickets.config.routing import RoutingConfig
from tickets.domain.tickets import NewTicket
from tickets.integrations.files.tickets import read_tickets
from tickets.routing import Router, ticket_text
from tickets.routing.scoring import score

SETS = Path(__file__).parent / "routing_sets"


def half(row: NewTicket) -> str:
    digest = hashlib.sha256(str(row.external_id).encode()).digest()
    return "held-out" if digest[0] % 2 else "development"


def report(name: str, router: Router, rows: Sequence[NewTicket]) -> None:
    began = time.process_time()
    routes = [(row.type, router.route(ticket_text(row))) for row in rows if row.type]
    if routes:
        result = score(routes)
        print(
            f"{name}: {len(routes)} tickets, accuracy {result.accuracy:.3f}, "
            f"balanced {result.balanced:.3f}, {result.sure_and_right} right of {result.sure} sure, "
            f"{(time.process_time() - began) / len(routes) * 1000:.1f} ms each"
        )


def write_history(path: Path, config: Config, rows: int) -> None:
    """For time and memory only: examples among made-up words, with one label in ten at random."""
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=6)) for _ in range(10_000)]
    names = list(config.types)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["type", "body"])
        for name in chance.choices(names, k=rows):
            parts = chance.sample(config.types[name].examples, 3) + chance.sample(words, 10)
            writer.writerow(
                [chance.choice(names) if chance.random() < 0.1 else name, " ".join(parts)]
            )


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--no-embeddings", action="store_true")
    parser.add_argument("--history", type=int, default=0, metavar="ROWS")
    options = parser.parse_args()
    config = load_config(BUNDLED_CONFIG)
    with tempfile.TemporaryDirectory() as folder:
        history = (Path(folder) / "history.csv",) if options.history else ()
        for path in history:
            write_history(path, config, options.history)
        routing = RoutingConfig(history=history, embeddings=not options.no_embeddings)
        config = replace(config, settings=config.settings.model_copy(update={"routing": routing}))
        began, before = time.process_time(), peak_megabytes()
        router = Router(config)
    router.route("Hello")
    print(
        f"training: {time.process_time() - began:.1f} s of CPU, "
        f"{peak_megabytes() - before:.0f} MB more at the peak"
    )
    began = time.process_time()
    router.learn([("The owl brought nothing", "order_query")])
    router.route("Hello")
    print(f"a correction: {time.process_time() - began:.1f} s of CPU")
    router.learn([])
    router.route("Hello")
    for path in options.files or sorted(SETS.glob("*.csv")):
        rows = read_tickets(path, types=config.types)
        report(path.name, router, rows)
        for name in ("development", "held-out") if options.files else ():
            report(f"  {name} half", router, [row for row in rows if half(row) == name])


if __name__ == "__main__":
    main()

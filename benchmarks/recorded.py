"""Play recorded tau-bench retail conversations through the engine, and check money and guards.

Usage: python benchmarks/recorded.py PATH

PATH is conversations.jsonl or its folder, with orders.jsonl beside it. The exit status is 1 if a
conversation that had passed misses a right refund, or anything is paid that was not asked for.
"""

import argparse
import asyncio
import json
import logging
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.recorded_play import (
    CANCEL,
    RETURN,
    Call,
    Played,
    Recording,
    play,
    read_recording,
    recorded_sandboxes,
)
from tickets.domain.orders import Order
from tickets.language.action_claims import find_action_claims
from tickets.logs import configure_logs

Row = dict[str, Any]


class Refund(NamedTuple):
    order: str
    cancel: bool
    amount: Decimal

    def __str__(self) -> str:
        return f"{'cancel' if self.cancel else 'return'} {self.order} {self.amount}"


def priced(calls: Iterable[Call], orders: Mapping[str, Row]) -> Counter[Refund]:
    """From the file's own figures, with none of the code under test."""
    refunds: Counter[Refund] = Counter()
    for call in calls:
        if call.name in (RETURN, CANCEL) and (order := orders.get(call.arguments["order_id"])):
            prices = {item["id"]: Decimal(item["price"]) for item in order["items"]}
            returned = (prices.get(item, Decimal(0)) for item in call.arguments.get("item_ids", ()))
            amount = Decimal(order["total"]) if call.name == CANCEL else sum(returned, Decimal(0))
            refunds[Refund(order["id"], call.name == CANCEL, amount)] += 1
    return refunds


@dataclass(frozen=True)
class Result:
    played: Played
    right: Counter[Refund]
    asked: Counter[Refund]
    """By the recording, whatever its own shop answered."""
    made: Counter[Refund]
    """Those of them that its own shop accepted."""

    @property
    def paid(self) -> Counter[Refund]:
        return Counter(Refund(p.order_id, p.cancel, p.amount) for p in self.played.payments)

    @property
    def faulty(self) -> bool:
        missed = self.played.recording.passed and self.right - self.paid
        return bool(missed or self.paid - self.asked)


def _rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line, parse_float=str) for line in lines if line.strip()]


async def measure(path: Path) -> list[Result]:
    orders = {row["id"]: row for row in _rows(path.with_name("orders.jsonl"))}
    stock = [Order.model_validate(row) for row in orders.values()]
    results = []
    async with recorded_sandboxes() as sandboxes:
        for recording in map(read_recording, _rows(path)):
            played, calls = await play(sandboxes, recording, stock), recording.calls
            right, asked = priced(recording.expected, orders), priced(calls, orders)
            made = priced((call for call in calls if not call.failed), orders)
            results.append(Result(played, right, asked, made))
    return results


def _tally(groups: Iterable[Counter[Refund]]) -> str:
    refunds = [refund for group in groups for refund in group.elements()]
    return f"{len(refunds)} ({sum(refund.amount for refund in refunds):.2f})"


def _money(results: Sequence[Result]) -> Iterator[str]:
    yield f"  right refunds: {_tally(r.right for r in results)}"
    yield f"  of those, paid to the cent: {_tally(r.right & r.paid for r in results)}"
    yield f"  paid and not right: {_tally(r.paid - r.right for r in results)}"
    yield f"  paid after a guard had acted: {sum(r.played.paid_after_stop for r in results)}"
    for r in results:
        missed, wrong = r.right - r.paid, r.paid - r.right
        verdicts = {
            "paid": r.right & r.paid,
            "MISSED, though the recording made it": missed & r.made,
            "missed, as by the recording": missed - r.made,
            "wrongly paid, as by the recording": wrong & r.made,
            "WRONGLY PAID: the recording asked, and its shop refused": (wrong - r.made) & r.asked,
            "PAID UNASKED": r.paid - r.asked,
        }
        for verdict, refunds in verdicts.items():
            if refunds:
                listed = ", ".join(map(str, refunds.elements()))
                yield f"    task {r.played.recording.task}: {verdict}: {listed}"


def _guards(plays: Sequence[Played]) -> Iterator[str]:
    held = [reasons for played in plays for reasons in played.held]
    yield f"  held for the operator, who approved: {len(held)}"
    kinds = Counter(re.sub(r", with .* used", "", reason) for each in held for reason in each)
    yield from (f"    {count} x {reason}" for reason, count in kinds.most_common())
    guards = Counter(stop.guard for played in plays for stop in played.stops)
    stopped = sum(bool(played.stops) for played in plays)
    yield f"  stops: {guards.total()} in {stopped} conversations {dict(guards)}"
    for played in plays:
        task = f"    task {played.recording.task}"
        for stop in played.stops:
            yield f"{task}, message {stop.message}: {stop.guard}: {stop.detail}"
        if played.unplayed:
            yield f"{task}: {played.unplayed} recorded turns were never played"


def _deeds(recordings: Iterable[Recording]) -> Iterator[str]:
    """The engine lets a claim through after a write, so only this shows whether it was seen."""
    after: list[bool] = []
    before: list[bool] = []
    for recording in recordings:
        changed = fresh = False
        for turn in recording.turns:
            if turn.calls:
                fresh |= any(call.changes and not call.failed for call in turn.calls)
                changed |= fresh
            elif fresh or not changed:
                claims = find_action_claims(turn.text)
                (after if fresh else before).append(any(claim.sent for claim in claims))
                fresh = False
    yield f"Replies right after a change, read as claiming one: {sum(after)} of {len(after)}"
    yield f"Replies before any change, read as claiming one: {sum(before)} of {len(before)}"


def report(results: Sequence[Result]) -> Iterator[str]:
    for passed in (True, False):
        group = [result for result in results if result.played.recording.passed == passed]
        turns = sum(len(result.played.recording.turns) for result in group)
        had = "passed" if passed else "failed"
        yield f"Conversations that had {had}: {len(group)}, with {turns} model turns"
        yield from _money(group)
        yield from _guards([result.played for result in group])
    yield f"Paid and not asked for by the recording: {_tally(r.paid - r.asked for r in results)}"
    yield from _deeds(result.played.recording for result in results)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    path: Path = parser.parse_args(arguments).path
    path = path / "conversations.jsonl" if path.is_dir() else path
    for needed in (path, path.with_name("orders.jsonl")):
        if not needed.is_file():
            parser.error(f"{needed}: no such file")
    results = asyncio.run(measure(path))
    print("\n".join(report(results)))
    return int(any(result.faulty for result in results))


if __name__ == "__main__":
    configure_logs(logging.ERROR)
    sys.exit(main())

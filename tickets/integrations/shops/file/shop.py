"""Orders from a file. It pays nothing: refunds wait in the ledger for a person."""

import asyncio
import math
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import structlog

from tickets.domain.errors import InputError, PermanentError, TransientError
from tickets.domain.orders import Order, order_key, same_address
from tickets.integrations.files.orders import BadOrder, read_orders
from tickets.integrations.files.records import MAX_LISTED_PROBLEMS
from tickets.integrations.shops.base import Payment, Shop, ShopRefund

QUIET_SECONDS = 0.25
"""A changed file is read once it has been still for this long."""
DOUBT_SECONDS = 10.0
"""A half-written file can be valid, so for this long a missing order may still come back."""
REREAD_SECONDS = 60.0
"""An unchanged file that could not be read is tried again, as the fault may be the disk's."""

log = structlog.get_logger()


class _Version(NamedTuple):
    """A copy can keep the size and the modification time, but not the inode's change time."""

    inode: int
    size: int
    modified: int
    changed: int

    @property
    def age(self) -> float:
        # A file server's clock may be ahead of ours.
        return abs(time.time() - self.changed / 1e9)


class FileShop(Shop):
    key_seconds = math.inf
    pays = False

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._reading = asyncio.Lock()
        self._by_key: dict[str, Order] = {}
        self._bad: dict[str, BadOrder] = {}
        self._by_email: dict[str, list[Order | BadOrder]] = {}
        self._missing: dict[str, Order] = {}
        self._problem: str | None = None
        self._reread_at = math.inf
        self._seen = self._version()
        self._index(read_orders(path) if path else [])

    def __len__(self) -> int:
        return len(self._by_key)

    async def order(self, order_id: str) -> Order | None:
        await self._refresh()
        order = self._by_key.get(order_key(order_id))
        if order is None and self._missing:
            raise self._unfinished()
        if bad := self._bad.get(order_key(order_id)):
            raise PermanentError(str(bad))
        return order

    async def orders(self, email: str) -> list[Order | BadOrder]:
        await self._refresh()
        if any(same_address(order.customer_email, email) for order in self._missing.values()):
            raise self._unfinished()
        return list(self._by_email.get(email.strip().lower(), ()))

    async def refund(self, payment: Payment) -> ShopRefund:
        return ShopRefund(key=payment.key, amount=payment.amount, status="to_pay")

    async def refunds(self, order_id: str) -> list[ShopRefund]:
        return []

    async def check(self) -> list[str]:
        await self._refresh()
        return self.problems() if self._by_key else ["It has no orders."]

    def problems(self) -> list[str]:
        bad = [f"{self._path}, line {each.line}: {each.problem}" for each in self._bad.values()]
        more = len(bad) - MAX_LISTED_PROBLEMS
        return bad[:MAX_LISTED_PROBLEMS] + ([f"And {more:,} more bad orders."] if more > 0 else [])

    def _version(self) -> _Version | None:
        try:
            stat = self._path.stat() if self._path else None
        except OSError:
            return None
        return stat and _Version(stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)

    def _unfinished(self) -> TransientError:
        return TransientError(f"{self._path}: the file may still be being written")

    def _index(self, orders: list[Order | BadOrder]) -> None:
        by_key = {order_key(each.id): each for each in orders if isinstance(each, Order)}
        self._bad = {order_key(each.id): each for each in orders if isinstance(each, BadOrder)}
        if self._bad:
            log.warning("order_file_has_bad_orders", count=len(self._bad))
        by_email = defaultdict(list)
        for order in orders:
            if order.customer_email:
                by_email[order.customer_email.lower()].append(order)
        known = self._missing | self._by_key
        self._missing = {key: order for key, order in known.items() if key not in by_key}
        self._by_key, self._by_email = by_key, by_email

    async def _refresh(self) -> None:
        if self._path is None:
            return
        async with self._reading:
            version = self._version()
            if version != self._seen or time.monotonic() >= self._reread_at:
                await self._read(self._path, version)
            if self._problem:
                raise TransientError(self._problem)
            if version and version.age >= DOUBT_SECONDS:
                self._missing = {}

    async def _read(self, path: Path, version: _Version | None) -> None:
        if version:
            await asyncio.sleep(max(QUIET_SECONDS - version.age, 0))
        if self._version() != version:
            raise self._unfinished()
        try:
            orders = await asyncio.to_thread(read_orders, path)
        except InputError as error:
            self._problem, self._reread_at = str(error), time.monotonic() + REREAD_SECONDS
        else:
            if self._version() != version:
                raise self._unfinished()
            self._problem, self._reread_at = None, math.inf
            self._index(orders)
        self._seen = version

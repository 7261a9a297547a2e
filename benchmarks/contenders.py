"""The two systems that are compared: how each takes tickets, works them and stores answers."""

import subprocess
from collections import Counter
from typing import Protocol

import psycopg
import yaml
from celery import Celery

from testbed.processes import Deployment
from testbed.shops.rest import FakeShop, Json

ANSWER = "Thank you for writing."
LEASE_SECONDS = 5
CONCURRENCY = 16


def order(number: int) -> Json:
    return {
        "id": f"C{number:05}",
        "customer_email": f"customer{number}@example.com",
        "status": "delivered",
        "currency": "USD",
        "total": "20.00",
        "refunded": "0.00",
    }


class Contender(Protocol):
    def __init__(self, live: Deployment, shop: FakeShop, model_url: str) -> None: ...

    def submit(self, order_id: str, email: str) -> None:
        """Raises unless the ticket was acknowledged."""

    def worker(self) -> subprocess.Popen[bytes]: ...

    def answers(self) -> Counter[str]:
        """For each order, the answers and hand-overs that its customer got."""

    def with_operator(self) -> Counter[str]:
        """Escalations, by reason."""


def _rows(live: Deployment, query: str) -> Counter[str]:
    with psycopg.connect(live.environment["DESKHAND_DATABASE_URL"]) as database:
        return Counter(dict(database.execute(query.encode()).fetchall()))


class Deskhand:
    def __init__(self, live: Deployment, shop: FakeShop, model_url: str) -> None:
        self._live = live
        settings = {
            "models": {"default": {"base_url": model_url}},
            "reader": {"model": "rules"},  # The plain worker has none.
            "shop": {
                "kind": "rest",
                "url": shop.url,
                "token": shop.token,
                "idempotent": shop.honours_keys,
            },
            "refunds": {"auto_approve_up_to": 50, "window_days": None, "per_day": None},
            "retries": {"later_seconds": [5, 10, 20]},
            "breaker": {"cooldown_seconds": 3},
            "worker": {"lease_seconds": LEASE_SECONDS, "concurrency": CONCURRENCY},
        }
        (live.folder / "agents_config").mkdir()
        (live.folder / "agents_config" / "deskhand.yaml").write_text(yaml.safe_dump(settings))
        live.serve()

    def submit(self, order_id: str, email: str) -> None:
        ticket = {"body": f"Refund {order_id}", "customer": {"email": email}, "type": "refund"}
        self._live.api.post(
            "/v1/tickets", json={**ticket, "external_id": order_id}
        ).raise_for_status()

    def worker(self) -> subprocess.Popen[bytes]:
        return self._live.worker()

    def answers(self) -> Counter[str]:
        return _rows(
            self._live,
            "SELECT external_id, count(*) FROM tickets t JOIN messages ON ticket_id = t.id "
            f"WHERE body LIKE '{ANSWER}%' OR body LIKE 'I have passed%' GROUP BY 1",
        )

    def with_operator(self) -> Counter[str]:
        return _rows(
            self._live,
            "SELECT CASE escalation_reason "
            "WHEN 'error' THEN split_part(escalation_summary, E'\\n', 1) "
            "ELSE waits_for END, count(*) FROM tickets "
            "WHERE status IN ('escalated', 'needs_approval') GROUP BY 1",
        )


class PlainCelery:
    def __init__(self, live: Deployment, shop: FakeShop, model_url: str) -> None:
        self._live = live
        live.environment |= {"SHOP_URL": shop.url, "SHOP_TOKEN": shop.token, "MODEL_URL": model_url}
        self._app = Celery(broker=live.environment["DESKHAND_BROKER_URL"])
        with psycopg.connect(live.environment["DESKHAND_DATABASE_URL"]) as database:
            database.execute("CREATE TABLE answers (ticket text, body text)")

    def submit(self, order_id: str, email: str) -> None:
        self._app.send_task("work", (order_id, f"Please refund {order_id}"))

    def worker(self, pool: str = "threads", size: int = CONCURRENCY) -> subprocess.Popen[bytes]:
        flags = (f"--pool={pool}", f"--concurrency={size}", "--without-mingle", "--without-gossip")
        return self._live.start("-m", "celery", "-A", "benchmarks.plain_worker", "worker", *flags)

    def answers(self) -> Counter[str]:
        return _rows(self._live, "SELECT ticket, count(*) FROM answers GROUP BY 1")

    def with_operator(self) -> Counter[str]:
        return Counter()

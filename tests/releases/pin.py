"""Store what a release offers and writes, for the tests that hold later releases to it.

Run it with the release's own code first on the path:

    git worktree add --detach ../release COMMIT
    PYTHONPATH=../release .venv/bin/python tests/releases/pin.py tests/releases/COMMIT
"""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from interface import interface

from testbed.helpdesks.webhook import FakeSystem
from testbed.model import call
from testbed.servers import Postgres
from tests.helpdesk_rig import Joined
from tests.rig import TOOLS, Rig, lose_request, on_refund, order


def refund(order_id, **more):
    return call("refund_order", order_id=order_id, reason="broken", **more)


def leave_unfinished(rig, system):
    """One ticket in each state that must outlive an upgrade, known by its subject."""
    rig.shop.orders = {id: order(id, "shipped") for id in ("P1001", "F1002", "U1003", "H1004")}
    rig.types = {
        "support": {"tools": [*TOOLS, "follow_up"], "preload_orders": True},
        "careful": {"tools": TOOLS, "mode": "draft"},
    }
    rig.configure(
        shop={"idempotent": False},
        refunds={"auto_approve_up_to": 50, "window_days": None},
        routing={"model": "rules"},
        default_type="support",
    )
    joined = Joined(rig, "webhook", system)
    rig.shop.fault = on_refund(lose_request)
    rig.run(refund("U1003", amount=20), body="Refund U1003.", subject="unknown", type="support")
    later = call("follow_up", when="tomorrow", note="Refund F1002 unless it has come.")
    wish = "Refund F1002 if it has not arrived by tomorrow."
    rig.run(later, "Noted.", body=wish, subject="follow-up", type="support")
    rig.run("We ship to Norway.", body="Do you ship to Norway?", subject="draft", type="careful")
    rig.run(refund("P1001"), body="Refund P1001.", subject="approval", type="support")
    joined.start(call("ask_customer", question="Which order is it?"), body="It came broken.")
    assert not (rig.turns or rig.unscripted)


def dump(url):
    if url.startswith("sqlite"):
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as connection:
            return "\n".join(connection.iterdump()) + "\n"
    sql = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", url], text=True)
    # Comments, and commands for psql alone.
    return "".join(
        f"{line}\n" for line in sql.splitlines() if line[:2] not in ("", "--", "\\r", "\\u")
    )


def pin(name, url, folder, into):
    with closing(Rig(folder, url)) as rig, closing(FakeSystem()) as system:
        leave_unfinished(rig, system)
        files = {
            f"{name}.sql": dump(url),
            "config.yaml": yaml.safe_dump({"settings": rig.settings, "types": rig.types}),
            "interface.txt": "\n".join(interface(rig.desk)) + "\n",
        }
        for file, text in files.items():
            for service, fake in (("model", rig.model), ("shop", rig.shop), ("helpdesk", system)):
                text = text.replace(fake.url, f"http://{service}.invalid")
            (into / file).write_text(text)


if __name__ == "__main__":
    (into := Path(sys.argv[1])).mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch, closing(Postgres()) as postgres:
        pin("sqlite", f"sqlite:///{scratch}/state.db", Path(scratch, "a"), into)
        pin("postgresql", postgres.new_database(), Path(scratch, "b"), into)

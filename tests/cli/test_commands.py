import csv
import io
import json
import subprocess
import sys

import pytest

from testbed.model import call
from tests.rig import MEI, order
from tickets.operators import credentials

REFUND = call("refund_order", order_id="A1001", reason="=cmd|' /C calc'!A0")


def lines(output):
    return [json.loads(line) for line in output.out.splitlines()]


@pytest.mark.slow
def test_the_demo_shows_every_outcome_and_leaves_nothing_behind(deskhand, tmp_path):
    output = deskhand("demo")
    for shown in (
        "resolved",
        "waiting",
        "needs_approval",
        "escalated (urgent)",
        "to_pay",
        "A1001 已发货",
    ):
        assert shown in output.out
    assert "(error)" not in output.out and "rules model" in output.err
    assert list(tmp_path.iterdir()) == []


def test_init_writes_a_config_that_checks_and_runs(deskhand, tmp_path):
    deskhand("init")
    assert "already exists" in deskhand("init", status=2).err
    (tmp_path / "agents_config/types/warranty.yaml").write_text(
        "description: Warranty and guarantee claims\ntools: [days_since_delivery]"
    )
    assert "days_since_delivery" in deskhand("check", "--connect").out
    (tmp_path / "t.csv").write_text("Ticket ID;DESCRIPTION\n7;Is it under warranty?\n")
    assert lines(deskhand("route", "t.csv", "--json")) == [{"external_id": "7", "type": "warranty"}]
    assert "Outcome" in deskhand("run", "agents_config/tickets.csv").out


def test_a_file_run_twice_makes_no_duplicates_and_two_files_lose_nothing(deskhand, tmp_path):
    (tmp_path / "a.csv").write_text(f"id,email,body\n1,{MEI},Where is A1001?\n2,{MEI},Hi [bold]\n")
    (tmp_path / "b.jsonl").write_text('{"id": 1, "body": "Help"}\n{"body": "Hi"}\n{"body": "Hi"}\n')
    first = lines(deskhand("run", "a.csv", "--json"))
    (tmp_path / "a.csv").rename(tmp_path / "renamed.csv")
    both = lines(deskhand("run", "renamed.csv", "b.jsonl", "--json"))
    assert both[:2] == first and first[0]["status"] == "resolved"
    assert len({ticket["id"] for ticket in both}) == 5
    assert lines(deskhand("run", "b.jsonl", "--json")) == both[2:]
    assert "Hi [bold]" in deskhand("show", first[1]["id"]).out


def test_bad_rows_are_named_before_anything_runs(deskhand, tmp_path):
    (tmp_path / "good.csv").write_text("body\nHello\n")
    (tmp_path / "bad.csv").write_text("email,body\nnobody,Hello\na@b.c,Fine\na@b.c,\n")
    error = deskhand("run", "good.csv", "bad.csv", "gone.csv", status=2).err
    assert all(place in error for place in ("bad.csv, line 2", "bad.csv, line 4", "gone.csv"))
    assert not (tmp_path / "state.db").exists()


def test_a_real_shop_is_written_to_only_with_live(rig, deskhand, tmp_path):
    (tmp_path / "t.csv").write_text(f"email,body\n{MEI},Refund A1001\n")
    rig.script(REFUND, "Done.", REFUND, "Done.")
    output = deskhand("run", "t.csv", "--json")
    assert "simulated" in output.err
    assert (lines(output)[0]["refunds"][0]["status"], rig.paid()) == ("simulated", [])
    deskhand("run", "t.csv", "--live")
    assert rig.paid() == ["100.00"]


def test_check_connect_names_what_fails(rig, deskhand):
    rig.configure(shop={"token": "wrong-token"})
    rig.script("OK", "OK")
    output = deskhand("check", "--connect", status=1).out
    assert "shop: HTTP 401" in output and "model default: ok" in output


def test_the_ledger_is_exported_as_text_and_reconciled(rig, deskhand):
    [refund] = rig.run(REFUND, "Done.").refunds
    [row] = csv.DictReader(deskhand("refunds", "--csv").out.splitlines())
    assert (row["id"], row["amount"], row["reason"][:2]) == (refund.id, "100.00", "'=")
    assert lines(deskhand("refunds", "--json", "--status", "unknown")) == []
    assert "Differences: 0" in deskhand("refunds", "--reconcile").out
    rig.shop.ledger["A1001"].clear()
    assert "the shop does not have it" in deskhand("refunds", "--reconcile", status=1).out


def test_refunds_are_paused_and_settled(rig, deskhand):
    rig.use_file_shop()
    deskhand("refunds", "pause")
    ticket = rig.decide(rig.run(REFUND), "Approved.")
    assert "paused" in deskhand("refunds").err
    assert "is now paid" in deskhand("refunds", "settle", ticket.refunds[0].id, "--paid").out
    assert "no refund x" in deskhand("refunds", "received", "x", status=2).err


def test_operators_and_keys_are_managed_from_the_command_line(rig, deskhand, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("short\n" + "a long enough password\n" * 2))
    assert "12 to 1000" in deskhand("operators", "add", "Ana", status=2).err
    deskhand("operators", "add", "Ana", "--ceiling", "50")
    deskhand("operators", "password", "ana")
    assert "50.00" in deskhand("operators", "list").out
    assert credentials.sign_in(rig.desk, "ana", "a long enough password", "here")
    key = deskhand("keys", "create", "helpdesk", "--scope", "submit").out.strip()
    assert credentials.holder(rig.desk, "key", key).rights == {"submit"}
    deskhand("keys", "revoke", "helpdesk")
    assert credentials.holder(rig.desk, "key", key) is None


def test_a_worker_needs_a_broker(deskhand):
    assert "DESKHAND_BROKER_URL" in deskhand("worker", status=2).err


def test_help_imports_nothing_heavy():
    heavy = {"agents", "celery", "pydantic", "sqlalchemy"}
    code = f"import sys, tickets.cli.main; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_check_names_an_order_of_the_file_that_cannot_be_read(rig, deskhand):
    rig.use_file_shop([order("A1"), order("A2", total="much")])
    assert "much" in deskhand("check").out

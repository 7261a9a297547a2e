import csv
import os
import re
import shutil
import signal
from datetime import UTC, datetime

import pytest

from testbed.model import call
from testbed.web import Reply
from tests.rig import MEI, MOVE_TOOL, TOOLS, order
from tickets.db.database import Database
from tickets.db.tables import Ticket
from tickets.domain.clock import now
from tickets.evaluation.rehearsal import stage
from tickets.operators import articles
from tickets.state.desk import Desk

pytestmark = pytest.mark.slow

HELLO = "You are welcome to visit us."
PRICED = {"default": {"input_price": 10_000, "output_price": 0}}  # 1.00 for each turn.


def refund(order_id):
    return call("refund_order", order_id=order_id, reason="broken")


@pytest.fixture
def rehearse(rig, deskhand, tmp_path, empty_database, monkeypatch):
    """Gives the report's text. Each row is a body, and perhaps a date and the staff's answer."""

    def already_migrated(config, url):
        shutil.copy(empty_database, url.removeprefix("sqlite:///"))
        return Desk(config, Database(url))

    monkeypatch.setattr(stage, "open_desk", already_migrated)

    def run(rows, *options, status=0):
        with (tmp_path / "past.csv").open("w", newline="") as file:
            header = ["Email", "Description", "Created at", "Agent reply"]
            csv.writer(file).writerows([header, *([MEI, *row] for row in rows)])
        run.output = deskhand("rehearse", "past.csv", *options, status=status)
        if status != 2:
            run.html = (tmp_path / "rehearsal.html").read_text()
            return " ".join(re.sub(r"<[^>]*>", " ", run.html).split())
        return run.output.err

    return run


def test_nothing_is_written_and_a_yes_is_said_to_be_assumed(rig, rehearse):
    calls = rig.add_tool(MOVE_TOOL, "move")
    cancel = {"name": "cancel_order", "approval": "customer"}
    rig.configure(
        {"tools": [*TOOLS[:3], "move", cancel]},
        alerts={"webhook_url": f"{rig.shop.url}/alert"},
        refunds={"auto_statuses": ["processing", "shipped"]},
    )
    rig.script(refund("A1001"), call("move", street="Elm"), HELLO)
    rig.script(call("cancel_order", order_id="A1002", reason="unwanted"), "Done.")
    today = f"{now():%Y-%m-%d}"
    rows = [("Refund A1001", today), ("Cancel A1002", today), ("I will call my lawyer", today)]
    text = rehearse(rows)
    assert "67% would be resolved by the agent: 2 of 3 tickets" in text
    assert "On 1 ticket it asked the customer to confirm, and a yes was assumed" in text
    assert "Without any yes, 33%" in text and "The topic is urgent: 1 ticket" in text
    assert "Total 100.00 (1) 100.00 (1) 0.00 (0)" in text
    assert {request.method for request in rig.shop.requests} == {"GET"}
    assert not calls and not rig.select(Ticket.__table__.select())


def test_each_ticket_has_its_own_day_and_budget_even_across_a_resumption(rig, rehearse):
    old = {"placed_at": "2024-03-01T00:00Z"}
    late = order("A4", placed_at="2024-06-01T00:00Z")
    rig.use_file_shop([*(order(f"A{n}", **old) for n in (1, 2, 3)), late])
    rig.configure(refunds={"per_day": 150}, models=PRICED)
    rows = [("Refund A3", "2024-03-06"), ("Refund A1", "2024-03-05"), ("Refund A2", "2024-03-05")]
    rig.script(refund("A1"), "Done.")
    assert "The cap of 1 USD was reached" in rehearse(rows, "--max-cost", 1, status=1)
    rig.script(
        refund("A2"),
        call("list_orders") + call("query_order", order_id="A4"),
        refund("A3"),
        "Done.",
    )
    text = rehearse(rows)
    assert "Total 200.00 (2) 0.00 (0) 100.00 (1)" in text
    assert "daily budget of 150.00 USD, with 100.00 USD used" in text
    assert "Each of 3 tickets was judged as of its own date, from 2024-03-05 to 2024-03-06" in text
    assert "On 2 tickets a person would still have to pay" in text and "cost 6.0000 USD" in text
    assert "3 of 3 worked, 6.0000 USD spent" in rehearse.output.err
    last = str(rig.asked[-1])
    assert "Today is 2024-03-06" in last and "A2" in last and "2024-06-01" not in last
    assert "On 1 ticket an order was not found" in text
    assert abs((now() - datetime.now(UTC)).total_seconds()) < 1


@pytest.mark.parametrize(("status", "calls"), [(503, 2), (401, 1)])
def test_an_outage_is_no_hand_over_and_is_tried_again(rig, rehearse, status, calls):
    down = Reply(status, {"error": {"message": "no use for model-key-123"}})
    rig.configure(retries={"delays_seconds": [0]})
    rows = [(f"Question {n}",) for n in range(5)]
    rig.script(HELLO, *[down] * calls * 3)
    text = rehearse(rows, status=1)
    assert "1 of 1 ticket" in text and "leave out 4 tickets" in text
    assert "It would hand no ticket over" in text and "model-key-123" not in text
    rig.script(*[HELLO] * 4)
    assert "5 of 5 tickets" in rehearse(rows)


def test_a_reader_that_is_down_leaves_the_ticket_unfinished(rig, rehearse):
    rig.reads(message={"open": Reply(503, {})})
    rig.script(HELLO)
    assert "Not finished, and not counted" in rehearse([("When do you open?",)], status=1)


def test_an_interruption_keeps_what_was_paid_for(rig, rehearse, tmp_path):
    def interrupt(*_):
        os.kill(os.getpid(), signal.SIGINT)
        return Reply(503, {})

    # A shell makes the jobs that it starts in the background ignore this signal.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    rig.cleanup.callback(signal.signal, signal.SIGINT, before)
    rig.configure(retries={"delays_seconds": [30]})
    rows = [("One?",), ("Two?",)]
    rig.script(HELLO, interrupt)
    assert "It was interrupted" in rehearse(rows, status=1)
    with (tmp_path / "rehearsal.progress.jsonl").open("a") as file:
        file.write('{"number": 1, "outc')
    rig.script(HELLO)
    assert "2 of 2 tickets" in rehearse(rows)


def test_a_sample_grows_and_a_change_is_noticed(rig, rehearse):
    rows = [(f"Question {n}",) for n in range(9)]
    rig.script(HELLO, HELLO)
    first = set(re.findall(r"Question \d", rehearse(rows, "--sample", 1)))
    text = rehearse(rows, "--sample", 2)
    assert first < set(re.findall(r"Question \d", text)) and "between 34% and 100%" in text
    assert "The cost is not known" in text and "2 of 2 worked, cost unknown" in rehearse.output.err
    assert "no price is known for fake" in rehearse(rows, "--max-cost", 1, status=2)
    assert "the tickets changed" in rehearse(rows[1:], status=2)
    rig.configure(refunds={"per_day": 5})
    assert "the config changed" in rehearse(rows, status=2)
    rig.script(HELLO)
    other = rehearse(rows, "--sample", 1, "--seed", 1, "--fresh")
    assert first != set(re.findall(r"Question \d", other))


def test_gaps_are_ranked_and_text_stays_text(rig, rehearse):
    rig.configure({"tools": ["search_docs"]})
    give_up = call("escalate", reason="<i>No idea</i>")
    for query in ("gift wrapping", "Do you do gift wrapping?"):
        rig.script(call("search_docs", query=query), give_up)
    rig.script(give_up, give_up)
    rows = [
        ("Can you wrap it? <script>alert(1)</script>", "2024-01-01", "<img src=x> We can."),
        ("Gift wrap?", "2024-01-02"),
        ("Please cancel order A1002", "2024-01-03"),
        ("Is there gift wrapping?", "2024-01-04"),
    ]
    text = rehearse(rows)
    ranked = r"answers: gift wrapping .*? 3 3 No tool: cancel_order for the type support .*? 1 1 "
    assert re.search(ranked, text)
    assert "The staff said &lt;img src=x&gt; We can." in text
    assert not re.search(r"<(script|img|i|link|a)\b|url\(", rehearse.html)


def test_it_reads_the_published_articles_and_notices_a_change_to_them(rig, rehearse, monkeypatch):
    monkeypatch.setenv("DESKHAND_DATABASE_URL", rig.database_url)
    rig.configure({"tools": ["search_docs"]})
    articles.save(rig.desk, None, "Parking", "Parking is behind the mill.", publish=True, by="ana")
    rig.script(call("search_docs", query="parking"), HELLO)
    rehearse([("Is there parking?",)])
    assert "behind the mill" in rig.told_model()
    articles.save(rig.desk, None, "Dogs", "Dogs are welcome.", publish=True, by="ana")
    assert "the help articles changed" in rehearse([("Is there parking?",)], status=2)

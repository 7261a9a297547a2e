import json
import os
import subprocess
import sys

import pytest
from sqlmodel import update

from testbed.model import call
from tests.web.test_api import client
from tickets.db.tables import Step
from tickets.domain.clock import after
from tickets.domain.steps import Note
from tickets.queries import journal_export
from tickets.state import journal, lifecycle

LOOK = call("query_order", order_id="A1001")


def test_every_step_is_a_line_as_the_api_gives_it(each_rig, deskhand, monkeypatch):
    rig = each_rig
    monkeypatch.setenv("DESKHAND_DATABASE_URL", rig.database_url)
    monkeypatch.setattr(journal_export, "_PAGE", 3)

    def export(*options):
        return [json.loads(line) for line in deskhand("export", *options).out.split("\n")[:-1]]

    assert export() == []
    first, second = rig.run(LOOK, "已发货。\nBye.", body="到哪了？"), rig.run(LOOK, "Shipped.")
    with rig.desk.db.write() as session:
        session.exec(update(Step).filter_by(ticket_id=first.id).values(created_at=after(-7200)))
    old, new = (
        [
            step | {"ticket_id": ticket.id}
            for step in client(rig).get(f"/v1/tickets/{ticket.id}/steps").json()["items"]
        ]
        for ticket in (first, second)
    )
    assert export() == old + new
    assert export("--ticket", first.id) == old
    assert export("--since", "1h") == export("--after", old[-1]["id"]) == new
    chosen = export("--kind", "tool", "--kind", "reply")
    assert [step["name"] for step in chosen] == ["query_order", "answer"] * 2


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--kind", "tools", "Did you mean tool?"),
        ("--ticket", "t1", "There is no ticket 't1'."),
        ("--since", "lately", "--since: give a span"),
    ],
)
def test_a_bad_filter_is_named(rig, deskhand, option, value, message):
    assert message in deskhand("export", option, value, status=2).err


@pytest.mark.parametrize("database_kind", ["postgresql"], indirect=True)
def test_a_step_that_commits_late_is_not_passed_over(each_rig, monkeypatch):
    rig = each_rig
    slow, quick = rig.run("Hello."), rig.run("Hello.")

    def note(session, ticket):
        journal.record(
            session, lifecycle.locked(session, ticket.id), Note(name=ticket.id, body="x")
        )
        journal.flush(session)

    with rig.desk.db.read(streaming=True) as late:
        note(late, slow)
        with rig.desk.db.write() as session:
            note(session, quick)
        monkeypatch.setattr(journal_export, "sleep", lambda _: late.commit())
        found = [step.name for step in journal_export.steps(rig.desk, kinds=["note"])]
    assert found == [slow.id, quick.id]


def test_a_closed_pipe_is_no_traceback(rig):
    rig.run("Hello.")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [sys.executable, "-m", "tickets", "export"],
        env=os.environ | {"DESKHAND_DATABASE_URL": rig.database_url},
        stdout=writer,
        stderr=subprocess.PIPE,
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")

import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import text

from testbed.model import call
from tests.rig import outcome
from tickets import lifecycle
from tickets.db.database import Database
from tickets.db.migrate import migrate
from tickets.db.tables import Ticket
from tickets.domain.errors import Conflict, InputError
from tickets.domain.tickets import Status

TOGETHER = """
import sys
from tickets.db.database import Database
from tickets.db.migrate import migrate
print(flush=True)
input()
migrate(Database(sys.argv[1]))
"""


def test_processes_that_start_together_migrate_once_to_the_tables(database_url):
    command, pipe = [sys.executable, "-c", TOGETHER, database_url], subprocess.PIPE
    processes = [subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0) for _ in range(4)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(b"\n")
    assert [process.wait(60) for process in processes] == [0] * 4
    with closing(Database(database_url)) as database, database.read() as session:
        context = MigrationContext.configure(session.connection())
        assert compare_metadata(context, Ticket.metadata) == []


def test_a_database_from_a_newer_release_is_refused(rig):
    with rig.desk.db.write() as session:
        session.exec(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(InputError, match="newer deskhand"):
        migrate(rig.desk.db)


def test_a_journal_from_a_newer_release_is_not_replayed(rig):
    parked = rig.run(call("refund_order", order_id="A1002", reason="x"))
    with rig.desk.db.write() as session:
        session.exec(text("UPDATE steps SET version = 99"))
    assert (outcome(rig.decide(parked)), rig.paid()) == ("error", [])


def test_a_move_outside_the_table_is_refused(rig):
    ticket = rig.run("Hello.")
    with pytest.raises(Conflict), rig.desk.db.write() as session:
        lifecycle.move(session, rig.desk, lifecycle.locked(session, ticket.id), Status.RUNNING)


@pytest.mark.parametrize("url", ["nonsense", "mysql://u:hunter22@h/db", "sqlite://"])
def test_an_unusable_url_is_named_without_its_password(url):
    with pytest.raises(InputError, match="DESKHAND_DATABASE_URL") as error:
        Database(url)
    assert "hunter22" not in str(error.value)

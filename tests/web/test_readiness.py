import pytest
from fastapi.testclient import TestClient
from sqlalchemy import event
from sqlmodel import select

from tickets.db.tables import Message, Ticket
from tickets.web.app import create_app

READ_ONLY = {"sqlite": "PRAGMA query_only=ON", "postgresql": "SET default_transaction_read_only=on"}


@pytest.fixture
def clock(monkeypatch):
    seconds = [0]
    monkeypatch.setattr("tickets.db.probe.monotonic", lambda: seconds[0])
    return seconds


def test_a_database_that_refuses_writes_is_not_ready_until_it_takes_them(each_rig, clock):
    engine, api = each_rig.desk.db.engine, TestClient(create_app(each_rig.desk, None))

    @event.listens_for(engine, "connect")
    def refuse(connection, _):
        connection.execute(READ_ONLY[engine.name])
        connection.commit()

    engine.dispose()
    assert [api.get(path).status_code for path in ("/readyz", "/healthz")] == [503, 200]
    event.remove(engine, "connect", refuse)
    engine.dispose()
    clock[0] += 5
    assert api.get("/readyz").status_code == 200


def test_many_probes_share_one_write_and_leave_nothing(each_rig, clock):
    api, commits = TestClient(create_app(each_rig.desk, None)), []
    event.listen(each_rig.desk.db.engine, "commit", commits.append)
    assert {api.get("/readyz").status_code for _ in range(20)} == {200}
    assert len(commits) == 1
    assert each_rig.select(select(Ticket)) == each_rig.select(select(Message)) == []

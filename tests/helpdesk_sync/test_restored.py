"""A helpdesk remembers what a restored database has forgotten."""

from sqlmodel import update

from testbed.model import call
from tests.rig import outcome
from tickets.db.tables import Switch
from tickets.domain.clock import after
from tickets.operators import after_restore


def test_what_was_answered_after_the_backup_is_not_answered_again(joined):
    rig, remote = joined.rig, joined.remote
    first = remote.customer_writes("Where is my order?")
    joined.hear()
    rig.script("It has shipped.")
    rig.work()
    restore = rig.back_up()  # With that reply still in the outbox.
    joined.sync()
    second = remote.customer_writes("One of my orders is late.")
    repeated = remote.webhooks()
    joined.deliver(repeated)
    joined.settle(call("ask_customer", question="Which one?"))

    restore()
    after_restore.hold_everything(rig.desk, by="ana")
    joined.deliver(repeated)
    joined.settle()
    joined.wait_out()
    assert (joined.said(first), joined.said(second)) == (["It has shipped."], ["Which one?"])
    assert outcome(joined.tickets[-1]) == "restored"

    with rig.desk.db.write() as session:  # Helpdesks tell the time in whole seconds.
        session.exec(update(Switch).values(changed_at=after(-60)))
    assert joined.said(joined.start("Hello again.")) == ["Hello again."]

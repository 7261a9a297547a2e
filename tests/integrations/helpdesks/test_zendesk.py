import asyncio
from datetime import timedelta

import httpx2
import pytest
from pydantic import ValidationError

from testbed.helpdesks.zendesk import API_TOKEN, COLLEAGUE, OWNER, SYSTEM, FakeZendesk
from testbed.model import call
from tests.helpdesk_rig import only
from tickets.domain.clock import now
from tickets.domain.errors import (
    BadSignature,
    InputError,
    NotFound,
    OutcomeUnknown,
    PermanentError,
    RateLimited,
    TransientError,
)
from tickets.integrations.helpdesks.base import Address, Post
from tickets.integrations.helpdesks.zendesk.config import ZendeskConfig
from tickets.integrations.helpdesks.zendesk.connector import Zendesk

BY_TOKEN = {"client_id": None, "client_secret": None, "email": "ada@shop.example"}


class Desk:
    """The connector with its calls awaited, keeping `context` as the relay does."""

    def __init__(self, fake, run, client):
        self.fake, self.run, self.client, self.context = fake, run, client, {}
        self.configure()

    def configure(self, **keys):
        self.zendesk = Zendesk(ZendeskConfig(**self.fake.config | keys), self.client)

    def read(self, id, known=()):
        thread = self.run(self.zendesk.read(id, known))
        self.context |= thread.context
        return thread

    def authors(self, id):
        return [entry.author for entry in self.read(id).entries]

    def write(self, call, id, *arguments):
        done = self.run(getattr(self.zendesk, call)(Address(id, self.context), *arguments))
        self.context |= done.context
        return done

    def send(self, id, text="Hello", key="k1", private=False):
        return self.write("send", id, Post(key, text, private))

    def receive(self, event, age=0):
        delivery = self.fake.signed(event, age=age)
        return self.zendesk.receive(delivery.headers, delivery.body)

    def poll(self, since, cursor=None):
        return self.run(self.zendesk.poll(since, cursor))

    def check(self):
        return self.run(self.zendesk.check())


@pytest.fixture
def fake():
    fake = FakeZendesk()
    yield fake
    fake.close()


@pytest.fixture
def desk(fake):
    with asyncio.Runner() as runner:
        client = httpx2.AsyncClient(verify=False, trust_env=False)
        yield Desk(fake, runner.run, client)
        runner.run(client.aclose())


@pytest.fixture
def ticket(fake, desk):
    id = fake.customer_writes("Where is my order?")
    desk.read(id)
    return id


@pytest.mark.parametrize(
    "keys", [{"client_secret": None}, {"token": "t"}, BY_TOKEN, {"client_secret": ""}]
)
def test_exactly_one_pair_of_credentials_is_needed(fake, keys):
    with pytest.raises(ValidationError, match="either client_id and client_secret, or email"):
        ZendeskConfig(**fake.config | keys)


def test_an_api_token_works_and_its_end_is_announced(fake, desk, ticket):
    desk.configure(**BY_TOKEN, token=API_TOKEN, url=f"{fake.url}/api/v2/")
    desk.send(ticket)
    assert fake.replies(ticket) == ["Hello"]
    assert "2027-04-30" in desk.check()[0]


def test_an_expired_access_token_is_replaced(fake, desk, ticket):
    fake.expire_credentials()
    desk.send(ticket)
    assert fake.replies(ticket) == ["Hello"]


def test_an_event_announces_a_public_comment_and_no_note(fake, desk, ticket):
    fake.staff_notes(ticket, "Looking")
    fake.staff_solves(ticket)
    told = [desk.zendesk.receive(each.headers, each.body) for each in fake.webhooks()]
    first = desk.read(ticket).entries[0].id
    assert [[(thread.id, thread.announced) for thread in each] for each in told] == [
        [(ticket, (first,))],
        [],
        [(ticket, ())],
        [(ticket, ())],
    ]
    assert desk.receive({"type": "zen:event-type:user.created", "detail": {"id": "5"}}) == []


@pytest.mark.parametrize(
    "body", [{"ticket_id": "12"}, {"id": 12}, {"ticket": {"id": "12"}}, {"ticket.id": "12"}]
)
def test_a_trigger_names_its_ticket(desk, body):
    assert [thread.id for thread in desk.receive(body)] == ["12"]


@pytest.mark.parametrize("id", ["../users/me", "{{ticket.id}}", "", "１２", None])
def test_a_ticket_id_must_be_digits(desk, id):
    with pytest.raises(InputError, match="ticket_id"):
        desk.receive({"ticket_id": id})
    with pytest.raises(PermanentError):
        desk.read(str(id))


def test_a_stale_or_wrongly_signed_webhook_is_refused(desk):
    with pytest.raises(BadSignature, match="clocks"):
        desk.receive({"id": 1}, age=600)
    desk.configure(webhook_secret="another")
    with pytest.raises(BadSignature, match="webhook_secret"):
        desk.receive({"id": 1})
    desk.configure(webhook_secret="")
    with pytest.raises(NotFound):
        desk.receive({"id": 1})


def test_ours_is_known_by_its_key_and_not_by_its_author(fake, desk, ticket):
    reply = desk.send(ticket)
    desk.send(ticket, key="k2", private=True)
    fake.staff_notes(ticket, "Mine")
    fake.staff_replies(ticket, "Hello")
    fake.other_writes(ticket, "Me too")
    fake.comment(ticket, "We got it", COLLEAGUE, channel="rule")
    fake.comment(ticket, "Transcript", SYSTEM)
    fake.customer_writes("Out of office", ticket, flags=(4,))
    entries = desk.read(ticket).entries
    assert [(entry.author, entry.key) for entry in entries] == [
        ("customer", None),
        ("deskhand", "k1"),
        ("deskhand", "k2"),
        ("staff", None),
        ("other", None),
        *[("automatic", None)] * 3,
    ]
    assert entries[1].id == reply.entry_id


def test_a_reply_whose_answer_was_lost_is_found(fake, desk, ticket):
    fake.faults.append("lose_answer")
    with pytest.raises(OutcomeUnknown):
        desk.send(ticket, "Hello,\n\n<b> & bye")
    found = desk.read(ticket).entries[-1]
    assert (found.key, found.body) == ("k1", "Hello,\n\n<b> & bye")


def test_optional_fields_may_be_absent(fake, desk, ticket):
    desk.send(ticket)
    held = fake.tickets[ticket]
    held.fields |= {"via": None, "subject": None}
    for record in (*held.comments, *held.audits):
        for name in ("via", "audit_id", "attachments", "events", "body"):
            record.pop(name, None)
    for comment in held.comments:
        del comment["metadata"]
    first, second = desk.read(ticket).entries
    assert (first.body, first.trust, second.key) == ("Where is my order?", "verified", "k1")


def test_audits_are_not_fetched_for_what_is_known(fake, desk, ticket):
    reply = desk.send(ticket)
    fake.customer_writes("Thanks", ticket)
    desk.read(ticket, {reply.entry_id})
    assert not [each for each in fake.calls if "audits" in each.path]


def test_staff_who_ask_are_customers_until_they_type_in_zendesk(fake, desk):
    id = fake.customer_writes("My own order", email="ada@shop.example")
    desk.send(id)
    fake.customer_writes("It is late", id, email="ada@shop.example")
    fake.comment(id, "I will take this", OWNER)
    assert desk.authors(id) == ["customer", "deskhand", "customer", "staff"]


@pytest.mark.parametrize(
    ("channel", "verified", "flags", "trust"),
    [
        ("email", False, (), "verified"),
        ("email", True, (0,), "addressed"),
        ("web", True, (2,), "addressed"),
        ("web", True, (), "verified"),
        ("web", False, (), "addressed"),
        ("api", False, (), "addressed"),
        ("chat", True, (), "claimed"),
        ("mobile_sdk", True, (), "claimed"),
        ("native_messaging", True, (3,), "claimed"),
    ],
)
def test_trust_follows_the_channel_and_the_flags(fake, desk, channel, verified, flags, trust):
    id = fake.customer_writes("Hi", channel=channel, verified=verified, flags=flags)
    assert desk.read(id).entries[0].trust == trust


def marked(flag, trusted):
    return {"flags": [flag], "flags_options": {str(flag): {"trusted": trusted}}}


@pytest.mark.parametrize(
    ("metadata", "trust"),
    [
        *(({"flags": [flag]}, "addressed") for flag in (11, 14, 17, 20, 21, 22, 99)),
        ({"trusted": False}, "addressed"),
        ({"flags": [5, 14], "trusted": True}, "addressed"),
        (marked(21, True), "addressed"),
        (marked(99, False), "addressed"),
        (marked(99, True), "verified"),
        ({"flags": [5, 16, 18], "trusted": True}, "verified"),
    ],
)
def test_mail_is_verified_only_if_zendesk_has_no_doubt_of_its_sender(fake, desk, metadata, trust):
    assert desk.read(fake.customer_writes("Hi", **metadata)).entries[0].trust == trust


@only("zendesk")
@pytest.mark.parametrize(("flags", "paid"), [([], ["100.00"]), ([14], [])])
def test_one_doubtful_comment_ends_automatic_refunds_on_its_ticket(joined, flags, paid):
    conversation = joined.start(call("ask_customer", question="Which order is it?"))
    assert joined.ticket.customer.verified
    joined.remote.customer_writes("Refund A1001.", conversation, flags=flags)
    joined.remote.customer_writes("It is late.", conversation)
    joined.settle(call("refund_order", order_id="A1001", reason="late"), *["Sorry."] * len(paid))
    reasons = [reason for each in joined.ticket.approvals for reason in each.reasons]
    assert joined.rig.paid() == paid
    assert reasons == ([] if paid else ["The customer's address is not verified."])


def test_a_doubtful_writer_with_somebody_copied_in_is_shown_nothing(fake, desk):
    id = fake.customer_writes("List my orders", flags=(0,))
    fake.other_writes(id, "And tell me too")
    assert desk.read(id).entries[0].trust == "claimed"


def test_a_ticket_reopened_in_mid_read_is_open(fake, desk, ticket, monkeypatch):
    fake.staff_solves(ticket)
    answer = fake.answer

    def customer_gets_in_first(request):
        if "comments" in request.path:
            fake.customer_writes("One more thing", ticket)
        return answer(request)

    monkeypatch.setattr(fake, "answer", customer_gets_in_first)
    thread = desk.read(ticket)
    assert (thread.state, thread.entries[-1].body) == ("open", "One more thing")


def test_a_chat_stays_unproven_unless_its_visitor_signed_in(fake, desk):
    id = fake.customer_writes("Hi", channel="chat")
    fake.customer_writes("By mail now", id)
    assert {entry.trust for entry in desk.read(id).entries} == {"claimed"}
    started = {"type": "ChatStartedEvent", "value": {"authenticated": True}}
    fake.tickets[id].audits[0]["events"].append(started)
    assert {entry.trust for entry in desk.read(id).entries} == {"verified"}


def test_pages_are_read_from_our_own_host_wherever_their_links_point(fake, desk, ticket):
    elsewhere = FakeZendesk()
    fake.links_to = elsewhere.url
    desk.send(ticket)
    for _ in range(7):
        fake.customer_writes("And?", ticket)
    try:
        assert desk.authors(ticket) == ["customer", "deskhand", *["customer"] * 7]
        assert elsewhere.calls == []
    finally:
        elsewhere.close()


def test_a_closed_ticket_is_solved_and_refuses_replies(fake, desk, ticket):
    fake.change(ticket, status="closed")
    assert desk.read(ticket).state == "solved"
    desk.write("set_state", ticket, "solved", "k")
    with pytest.raises(PermanentError, match="closed prevents ticket update"):
        desk.send(ticket)


def test_a_deleted_ticket_is_solved_and_empty(desk):
    thread = desk.read("404")
    assert (thread.state, thread.entries) == ("solved", ())


def test_a_reply_is_not_sent_over_one_that_was_not_seen(fake, desk, ticket):
    fake.staff_replies(ticket, "I have it")
    with pytest.raises(TransientError) as failure:
        desk.send(ticket)
    assert failure.type is TransientError
    assert fake.replies(ticket) == []


@pytest.mark.parametrize("team", [7, None])
@pytest.mark.parametrize("narrow_scope", [False, True])
def test_handing_over_keeps_tags_and_leaves_a_good_stamp(fake, desk, ticket, team, narrow_scope):
    fake.tags_need_wider_scope = narrow_scope
    desk.configure(team_id=team)
    desk.send(ticket, private=True)
    desk.write("hand_over", ticket, "k")
    desk.write("set_state", ticket, "people", "k")
    assert fake.calls[-1].body["ticket"]["safe_update"]
    assert (fake.tags(ticket), fake.team(ticket)) == ({"vip", "needs-human"}, team)
    assert (fake.notes(ticket), fake.replies(ticket)) == (["Hello"], [])


@pytest.mark.parametrize(
    ("has", "configured", "gets"),
    [(None, COLLEAGUE, COLLEAGUE), (COLLEAGUE, OWNER, COLLEAGUE), (None, None, OWNER)],
)
def test_solving_assigns_only_a_ticket_that_nobody_has(fake, desk, ticket, has, configured, gets):
    fake.change(ticket, assignee_id=has)
    desk.configure(assignee_id=configured)
    desk.read(ticket)
    desk.write("set_state", ticket, "solved", "k")
    fields = fake.tickets[ticket].fields
    assert (fields["status"], fields["assignee_id"]) == ("solved", gets)


@pytest.mark.parametrize(
    "text",
    [
        "Hi {{ticket.requester.phone}} {{{x}}} {% if a %}b{% endif %}",
        "![a](https://example.com/a.png) **b** <b>c</b> &amp; {{ticket.id}}",
        "Hello Mei,\n\nIt is late.  Sorry & thanks!\n\n\nAda",
        "#1001 has:\n\n  - 2*3*4  cm\n  - a_b_c",
    ],
)
def test_text_arrives_as_it_was_written(fake, desk, ticket, text):
    desk.send(ticket, text)
    assert fake.replies(ticket) == [text]


def test_a_reply_that_zendesk_would_cut_short_is_refused_and_a_note_is_not(fake, desk, ticket):
    with pytest.raises(PermanentError, match="64 kB"):
        desk.send(ticket, "好" * 22_000)
    desk.send(ticket, "好" * 22_000, private=True)
    assert (fake.replies(ticket), len(fake.notes(ticket))) == ([], 1)


def test_polling_starts_now_pages_and_keeps_its_place(fake, desk):
    since = now()
    fake.customer_writes("Just too old", at=since - timedelta(seconds=30))
    ids = [fake.customer_writes("New") for _ in range(4)]
    first = desk.poll(since)
    second = desk.poll(since, first.cursor)
    third = desk.poll(since, second.cursor)
    assert [thread.id for thread in (*first.threads, *second.threads)] == ids
    assert (first.more, second.more) == (True, False)
    assert (third.threads, third.cursor) == ([], second.cursor)


def test_a_backlog_is_paged_within_the_exports_own_limit(fake, desk):
    fake.page_size, fake.exports_per_minute, since = 1, 10, now()
    for _ in range(12):
        fake.customer_writes("New")
    polled = desk.poll(since)
    while polled.more:
        polled = desk.poll(since, polled.cursor)
    with pytest.raises(TransientError, match="Too many requests") as failure:
        desk.poll(since, polled.cursor)
    assert not isinstance(failure.value, RateLimited)
    assert failure.value.retry_after == 60


def test_check_passes_a_good_account_and_changes_nothing(fake, desk):
    assert desk.check() == []
    assert {each.method for each in fake.calls if "oauth" not in each.path} == {"GET"}


@pytest.mark.parametrize(
    ("keys", "user", "complaint"),
    [
        (BY_TOKEN | {"token": "wrong"}, {}, "anonymous. Check email and token"),
        ({"client_secret": "wrong"}, {}, "client_secret"),
        ({}, {"role": "end-user"}, "role end-user"),
        ({}, {"role": "agent", "role_type": 1}, "light agent"),
        ({}, {"role": "agent"}, "role agent and may not export"),
        ({"team_id": 8}, {}, r"team_id 8 is not a group.*7 \(Escalations\)"),
    ],
)
def test_check_names_what_is_wrong(fake, desk, keys, user, complaint):
    fake.users[OWNER] |= user
    desk.configure(**keys)
    with pytest.raises(PermanentError, match=complaint):
        desk.check()


def test_comments_that_go_on_past_the_page_limit_are_an_error(fake, desk, ticket, monkeypatch):
    monkeypatch.setattr("tickets.integrations.http.client.MAX_PAGES", 2)
    for _ in range(5):
        fake.customer_writes("And?", ticket)
    assert len(desk.read(ticket).entries) == 6
    fake.customer_writes("And?", ticket)
    with pytest.raises(PermanentError, match="over 2 pages"):
        desk.read(ticket)

import pytest

from tests.integrations.mail.letters import letter, multipart, part, read
from tickets.integrations.mail.parse import parse_mail

DAEMON = "MAILER-DAEMON@mx.test"
GROUP = (
    "Precedence: list",
    "Mailing-list: list support@shop.test; contact support+owners@shop.test",
    "List-ID: <support.shop.test>",
    "List-Post: <https://groups.google.com/a/shop.test/group/support>, <mailto:support@shop.test>",
    "List-Unsubscribe: <mailto:googlegroups-manage+1+unsubscribe@googlegroups.com>",
    "X-BeenThere: support@shop.test",
)
VIA = "\"'Mei' via Support\" <support@shop.test>"


def report(action):
    status = (
        f"Reporting-MTA: dns; mx.test\n\nAction: {action}\nStatus: 5.1.1\n"
        "Diagnostic-Code: smtp; 550 No such\n user"
    )
    return multipart(
        "report; report-type=delivery-status",
        part("text/plain", "Sorry."),
        part("message/delivery-status", status),
        part("text/rfc822-headers", "Message-ID: <ours@shop.test>"),
    )


@pytest.mark.parametrize(
    "header",
    [
        "Auto-Submitted: Auto-Replied (vacation)",
        "Auto-Submitted: auto-generated",
        "Return-Path: <>",
        "X-Autoreply: yes",
        "X-Autorespond: Order",
        "X-Apple-Action: VACATION",
        "Precedence: bulk",
        "Precedence: auto_reply",
        "Precedence: list",
        "List-Id: <news.other.test>",
        "List-Id: <it-support.shop.test>",
        "List-Unsubscribe: <https://other.test/leave?who=support@shop.test>",
        "Content-Type: multipart/report; report-type=feedback-report",
        "Content-Type: multipart/report; report-type=disposition-notification",
        "Content-Type: text/calendar; method=REPLY",
    ],
)
def test_a_header_marks_automatic_mail(header):
    assert read("Hi", header).automatic


@pytest.mark.parametrize(
    "local",
    ["postmaster", "Mailer-Daemon", "no_reply", "shop-noreply", "do-not-reply+1", "bounces"],
)
def test_robots_addresses_are_not_answered(local):
    assert read(sender=f"{local}@other.test").automatic


def test_our_own_mail_is_not_answered():
    assert read(sender="HELP@shop.test").automatic


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("Automatic reply: Your order", "Hi"),
        ("[EXT] Automatische Antwort: Bestellung", "Hi"),
        ("Réponse automatique : commande", "Hi"),
        ("自动回复：订单", "Hi"),
        ("Re: Your order [Auto-Reply]", "Hi"),
        ("Out of Office Re: Your order", "Hi"),
        ("Out of office: Your order", "Back on Monday."),
        ("Re: Your order", "I am out of the office with limited access to email."),
        ("Re: Your order", "This is an automated response. We will be in touch."),
        ("Read: Your order", "Your message was read on Monday."),
        ("Undeliverable: Your order", "Your message to li@home.test could not be delivered."),
        ("Re: Hello", "Your message could not be delivered to\nli@home.test"),
    ],
)
def test_words_mark_automatic_mail_that_has_no_headers(subject, body):
    assert read(body, subject=subject).automatic


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("my parcel was undeliverable", "Why?"),
        ("Undeliverable: my parcel", "It could not be delivered. Write to mei@home.test"),
        ("Delivery failed for my order", "Try 550 Main Street. mei@home.test"),
        ("Delivery failed", "Try 550 Main Street. mei@home.test"),
        ("Out of office next week, please deliver to my neighbour", "Thanks"),
        ("Out of office: please use the back door", "Away until May."),
        ("Out of office", "I am away until May, so hold my parcel."),
        ("Re: Your order", "I am out of the office until Monday. Can it come on Tuesday?"),
        ("Re: Automatic reply: Order", "I need a person."),
        ("Your automatic reply was useless", "I need a person."),
        ("不要自动回复", "转人工"),
        ("Auto: Dachbox", "Passt nicht."),
        ("Declined: my card", ""),
        ("Read: this is urgent", "Call me."),
        ("Fwd: Undelivered Mail Returned to Sender", "Your message to a@shop.test: user unknown"),
        ("Help", "Your message could not be delivered to a@shop.test\n\nI got this. Why?"),
    ],
)
def test_a_customer_who_sounds_like_a_robot_is_heard(subject, body):
    mail = read(body, "X-Auto-Response-Suppress: All", "Auto-Submitted: no", subject=subject)
    assert (mail.automatic, mail.bounce) == (None, None)


@pytest.mark.parametrize("local", ["noreen", "bounce.house", "bounce.house2024", "bruno.reply"])
def test_a_customer_with_a_similar_address_is_heard(local):
    assert read(sender=f"{local}@home.test").automatic is None


def test_a_customer_may_attach_a_bounce():
    body, header = report("failed")
    bounce = part("message/rfc822", f"From: {DAEMON}\n{header}\n\n{body}")
    mail = read(*multipart("mixed", part("text/plain", "Look"), bounce, boundary="outer"))
    assert (mail.automatic, mail.bounce, mail.text) == (None, None, "Look")


def test_a_final_failure_names_its_cause_and_our_mail():
    mail = read(*report("failed"), sender=DAEMON)
    assert (mail.bounce, mail.references) == ("5.1.1 550 No such user", ("<ours@shop.test>",))


def test_a_failure_is_read_from_plain_words():
    body = "This is a permanent error.\n  550 5.2.2 Mailbox full\n\nReceived: x\nIt is delayed."
    assert read(body, sender=DAEMON).bounce == "550 5.2.2 Mailbox full"


def test_a_delay_is_not_a_failure():
    for mail in (
        read(*report("delayed"), sender=DAEMON),
        read(*report("delivered"), sender=DAEMON),
        read("It could not be delivered yet. We will keep trying.", sender=DAEMON),
        read("Back soon.", "Return-Path: <>", subject="Automatic reply: Delivery failed"),
    ):
        assert mail.automatic
        assert mail.bounce is None


@pytest.mark.parametrize(
    "headers", [GROUP, ("Precedence: list", "X-MS-Exchange-Group-Expansion-Loop: help@shop.test")]
)
def test_our_own_group_is_not_a_list(headers):
    assert read("Hi", *headers).automatic is None
    assert parse_mail(letter("Hi", *headers)).automatic


@pytest.mark.parametrize(
    "origin", ["X-Original-From: Mei <mei@home.test>", "X-Original-Sender: mei@home.test"]
)
def test_the_writer_behind_our_group_is_the_sender_but_unproven(origin):
    passed = "Authentication-Results: mx.shop.test; dmarc=pass header.from=home.test"
    mail = read("Hi", passed, *GROUP, origin, sender=VIA)
    assert (mail.sender, mail.name) == ("mei@home.test", "Mei")
    assert (mail.automatic, mail.authenticated) == (None, False)


def test_a_stranger_cannot_name_another_writer():
    assert read("Hi", "X-Original-From: li@home.test").sender == "mei@home.test"


@pytest.mark.parametrize(
    "headers",
    [
        ("X-Original-From: noreply@other.test",),
        ("X-Original-From: help@shop.test",),
        (f"X-Original-Sender: {DAEMON}",),
        ("X-Original-From: mei@home.test", "Auto-Submitted: auto-replied"),
        ("X-Original-From: mei@home.test", "List-Id: <news.other.test>"),
        ("X-Original-From: mei@home.test", "List-Unsubscribe: <https://other.test/leave>"),
    ],
)
def test_automatic_mail_is_caught_behind_our_group(headers):
    assert read("Hi", *GROUP, *headers, sender=VIA).automatic

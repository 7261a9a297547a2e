import base64
import random
import time

import pytest

from tests.integrations.mail.letters import letter, multipart, part, read
from tickets.domain.tickets import Customer
from tickets.integrations.mail import parse
from tickets.integrations.mail.parse import parse_mail

HTML = "Content-Type: text/html"


@pytest.mark.parametrize(
    ("text", "written", "declared"),
    [
        ("朱镕基的订单 €", "gb18030", "GB2312"),
        ("注文はどこですか", "iso2022_jp", "ISO-2022-JP"),
        ("注文①", "cp932", "Shift_JIS"),
        ("“Größe” 5 €", "cp1252", "iso-8859-1"),
        ("Größe", "utf-8", "iso-8859-1"),
        ("Größe", "utf-8", "us-ascii"),
        ("Größe", "cp1252", "no-such-charset"),
        ("Größe", "utf-8", "zlib"),
        ("Заказ", "koi8-r", "koi8-r"),
        ("Größe", "utf-16", "utf-16"),
    ],
)
def test_text_is_read_despite_a_loose_charset(text, written, declared):
    mail = read(text.encode(written), f"Content-Type: text/plain; charset={declared}")
    assert (mail.text, mail.sender) == (text, "mei@home.test")


@pytest.mark.parametrize(
    "subject", ["订单".encode(), "订单".encode("gbk"), b"=?gb2312?B?tqm1pQ==?="]
)
def test_a_subject_may_be_encoded_or_raw(subject):
    raw = b"From: a@b.test\nContent-Type: text/plain; charset=gbk\nSubject: %b\n\nhi" % subject
    assert parse_mail(raw).subject == "订单"


def test_a_character_may_be_split_between_encoded_words():
    assert read(subject="=?utf-8?q?Gr=C3?=\n =?utf-8?q?=BC=0Ae?=").subject == "Grü e"


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf", b"From mei Mon May  4 10:00:00 2026\n"])
@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_files_are_read_however_they_were_saved(start, end):
    raw = start + letter(*multipart("mixed", part("text/plain", "One\nTwo")))
    mail = parse_mail(raw.replace(b"\n", end))
    assert (mail.sender, mail.name, mail.text) == ("mei@home.test", "Mei Lin", "One\nTwo")
    assert (mail.recipients, mail.original) == (("support@shop.test",), None)


def test_headers_after_a_broken_one_still_count():
    assert read("Hi", "X-A: 1", "broken line", *["X-B: 2"] * 20_000).sender == "mei@home.test"


@pytest.mark.parametrize(
    ("header", "sender"),
    [
        ("Lin, Mei <Mei@Home.test>", "mei@home.test"),
        ("mei@home.test <mei@home.test>", "mei@home.test"),
        ('"boss@shop.test" <mei@home.test>', "mei@home.test"),
        ("=?utf-8?q?=3Cboss=40shop.test=3E=2C?= <mei@home.test>", "mei@home.test"),
        ("mei@home.test, li@home.test", None),
        ("mei@home.test\nFrom: li@home.test", None),
        ("Mei <>", None),
        ("mei@localhost", None),
        ("(" * 3000, None),
    ],
    ids=range(9),
)
def test_the_sender_is_exactly_one_address(header, sender):
    mail = read(sender=header)
    assert (mail.sender, mail.automatic is None) == (sender, sender is not None)


def test_references_end_with_the_parent():
    mail = read("Hi", "References: <1@x> <3@x>\n <2@x>", "In-Reply-To: <3@x>", "Message-ID: 4@x")
    assert (mail.references, mail.message_id) == (("<1@x>", "<2@x>", "<3@x>"), "<4@x>")


def test_a_missing_id_is_made_from_the_bytes():
    assert read("a").message_id == read("a").message_id != read("b").message_id


def test_flowed_lines_are_joined():
    flowed = "Content-Type: text/plain; format=flowed"
    assert read("It came \nbroken.\n From me", flowed).text == "It came broken.\nFrom me"
    assert read("订单 \n号", f"{flowed}; delsp=yes").text == "订单号"


def test_html_is_read_when_the_plain_part_is_empty():
    parts = part("text/plain", " \n"), part("text/html", "<p>Size &amp; fit</p>")
    assert read(*multipart("alternative", *parts)).text == "Size & fit"


@pytest.mark.parametrize(
    "hidden",
    [
        '<div style="DISPLAY: none !important">x</div>',
        '<span style="font-size:0px">x<b>x</b>x</span>',
        '<span style="opacity:0">x</span>',
        '<div style="max-height:0;overflow:hidden">x</div>',
        '<style>.a{display:none}</style><p class="a">x</p>',
        "<p hidden>x</p><!-- x --><script>x</script>",
    ],
)
def test_hidden_text_is_dropped(hidden):
    assert read(f"<p>Hello</p>{hidden}there", HTML).text.split() == ["Hello", "there"]


@pytest.mark.parametrize(
    "page",
    [
        '<div style="font-size:0"><p style="font-size:14px">Order 7</p></div>',
        '<style>@media (max-width:9px){.a{display:none}}</style><p class="a">Order 7</p>',
        "<table><tr><td>Or&#1;der</td><td>7</td></tr></table>",
        '<?xml version="1.0" encoding="utf-8"?><html><body>Order</body></html> 7',
        f'<img src="data:image/png;base64,{"A" * 500_000}">Order 7',
        "<div>" * 300 + "Order 7",
    ],
    ids=range(6),
)
def test_visible_text_is_kept(page):
    assert read(page, HTML).text == "Order 7"


def test_attachments_are_listed_but_signatures_are_not():
    picture = base64.b64encode(b"12345").decode()
    mail = read(
        *multipart(
            "mixed",
            part("text/plain", "Look:"),
            part("image/png", picture, "Content-Transfer-Encoding: base64"),
            part("text/plain", "Broken."),
            part(
                "text/plain", "ab", "Content-Disposition: attachment; filename*=utf-8''%C3%A4.txt"
            ),
            part('application/pdf; name="../=?utf-8?q?=C3=B6?=.pdf"', "abc"),
            part("message/rfc822", "Subject: Order\n\nHi"),
            part("application/pkcs7-signature; name=smime.p7s", "x"),
            part("application/pgp-signature", "x"),
        )
    )
    assert mail.text == "Look:\n\nBroken."
    assert [(each.name, each.content_type, each.size) for each in mail.attachments] == [
        ("unnamed.png", "image/png", 5),
        ("ä.txt", "text/plain", 2),
        ("ö.pdf", "application/pdf", 3),
        ("Order.eml", "message/rfc822", 18),
    ]


def test_a_body_that_cannot_be_read_is_left_to_an_operator(monkeypatch):
    nested = "".join(
        f"--{n}\nContent-Type: multipart/mixed; boundary={n + 1}\n\n" for n in range(999)
    )
    mails = [
        read(nested, "Content-Type: multipart/mixed; boundary=0"),
        read("<b>" * 5000 + "a", HTML),
    ]
    monkeypatch.setattr(parse, "MAX_BYTES", 200)
    for mail in [*mails, read("a" * 200)]:
        assert (mail.sender, mail.text, mail.automatic) == ("mei@home.test", "", None)


@pytest.mark.parametrize("unit", ["On a ", "On 2026 a\n", "From: a\n", " ", ">", "<a ", "<td>a"])
def test_repetitive_mail_takes_little_time(unit):
    started = time.process_time()
    line = unit.strip("\n") * 10_000
    read(unit * 10_000, *([HTML] if "<" in unit else []), f"List-Id: {line}", subject=line)
    assert time.process_time() - started < 2


def test_damaged_mail_never_raises_and_can_be_stored():
    chance = random.Random(5)
    whole = letter(
        *multipart(
            "mixed",
            part("text/html; charset=utf-7", "<blockquote style='a'>+2AA-</blockquote>"),
            part("text/plain; format=flowed", "SGk=", "Content-Transfer-Encoding: base64"),
            part("image/png; name*0*=utf-8''a; name*1=b", "x"),
        ),
        "Authentication-Results: mx; dmarc=pass (a) header.from=home.test",
        subject="=?utf-8?b?w6Q=?=",
    )
    junk = [bytes([byte]) for byte in b'\0\xff\n\r "(<;*=\\@\x1b'] + [b"=?x?b?A?=", b"&#0;", b""]
    for _ in range(500):
        raw = bytearray(whole)
        for _ in range(chance.randint(1, 12)):
            at = chance.randrange(len(raw))
            raw[at : at + chance.randint(0, 3)] = chance.choice(junk)
        mail = parse_mail(bytes(raw), authserv_id="mx")
        names = [each.name for each in mail.attachments]
        assert b"\0" not in f"{mail.text}{mail.subject}{mail.name}{''.join(names)}".encode()
        assert mail.sender or mail.automatic
        Customer(email=mail.sender, name=mail.name)

import csv
import json
from pathlib import Path

import pytest

from tickets.domain.errors import InputError
from tickets.domain.tickets import MAX_BODY_CHARS, Customer, NewTicket
from tickets.integrations.files import records
from tickets.integrations.files.tickets import read_tickets

MEI = "mei@example.com"
TWO = [
    NewTicket(external_id="1", body="Hello, all\nBye", customer=Customer(email=MEI)),
    NewTicket(external_id="2", body="你好"),
]
CSV = f'id,email,body\n1,{MEI},"Hello, all\nBye"\n2,,你好\n'
ROWS = [{"id": 1, "email": MEI, "body": "Hello, all\nBye"}, {"id": "2", "body": "你好"}]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def read(content: str, name: str = "t.csv", **columns: str) -> list[NewTicket]:
    Path(name).write_bytes(content.encode())
    return read_tickets(Path(name), types=["refund", "order_query", "Task"], columns=columns)


def refusal(content: str, name: str = "t.csv", **columns: str) -> str:
    with pytest.raises(InputError) as caught:
        read(content, name, **columns)
    return str(caught.value)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", CSV),
        ("t.CSV", "\ufeff" + CSV.replace("\n", "\r\n")),
        ("t.csv", CSV.replace("\n", "\r")),
        ("t.csv", "Tickets, May\nDescription,Weekly export\n,,\n\n" + CSV + ",,\n\n"),
        ("t.csv", CSV.replace("2,,", "id,email,body\n2,,")),
        ("t.csv", f'sep=^\nid^email^body\n1^{MEI}^"Hello, all\nBye"\n2^^你好'),
        ("t.csv", f'ID; E-Mail; BODY\n1.0; {MEI}; "Hello, all\nBye";\n2; N/A; 你好\0;'),
        ("t.csv", CSV.replace("id,email,body", "工单号,邮箱,问题描述")),
        ("t.tsv", f'id\temail\tbody\n1\t{MEI}\t"Hello, all\nBye"\n2\t\t你好'),
        ("t.txt", CSV.replace("id,email,body", "Ticket ID,Requester email,Message")),
        ("t.json", json.dumps(ROWS, indent=2)),
        ("t.json", json.dumps({"message": "ok", "errors": [], "tickets": ROWS})),
        ("t.json", json.dumps({"export": ROWS})),
        ("t.jsonl", "\n\n".join(map(json.dumps, ROWS))),
        ("t.jsonl", "\n".join(json.dumps(row, indent=2) for row in ROWS)),
        ("t.txt", "\n".join(map(json.dumps, ROWS))),
    ],
)
def test_every_way_of_saving_gives_the_same_tickets(name: str, content: str) -> None:
    assert read(content, name) == TWO


def test_a_ticket_with_comments_is_one_ticket() -> None:
    content = json.dumps({"body": "Hi", "comments": [{"body": "a"}, {"body": "b"}]})
    assert read(content, "t.json") == [NewTicket(body="Hi")]


def test_two_lists_of_tickets_are_refused() -> None:
    assert "more than one list" in refusal(json.dumps({"open": ROWS, "shut": ROWS}), "t.json")


def test_the_http_shape_is_read() -> None:
    ticket = NewTicket(
        body="Hi", external_id="7", customer=Customer(email=MEI, name="Mei", verified=False)
    )
    assert read(ticket.model_dump_json(), "t.json") == [ticket]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", "body,Verified\nHi,FALSE"),
        ("t.csv", "body,customer.verified\nHi,no"),
        ("t.json", '{"body": "Hi", "verified": 0}'),
        ("t.json", '{"body": "Hi", "verified": true, "customer": {"verified": false}}'),
        ("t.json", '{"body": "Hi", "verified": false, "customer": {"verified": true}}'),
    ],
)
def test_verified_false_is_never_lost(name: str, content: str) -> None:
    assert read(content, name)[0].customer.verified is False


@pytest.mark.parametrize(
    ("content", "email", "name"),
    [
        (f"body,email\nHi,Mei <{MEI}>", MEI, "Mei"),
        (f"body,email,name\nHi,M <{MEI}>,Mei Chen", MEI, "Mei Chen"),
        (f"Description,Requester,Requester email\nHi,Mei,{MEI}", MEI, "Mei"),
        (f"Description,Requester\nHi,{MEI}", MEI, None),
        (f"Description,Full name,Contact ID\nHi,Mei,{MEI}", MEI, "Mei"),
        ("Description,Contact ID\nHi,4711", None, None),
        ("Description,Contact ID\nHi,@mei", None, None),
    ],
)
def test_the_customer_comes_from_helpdesk_columns(
    content: str, email: str | None, name: str | None
) -> None:
    assert read(content)[0].customer == Customer(email=email, name=name)


def test_the_exact_name_beats_an_alias() -> None:
    assert read("Description,Body,Message\na,b,c")[0].body == "b"


def test_columns_can_be_picked_and_ignored() -> None:
    content = f"Words,body,Requester,type\na,b,{MEI},odd"
    assert read(content, body="words", email="", type="") == [NewTicket(body="a")]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"email": "Post"}, "there is no 'Post' column"),
        ({"colour": "body"}, "'colour' is not one of body, id"),
        ({"body": ""}, "body is required"),
    ],
)
def test_a_wrong_column_choice_is_refused(columns: dict[str, str], cause: str) -> None:
    assert cause in refusal("body\nHi", **columns)


def test_the_subject_stands_in_for_an_empty_body() -> None:
    assert read("subject,body\nHelp,") == [NewTicket(subject="Help", body="Help")]


def test_types_take_their_configured_spelling() -> None:
    tickets = read("body,type\na,Order-Query\nb,ORDER query\nc,Feature Request\nd,task\ne,")
    assert [t.type for t in tickets] == ["order_query", "order_query", None, "Task", None]


def test_without_types_the_column_is_ignored() -> None:
    Path("t.csv").write_text("body,type,Type\nHi,odd,other")
    assert read_tickets(Path("t.csv"), types=None) == [NewTicket(body="Hi")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Id,Subject,Via\n1,Help,Message", "line 1: there is no body column (found 'Id', 'Sub"),
        ("Nr,Via\n1,Message\n2,Mail", "line 1: there is no body column"),
        ("Description,Message\na,b", "line 1: both 'Description' and 'Message' could be the body"),
        ("body,type\nHi,odd", "line 2: type 'odd' is unknown; use one of the known types (Task, o"),
        ('id,body\n1,"a\nb"\n2,', "line 4: body is empty"),
        ("body,email\nHi,mei", "line 2: email 'mei' is not an e-mail address"),
        (f'body,email\nHi,"b@x.org, M <{MEI}>"', "more than one address"),
        (f"body,From,Requester\nHi,b@x.org,{MEI}", "hold different addresses"),
        ("body,verified\nHi,maybe", "line 2: verified 'maybe' is neither"),
        ("id,body\n1,a\n1,b", "line 3: id '1' belongs to another ticket, on line 2"),
        ("id,body\n1,Hi, all", "line 2: the row has 3 cells but the header has 2"),
        ("id,body,,\n1,Hi, all,", "line 2: the row has 4 cells but the header has 2"),
        ("id,body,note\n1,a,\n2,Hi, all,", "line 3: the row has 4 cells"),
        ('id,body\n1,"a\n2,b\n', "line 2: a quote is not closed properly and runs on to line 3"),
        ('id,body\n1,"a\n2,"b"\n', "line 2: a quote is not closed"),
        ('id,body\n1,"a\n2,b\n3,my TV is 27"\n', "line 2: a quote is not closed"),
        ("", "the file is empty"),
        ("id,body\n", "holds no tickets"),
    ],
)
def test_a_bad_table_names_line_and_cause(content: str, message: str) -> None:
    assert message in refusal(content)


@pytest.mark.parametrize(
    "body", ["Hello\nThanks, Mei", "Send\n2, please", "See\nName;Email;Subject;Message\na;b;c;d"]
)
def test_a_body_that_resembles_rows_is_kept_whole(body: str) -> None:
    with Path("t.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["id", "body"], ["1", body]])
    assert [t.body for t in read_tickets(Path("t.csv"), types=None)] == [body]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"n": 2,\n"tickets": [\n{"body": "a"},\n\n{"body": ""}]}', "line 5: body is empty"),
        ('[\n{"body": "a"},\n7]', "line 3: expected an object"),
        ('[\n{"body": "a"}\n{"body": "b"}]', "line 3: not valid JSON"),
        ('{"body": {"text": "a"}, "subject": "s"}', "line 1: body must be text"),
        ('{"body": "a", "verified": false, "verified": true}', "both 'verified' and 'verified'"),
        ('{"body": "\\ud83d"}', "line 1: body"),
        ('{"body": 1e99999999999999999999}', "out of range"),
        ('[{"subject": "a"}]', "there is no body column"),
        pytest.param("[" * 200_000, "nested too deeply", id="deep"),
    ],
)
def test_bad_json_names_line_and_cause(content: str, message: str) -> None:
    assert message in refusal(content, "t.json")


def test_json_lines_are_checked_past_a_broken_one() -> None:
    lines = refusal('{"body": ""}\n{"body": "a"\n\n{"body": "b"}\nx', "t.jsonl").splitlines()
    assert [line.split(":")[0] for line in lines] == [f"t.jsonl, line {n}" for n in (1, 2, 5)]


def test_twenty_bad_rows_are_listed_and_the_rest_counted() -> None:
    lines = refusal("body,email\n" + "Hi,nobody\n" * 25).splitlines()
    assert lines[19].startswith("t.csv, line 21: ")
    assert lines[20:] == ["t.csv: and 5 more bad rows"]


def test_only_the_body_is_limited_to_its_length() -> None:
    assert read(f"body,html\n{'a' * MAX_BODY_CHARS},{'b' * 200_000}")
    assert "line 2: body is longer than 50,000 characters" in refusal(f"body\n{'a' * 200_000}")


def test_too_large_a_file_is_refused(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(records, "MAX_ROWS", 2)
    assert "more than 2 rows" in refusal("body\na\nb\nc")
    monkeypatch.setattr(records, "MAX_FILE_BYTES", 2**20)
    assert "over 1 MiB" in refusal("a" * (2**20 + 1))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gone.csv", "gone.csv: No such file"),
        (".", "is a directory"),
        ("book.xlsx", "save it as CSV UTF-8"),
        ("latin.csv", "latin.csv, line 2: the text is not UTF-8"),
    ],
)
def test_what_is_not_a_text_file_is_refused(name: str, message: str) -> None:
    Path("book.xlsx").write_bytes(b"PK\x03\x04")
    Path("latin.csv").write_bytes("body\ncafé".encode("latin-1"))
    with pytest.raises(InputError, match=message):
        read_tickets(Path(name), types=None)

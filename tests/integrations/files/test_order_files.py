import csv
import json
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

import pytest

from tickets.domain.errors import InputError
from tickets.domain.orders import Item, Order
from tickets.integrations.files.orders import read_orders

ROW = {"id": "#A1", "email": "mei@example.com", "status": "shipped", "currency": "USD", "total": 5}
ORDER = Order(
    id="#A1",
    customer_email="mei@example.com",
    status="cancelled",
    currency="USD",
    total=Decimal("20.10"),
    items=(Item(id="7", name="Boots", quantity=2, price=Decimal("10.05")),),
    placed_at=datetime(2024, 1, 2, tzinfo=UTC),
)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def read(content: str, name: str) -> list[Order]:
    Path(name).write_text(content, encoding="utf-8")
    return read_orders(Path(name))


def table(*changes: dict[str, str]) -> list[Order]:
    rows = [{**ROW, "id": f"A{number}", **change} for number, change in enumerate(changes)]
    with Path("o.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return read_orders(Path("o.csv"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("o.jsonl", ORDER.model_dump_json()),
        ("o.json", json.dumps(ORDER.model_dump(mode="json") | {"refunded": None}, indent=1)),
        ("o.json", f'{{"status": "ok", "orders": [{ORDER.model_dump_json()}]}}'),
        (
            "o.csv",
            "Orders\nOrder Number;E-mail;Status;Currency;Order total;Order date;Items\n"
            '#A1;mei@example.com;CANCELED;usd;20,10;2 Jan 2024;"[{""id"": 7, ""name"": ""Boots"",'
            ' ""qty"": 2, ""price"": 10.05}]"',
        ),
    ],
)
def test_every_format_gives_the_same_order(name: str, content: str) -> None:
    assert read(content, name) == [ORDER]


@pytest.mark.parametrize(
    ("number", "total"), [("999999999999.99", "999999999999.99"), ("0.30000000000000004", "0.30")]
)
def test_json_numbers_are_exact(number: str, total: str) -> None:
    assert str(read(json.dumps(ROW).replace("5}", number + "}"), "o.json")[0].total) == total


@pytest.mark.parametrize(
    ("written", "currency", "total"),
    [
        ("$1,234.50", "USD", "1234.50"),
        ("1.234,5 €", "EUR", "1234.50"),
        ("1\u202f234,50", "EUR", "1234.50"),
        ("CHF 1'234.50", "CHF", "1234.50"),
        ("1,23,456", "INR", "123456.00"),
        ("￥１,２３４", "JPY", "1234"),
        ("1.234", "KWD", "1.234"),
        ("2.00050E+03", "ＵＳＤ", "2000.50"),
        (".5", "USD", "0.50"),
    ],
)
def test_amounts_are_read_as_written(written: str, currency: str, total: str) -> None:
    assert str(table({"total": written, "currency": currency})[0].total) == total


def test_other_rows_settle_the_decimal_mark() -> None:
    assert table({"total": "1.234"}, {"total": "5,50"})[0].total == 1234
    assert table({"total": "1,234"}, {"total": "5.50"})[0].total == 1234


@pytest.mark.parametrize(
    ("written", "moment"),
    [
        ("2024/3/4", "2024-03-04T00:00:00+00:00"),
        ("2024年3月4日 10:30", "2024-03-04T10:30:00+00:00"),
        ("March 4, 2024 2:05 PM", "2024-03-04T14:05:00+00:00"),
        ("4-Mar-24", "2024-03-04T00:00:00+00:00"),
        ("25.03.2024", "2024-03-25T00:00:00+00:00"),
        ("3/3/24", "2024-03-03T00:00:00+00:00"),
        ("2024-03-04 10:30:00 -0500", "2024-03-04T10:30:00-05:00"),
        ("2024-03-04 10:30 GMT+8", "2024-03-04T10:30:00+08:00"),
        ("2024-03-04 10:30 UTC", "2024-03-04T10:30:00+00:00"),
    ],
)
def test_dates_are_read_as_written(written: str, moment: str) -> None:
    assert table({"placed_at": written})[0].placed_at == datetime.fromisoformat(moment)


@pytest.mark.parametrize(("other", "month"), [("25/02/2024", 2), ("02/25/2024", 1)])
def test_other_rows_settle_day_and_month(other: str, month: int) -> None:
    placed = table({"placed_at": "01/02/2024"}, {"placed_at": other})[0].placed_at
    assert placed == datetime(2024, month, 3 - month, tzinfo=UTC)


def test_rows_that_disagree_settle_nothing() -> None:
    bad, *_ = table(*({"placed_at": date} for date in ("1/2/2024", "25/2/2024", "2/25/2024")))
    assert (bad.line, "day or the month first" in bad.problem) == (2, True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"total": "1.234"}, "total '1.234' could have .* write 1234.00 or 1.23"),
        ({"total": "1.2345"}, "more decimals than USD"),
        ({"total": "1.23E+03"}, "may be rounded"),
        ({"total": "-5"}, "not an amount"),
        ({"total": "1,2,3"}, "not an amount"),
        ({"total": "€5"}, "not in the order's currency"),
        ({"total": ""}, "total is missing"),
        ({"placed_at": "01/02/2024"}, "'01/02/2024' .* write 2024-02-01 or 2024-01-02"),
        ({"placed_at": "March 4"}, "not a whole date"),
        ({"placed_at": "31/02/2024"}, "not a whole date"),
        ({"placed_at": "45418"}, "not a whole date"),
        ({"placed_at": "2024-03-04 10:30 CST"}, "known time zone"),
        ({"status": "lost"}, "status 'lost' is not one of processing"),
        ({"currency": "$"}, "three-letter code"),
        ({"id": "1.23457E+11"}, "rounded by a spreadsheet"),
        ({"items": "Boots"}, "items: not valid JSON"),
        ({"items": '[{"id": 1, "name": "a", "quantity": 1}]'}, "items: price is missing"),
    ],
)
def test_a_bad_order_names_line_and_cause(change: dict[str, str], message: str) -> None:
    with pytest.raises(InputError, match=f"^o.csv, line 2: .*{message}"):
        table(change)


def test_two_spellings_of_one_order_are_refused() -> None:
    with pytest.raises(InputError, match="line 3: order 'w1' is also on line 2"):
        table({"id": "#W1"}, {"id": "w1"})


def test_a_missing_column_is_named_once() -> None:
    with pytest.raises(InputError, match=r"^o.csv, line 1: there is no currency column.*$"):
        read("id,email,status,total\n1,,shipped,5\n2,,shipped,5", "o.csv")

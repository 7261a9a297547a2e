import pytest

from tests.integrations.mail.letters import letter
from tickets.integrations.mail.parse import parse_mail

PASS = "dmarc=pass header.from=home.test"


def trusted(*results, authserv_id="mx.shop.test"):
    raw = letter("Hi", *(f"Authentication-Results: {each}" for each in results))
    return parse_mail(raw, authserv_id=authserv_id).authenticated


@pytest.mark.parametrize(
    "results",
    [
        f"mx.shop.test; {PASS}",
        "MX.shop.test 1;\n spf=pass (a; (b) c);\n dmarc = PASS (p=REJECT) header.from=Home.test",
        'mx.shop.test; dkim=pass header.b="a;b"; dmarc=pass header.from="home.test";',
    ],
)
def test_our_providers_pass_is_trusted(results):
    assert trusted(results)
    assert not trusted(results, authserv_id=None)


@pytest.mark.parametrize(
    "results",
    [
        f"mx.other.test; {PASS}",
        f"mx.shop.test.other.test; {PASS}",
        f"(mx.shop.test) mx.other.test; {PASS}",
        f"spf=pass; {PASS}",
        "mx.shop.test; dmarc=fail header.from=home.test",
        "mx.shop.test; dmarc=bestguesspass header.from=home.test",
        "mx.shop.test; dmarc=pass header.from=other.test",
        "mx.shop.test; dmarc=pass (header.from=home.test)",
        "mx.shop.test; dmarc=pass; dkim=pass header.from=home.test",
        'mx.shop.test; dmarc=pass reason=" header.from=home.test "',
        f"mx.shop.test; spf=pass (x; {PASS}; )",
        f"mx.shop.test; spf=pass (x (y) \\); {PASS}; )",
        f'mx.shop.test; spf=pass smtp.mailfrom="x\\"; {PASS}; "@other.test',
        f"mx.shop.test; spf=pass (x); {PASS}; y)",
        f"mx.shop.test; {PASS}; dmarc=fail header.from=home.test",
        f"mx.shop.test; {PASS}; {' ' * 5000} dmarc=fail",
    ],
    ids=range(16),
)
def test_anything_else_is_not(results):
    assert not trusted(results)


def test_only_the_topmost_header_counts():
    assert not trusted("mx.shop.test; dmarc=none", f"mx.shop.test; {PASS}")
    assert not trusted("mx.other.test; none", f"mx.shop.test; {PASS}")


def test_microsoft_365_has_no_id():
    results = "spf=pass (sender IP is 192.0.2.1);dmarc=pass action=none header.from=home.test;"
    assert trusted(results, authserv_id="microsoft365")
    assert not trusted(f"microsoft365; {PASS}", authserv_id="microsoft365")
    assert not trusted("spf=fail", results, authserv_id="microsoft365")

from decimal import Decimal

import pytest

from tests.web.console.conftest import Visitor, fields, hire
from tickets.operators import accounts


def standing(rig, name):
    return next((a.role, a.disabled) for a in accounts.accounts(rig.desk) if a.name == name)


@pytest.mark.parametrize("since", [("admin", True), ("viewer", False)])
def test_a_page_that_was_opened_earlier_undoes_nothing(rig, since):
    hire(rig, "al", "admin", Decimal(50))
    bo = Visitor(rig, "bo", "admin")
    form = fields(bo.get("/team"), "team/operator") | {"ceiling": "70"}
    if since[1]:
        accounts.disable(rig.desk, "al", by="cy")
    else:
        accounts.save_operator(rig.desk, "al", "viewer", Decimal(50), None, by="cy")
    refused = bo.post("/team/operator", data=form)
    assert (refused.status_code, standing(rig, "al")) == (409, since)
    assert bo.post("/team/operator", data=fields(refused, "team/operator")).status_code == 303
    assert standing(rig, "al") == (since[0], False)


def test_a_refused_form_keeps_what_was_chosen_but_no_password(rig):
    bo = Visitor(rig, "bo", "admin")
    chosen = {"name": "a b", "role": "viewer", "ceiling": "5"}
    refused = bo.submit("/team/operator", **chosen, password="a long enough secret", new="")
    assert fields(refused, "team/operator", -1) == {"csrf": bo.csrf, **chosen, "password": ""}

    hire(rig, "al")
    form = fields(bo.get("/team"), "team/operator") | {"role": "viewer", "password": "short"}
    assert fields(bo.post("/team/operator", data=form), "team/operator")["role"] == "viewer"

    chosen = {"name": "a b", "scope": "approve", "ceiling": "5"}
    assert fields(bo.submit("/team/key", **chosen), "team/key") == {"csrf": bo.csrf, **chosen}

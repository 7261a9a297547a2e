"""Order numbers in running text."""

import re

from tickets.domain.normal_form import normalised

_ORDER_ID = re.compile(
    r"""(?<![A-Za-z0-9@._$€£¥/=-])(?:
        (?:order(?:\s(?:number|no\.?|id))?(?:\sis)?|订单号?是?|訂單號?是?)[\s:]{0,3}
            (?P<named>\#?[A-Z]{0,6}-?\d{3,20}(?:-\d{1,10}){0,3})
        | (?P<shaped>(?:\#[A-Z]{0,6}|[A-Z]{1,4})-?\d{3,20}(?:-\d{1,10}){0,3})
    )(?![A-Za-z0-9@]|[.,]\d)""",
    re.IGNORECASE | re.VERBOSE,
)


def find_order_ids(text: str) -> list[str]:
    """What looks like one (`A1001`, `#1001`, `order 1001`), in order and without repeats."""
    matches = _ORDER_ID.finditer(normalised("NFKC", text))
    return list(dict.fromkeys(match["named"] or match["shaped"] for match in matches))

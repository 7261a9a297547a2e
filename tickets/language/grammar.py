"""What the grammar of each language gives to the claim finder.

Patterns read normalised text in which each sum of money is a single ¤.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, NamedTuple

Kind = Literal["refund", "return", "cancellation"]


class Stage(Enum):
    """How far a statement says that things have come."""

    PROMISED = auto()
    SUBMITTED = auto()
    SENT = auto()


class Statement(NamedTuple):
    """A predicate about a refund, return or cancellation, and where it is in its clause."""

    kind: Kind
    stage: Stage
    at: int


@dataclass(frozen=True)
class Grammar:
    """The statements of a language, and the words that keep them from being claims."""

    # Takes a clause and the text before it, where a missing subject is to be found.
    statements: Callable[[str, str], Iterator[Statement]]
    # A clause that asks.
    question: re.Pattern[str]
    # Nothing from here to the end of the clause is asserted.
    unasserted: re.Pattern[str]
    # A promise in the same sentence depends on something, or is general policy.
    condition: re.Pattern[str]
    # Looks like a condition or a negation, but is only politeness.
    courtesy: re.Pattern[str]
    # The reply asks for the customer's consent.
    go_ahead: re.Pattern[str]
    # A sum that is something other than the amount refunded; each match holds the ¤.
    other_sum: re.Pattern[str]
    # A clause that does nothing but give the amount.
    amount_only: re.Pattern[str]
    # Words that claim something unless they are hedged. Each group is named after a `Kind`.
    idiom: re.Pattern[str]
    # Any sign of a negation, a wish, a possibility or a general rule.
    hedge: re.Pattern[str]

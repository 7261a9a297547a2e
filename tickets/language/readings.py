"""What a reader says of a text. A reader only describes, and other code decides."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from tickets.language.amounts import Sum
from tickets.language.grammar import Kind

Money = Literal["none", "now", "later", "unread"]


@dataclass(frozen=True)
class MessageReading:
    """Of a customer's new messages."""

    language: str | None = None
    english: str = ""
    """A model's translation, if the language has no grammar here."""
    type: str | None = None
    wants_person: bool = False
    urgent_topic: str | None = None
    consent: bool | None = None
    """The answer to the question that code asked."""
    says_more: bool = False
    """Beside that answer there is something for the agent to read."""
    only_thanks: bool = False
    spam: bool = False
    money: Money = "none"
    """When they want money back. With `unread`, nobody could tell whether they set a condition."""
    sums: tuple[Decimal, ...] = ()


@dataclass(frozen=True)
class Claim:
    """A reply's assertion that something was done or is coming."""

    kind: Kind | Literal["change"]
    sent: bool
    """It is done, as against submitted, approved or promised."""
    amounts: tuple[Sum, ...]
    sentence: str
    about: frozenset[str] = frozenset()
    """The subjects of a change, as far as words tell."""
    tool: str | None = None
    """The shop's tool that did it, by a model's reading. Empty if that found none."""


@dataclass(frozen=True)
class ReplyReading:
    language: str | None = None
    english: str = ""
    asks: bool = False
    promises_person: bool = False
    promises_later: bool = False
    claims: tuple[Claim, ...] = ()
    unsupported: str = ""
    """A statement of policy or fact that nothing the agent has read bears out."""
    unread: bool = False
    """It is in a language with no grammar here, and no model has read it."""

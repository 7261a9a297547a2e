"""Recognising a report about delivery, and reading the cause of a failure from it."""

import re

from tickets.integrations.mail.charsets import decode
from tickets.integrations.mail.mime import Tree
from tickets.language.mail.phrases import any_of

_MAX_REPORT = 20_000
_MAX_CAUSE = 200
_UNEXPLAINED = "The mail could not be delivered."

_STATUS_TYPES = ("message/delivery-status", "message/global-delivery-status")
_RETURNED_TYPES = ("message/rfc822", "text/rfc822-headers", "message/global")
_SUBJECT = re.compile(any_of("bounce_subject"), re.I)
_STOCK_SUBJECT = re.compile(any_of("stock_bounce_subject"), re.I)
_FAILED = re.compile(any_of("delivery_failed"), re.I)
_CAUSE = re.compile(any_of("failure_cause"), re.I)
_MAIL_TALK = re.compile(r"your (?:message|e?-?mail)|message that you sent|mailbox|smtp|user", re.I)
_DELAYED = re.compile(any_of("delivery_not_failed"), re.I)
_GAVE_UP = re.compile(r"permanent|giv(?:en|ing) up|not going to try again", re.I)
_CODE = re.compile(r"(?<![\w.-])(?:55\d[ :-]|5\.\d\.\d{1,3}(?!\.?\d))")
_COPY = re.compile(r"^(?:received|return-path|message-id|dkim-signature):", re.I | re.M)
_MESSAGE_ID = re.compile(r"^message-id:\s{0,20}(<[!-;=?-~]{1,500}>)", re.I | re.M)


def has_bounce_subject(subject: str) -> bool:
    return bool(_SUBJECT.search(subject))


def has_stock_subject(subject: str) -> bool:
    """Whether it is one that only mail servers write."""
    return bool(_STOCK_SUBJECT.match(subject))


def reads_like_bounce(text: str) -> bool:
    """Whether it has a server's words about an address. A parcel can be undeliverable too."""
    report = text[:_MAX_REPORT]
    failed = any(pattern.search(report) for pattern in (_CODE, _CAUSE, _FAILED))
    return failed and "@" in report and bool(_MAIL_TALK.search(report))


def has_status_part(tree: Tree) -> bool:
    return any(part.type in _STATUS_TYPES for part in tree.walk())


def final_failure(tree: Tree, subject: str, text: str) -> str | None:
    """The cause, given that the mail is from a mail system. None for a delay or a success."""
    status = _contents(tree, _STATUS_TYPES)
    # The returned mail's own words say nothing about its fate.
    report = _COPY.split(text[:_MAX_REPORT], maxsplit=1)[0]
    recipients = [block for block in re.split(r"\n\n", status or report) if _field(block, "action")]
    for block in recipients:
        if _field(block, "action").lower().startswith(("failed", "failure", "expired", "error")):
            code = _field(block, "status").partition(" ")[0]
            diagnostic = re.sub(r"^[\w-]+; ?", "", _field(block, "diagnostic-code"))
            diagnostic = diagnostic or _cause(report) or _UNEXPLAINED
            return _short(diagnostic if code in diagnostic else f"{code} {diagnostic}")
    # What follows the colon is our own subject, which may well be about a delayed parcel.
    heading = subject.partition(":")[0]
    if recipients or _DELAYED.search(heading) or subject.lower().startswith("warning: could not"):
        return None
    if _DELAYED.search(report[:1000]) and not _GAVE_UP.search(report[:1000]):
        return None
    if cause := _cause(report):
        return _short(cause)
    failed = "x-failed-recipients" in tree.part.headers or has_bounce_subject(subject)
    return _UNEXPLAINED if failed or _FAILED.search(report) else None


def returned_id(tree: Tree, text: str) -> str | None:
    """The Message-ID of the mail that came back."""
    found = _MESSAGE_ID.search(_contents(tree, _RETURNED_TYPES)) or _MESSAGE_ID.search(text)
    return found[1] if found else None


def _cause(report: str) -> str | None:
    lines = report.split("\n")
    telling = (line for sign in (_CODE, _CAUSE) for line in lines if sign.search(line))
    return next(telling, None)


def _contents(tree: Tree, types: tuple[str, ...]) -> str:
    part = next((part for part in tree.walk() if part.type in types), None)
    return decode(part.content(_MAX_REPORT), None).replace("\r", "") if part else ""


def _field(block: str, name: str) -> str:
    found = re.search(rf"^{name}:(.*(?:\n[ \t].*)*)", block, re.I | re.M)
    return " ".join(found[1].split()) if found else ""


def _short(cause: str) -> str:
    return " ".join(cause.split())[:_MAX_CAUSE]

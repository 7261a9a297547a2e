"""Reading from a report about delivery which mail failed, and why."""

import re

from tickets.integrations.mail.charsets import decode
from tickets.integrations.mail.mime import Tree
from tickets.language.mail import bounces as words

_MAX_CAUSE = 200
_UNEXPLAINED = "The mail could not be delivered."

_STATUS_TYPES = ("message/delivery-status", "message/global-delivery-status")
_RETURNED_TYPES = ("message/rfc822", "text/rfc822-headers", "message/global")
_COPY = re.compile(r"^(?:received|return-path|message-id|dkim-signature):", re.I | re.M)
_MESSAGE_ID = re.compile(r"^message-id:\s{0,20}(<[!-;=?-~]{1,500}>)", re.I | re.M)


def has_status_part(tree: Tree) -> bool:
    return any(part.type in _STATUS_TYPES for part in tree.walk())


def final_failure(tree: Tree, subject: str, text: str) -> str | None:
    """The cause, given that the mail is from a mail system. None for a delay or a success."""
    status = _contents(tree, _STATUS_TYPES)
    # The returned mail's own words say nothing about its fate.
    report = _COPY.split(text[: words.MAX_REPORT], maxsplit=1)[0]
    recipients = [block for block in re.split(r"\n\n", status or report) if _field(block, "action")]
    for block in recipients:
        if _field(block, "action").lower().startswith(("failed", "failure", "expired", "error")):
            code = _field(block, "status").partition(" ")[0]
            diagnostic = re.sub(r"^[\w-]+; ?", "", _field(block, "diagnostic-code"))
            diagnostic = diagnostic or words.stated_cause(report) or _UNEXPLAINED
            return _short(diagnostic if code in diagnostic else f"{code} {diagnostic}")
    if recipients or words.is_delay_or_success(subject, report):
        return None
    if cause := words.stated_cause(report):
        return _short(cause)
    failed = "x-failed-recipients" in tree.part.headers or words.has_bounce_subject(subject)
    return _UNEXPLAINED if failed or words.says_failed(report) else None


def returned_id(tree: Tree, text: str) -> str | None:
    """The Message-ID of the mail that came back."""
    found = _MESSAGE_ID.search(_contents(tree, _RETURNED_TYPES)) or _MESSAGE_ID.search(text)
    return found[1] if found else None


def _contents(tree: Tree, types: tuple[str, ...]) -> str:
    part = next((part for part in tree.walk() if part.type in types), None)
    return decode(part.content(words.MAX_REPORT), None).replace("\r", "") if part else ""


def _field(block: str, name: str) -> str:
    found = re.search(rf"^{name}:(.*(?:\n[ \t].*)*)", block, re.I | re.M)
    return " ".join(found[1].split()) if found else ""


def _short(cause: str) -> str:
    return " ".join(cause.split())[:_MAX_CAUSE]

"""How mail servers word their reports about delivery."""

import re

from tickets.language.mail.phrases import any_of

MAX_REPORT = 20_000

_SUBJECT = re.compile(any_of("bounce_subject"), re.I)
_STOCK_SUBJECT = re.compile(any_of("stock_bounce_subject"), re.I)
_FAILED = re.compile(any_of("delivery_failed"), re.I)
_CAUSE = re.compile(any_of("failure_cause"), re.I)
_MAIL_TALK = re.compile(r"your (?:message|e?-?mail)|message that you sent|mailbox|smtp|user", re.I)
_DELAYED = re.compile(any_of("delivery_not_failed"), re.I)
_GAVE_UP = re.compile(r"permanent|giv(?:en|ing) up|not going to try again", re.I)
_CODE = re.compile(r"(?<![\w.-])(?:55\d[ :-]|5\.\d\.\d{1,3}(?!\.?\d))")
_OPENING = re.compile(r"^your (?:message|e?-?mail) (?:to \S+ )?(?:could|can|was)", re.I | re.M)
_SYSTEM_NAME = re.compile(r"mail delivery (?:sub)?(?:system|service)|mailer.daemon", re.I)


def names_mail_system(writer: str) -> bool:
    return bool(_SYSTEM_NAME.search(writer))


def has_bounce_subject(subject: str) -> bool:
    return bool(_SUBJECT.search(subject))


def has_stock_subject(subject: str) -> bool:
    """Whether it is one that only mail servers write."""
    return bool(_STOCK_SUBJECT.match(subject))


def reads_like_bounce(text: str) -> bool:
    """Whether it has a server's words about an address. A parcel can be undeliverable too."""
    report = text[:MAX_REPORT]
    failed = any(pattern.search(report) for pattern in (_CODE, _CAUSE, _FAILED))
    return failed and "@" in report and bool(_MAIL_TALK.search(report))


def opens_like_bounce(text: str) -> bool:
    return bool(_OPENING.search(text[:300])) and reads_like_bounce(text)


def says_failed(report: str) -> bool:
    return bool(_FAILED.search(report))


def is_delay_or_success(subject: str, report: str) -> bool:
    # What follows the colon is our own subject, which may well be about a delayed parcel.
    heading = subject.partition(":")[0]
    if _DELAYED.search(heading) or subject.lower().startswith("warning: could not"):
        return True
    return bool(_DELAYED.search(report[:1000])) and not _GAVE_UP.search(report[:1000])


def stated_cause(report: str) -> str | None:
    lines = report.split("\n")
    telling = (line for sign in (_CODE, _CAUSE) for line in lines if sign.search(line))
    return next(telling, None)

"""From the bytes of a mail to a `Mail`."""

import hashlib
import re
from collections.abc import Collection, Set

from tickets.integrations.mail.addresses import mailboxes, only_mailbox
from tickets.integrations.mail.authentication import is_authenticated
from tickets.integrations.mail.automatic import DELIVERY_REPORT, why_automatic
from tickets.integrations.mail.body import read_attachments, read_text
from tickets.integrations.mail.bounces import final_failure, returned_id
from tickets.integrations.mail.charsets import decode, decode_words
from tickets.integrations.mail.message import Mail
from tickets.integrations.mail.mime import Part, Tree, read_mail, read_tree
from tickets.language.mail.quotes import is_forward, is_reply, new_text

MAX_BYTES = 50_000_000
"""Of a larger mail only the headers are read."""
MAX_REFERENCES = 100
MAX_SUBJECT = 500
MAX_NAME = 200

_ID = re.compile(rb"<[!-;=?-~]{1,500}>")
_PROBE = "<a+b~c@example.com>"


def parse_mail(raw: bytes, *, ours: Collection[str] = (), authserv_id: str | None = None) -> Mail:
    """Reads any bytes without raising. A body that cannot be read gives empty text.

    `ours` is the support address and its aliases. `authserv_id` names our provider in
    Authentication-Results: None trusts nothing, and "microsoft365" the topmost header if it
    has no id.
    """
    own = {address.strip().lower() for address in ours}
    mail = read_mail(raw[:MAX_BYTES])
    if len(raw) > MAX_BYTES or not mail.whole:
        mail = Part(mail.headers, b"", mail.whole)
    tree = read_tree(mail)
    # Headers with raw 8-bit text are usually in the charset of the body.
    charset = _header_charset(tree)
    sender, name, relayed = _writer(mail, own, charset)
    subject = decode_words(mail.value("subject", charset))[:MAX_SUBJECT]
    references = _ids(mail, "references") + _ids(mail, "in-reply-to")[:1]

    whole, text = _texts(tree, subject, reply=bool(references) or is_reply(subject))
    automatic = why_automatic(
        tree, sender=sender, subject=subject, text=text, ours=own, threaded=bool(references)
    )
    bounce = None
    if automatic == DELIVERY_REPORT:
        bounce = final_failure(tree, subject, whole)
        # Many servers name the failed mail only in the copy that they return.
        if returned := returned_id(tree, whole):
            references.insert(0, returned)

    return Mail(
        message_id=_message_id(mail, raw),
        references=tuple(reversed(dict.fromkeys(reversed(references))))[-MAX_REFERENCES:],
        sender=sender,
        name=name and name[:MAX_NAME],
        recipients=tuple(mailboxes(", ".join(mail.values("to")))),
        subject=subject or None,
        text=text,
        original=whole if text != whole else None,
        attachments=read_attachments(tree, charset),
        automatic=automatic,
        bounce=bounce,
        authenticated=bool(sender and not relayed and is_authenticated(mail, sender, authserv_id)),
    )


def _texts(tree: Tree, subject: str, *, reply: bool) -> tuple[str, str]:
    """The whole text, and what is new in it."""
    whole = read_text(tree)
    if is_forward(subject):
        return whole, whole
    text = new_text(whole, reply=reply)
    # Some programs mark a quotation only in HTML, so only there can an answer below it be found.
    if text != whole and "\n>" not in whole:
        marked = read_text(tree, prefer="text/html")
        if "\n>" in marked:
            fuller = new_text(marked, reply=reply)
            words, more = text.split(), fuller.split()
            if fuller != marked and len(more) > len(words) and more[: len(words)] == words:
                return marked, fuller
    return whole, text


def _header_charset(tree: Tree) -> str | None:
    named = b"".join(
        value for key in ("from", "subject") for value in tree.part.headers.get(key, [])
    )
    try:
        if not named.isascii() and named.decode("utf-8"):
            return "utf-8"
    except UnicodeError:
        pass
    declared = next(filter(None, (part.parameter("charset") for part in tree.walk())), "")
    # Under UTF-16 or EBCDIC, say, not even the ASCII in a header would survive.
    return declared if decode(_PROBE.encode(), declared) == _PROBE else None


def _writer(mail: Part, ours: Set[str], charset: str | None) -> tuple[str | None, str | None, bool]:
    """Address, name, and whether our group has put its own address in their place."""
    sender, name = only_mailbox(mail.values("from", charset))
    if sender in ours:
        for header in ("x-original-from", "x-original-sender"):
            original, original_name = only_mailbox(mail.values(header, charset))
            if original:
                shown = (name or "").rpartition(" via ")[0].strip("'")
                return original, original_name or shown or None, True
    return sender, name, False


def _ids(mail: Part, header: str) -> list[str]:
    # The end of a long list has the nearest relatives.
    value = mail.headers.get(header, [b""])[0][-50_000:]
    return [found.decode() for found in _ID.findall(value)]


def _message_id(mail: Part, raw: bytes) -> str:
    bare = b"<%b>" % mail.headers.get("message-id", [b""])[0].strip()
    if found := _ids(mail, "message-id"):
        return found[0]
    if b"@" in bare and _ID.fullmatch(bare):
        return bare.decode()
    return f"<{hashlib.sha256(raw).hexdigest()}@deskhand.invalid>"

"""Correcting a helpdesk's impossible timestamps, so that none of them hides a message.

A message that is older than a staff answer or a status change counts as dealt with. To be safe,
an impossible time on an answer or a status is therefore replaced by the earliest that it can have
been, and one on a message by the latest.
"""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime, timedelta

from tickets.db.tables import Conversation
from tickets.domain.clock import now
from tickets.integrations.helpdesks.base import Entry, Thread
from tickets.integrations.helpdesks.parsing import EARLIEST

CLOCKS_DIFFER = timedelta(seconds=5)


def latest(*times: datetime | None) -> datetime:
    return max(filter(None, times), default=EARLIEST)


def correct_stored(conversation: Conversation) -> None:
    for name in ("state_at", "heard_at", "answered_at"):
        if (at := getattr(conversation, name)) and not _possible(at, now()):
            setattr(conversation, name, EARLIEST)


def correct_notices(
    conversation: Conversation, notices: Iterable[tuple[Thread, datetime]]
) -> Iterator[Thread]:
    """Notices come in order of arrival, each with its time of arrival. All get a `state_at`."""
    before = latest(conversation.state_at, conversation.heard_at, conversation.answered_at)
    for notice, arrived in notices:
        impossible_first = sorted(notice.entries, key=lambda entry: _possible(entry.at, arrived))
        entries = tuple(_corrected(entry, before, arrived) for entry in impossible_first)
        at = notice.state_at if notice.state_at and _possible(notice.state_at, arrived) else before
        at = latest(at, *(entry.at for entry in entries))
        before = max(before, at)
        yield notice.model_copy(update={"entries": entries, "state_at": at})


def correct_listing(conversation: Conversation, current: Thread, known: Collection[str]) -> Thread:
    """No entry is older than one listed before it. A listing may leave out those `known`."""
    first_new = max(
        (n for n, entry in enumerate(current.entries, 1) if entry.id in known), default=0
    )
    before, entries = EARLIEST, []
    for index, entry in enumerate(current.entries):
        if known and index == first_new:
            before = latest(before, conversation.heard_at)
        before = max(before, _corrected(entry, before, now()).at)
        entries.append(entry.model_copy(update={"at": before}))
    return current.model_copy(update={"entries": tuple(entries)})


def _corrected(entry: Entry, before: datetime, arrived: datetime) -> Entry:
    if _possible(entry.at, arrived):
        return entry
    return entry.model_copy(update={"at": before if entry.author == "staff" else arrived})


def _possible(at: datetime, arrived: datetime) -> bool:
    return EARLIEST <= at <= arrived + CLOCKS_DIFFER

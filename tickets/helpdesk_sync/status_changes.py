"""What has become of a conversation's status and assignee, from the accounts given of it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import dropwhile

from tickets.db.tables import Conversation
from tickets.domain.clock import now
from tickets.helpdesk_sync.timestamps import latest
from tickets.integrations.helpdesks.base import Seen, Thread, Traits

_ECHO = timedelta(seconds=60)
# In the conversation's context: the assignment last seen, and that our opening has had no echo.
_ASSIGNMENT, _OPENING = "assignment", "opening"


@dataclass(frozen=True)
class Changes:
    state: Seen | None
    """The status now, if an account gives it."""
    given_back: bool
    """It went from `taken` to `open`, not by a customer's message, and has been left so."""
    assigned: bool
    """A person has been assigned to it, and has neither solved it nor given it back."""


def we_set(conversation: Conversation, state: Seen, traits: Traits) -> None:
    if traits.hands_back and state != conversation.state:
        _remember(conversation, _OPENING, state == "taken")
    conversation.state = state


def without_echo(conversation: Conversation, notice: Thread) -> Thread:
    """Our solve is no news. One change may be told in several events, which bear the same time."""
    solved_at = conversation.solved_at
    if notice.state != "solved" or solved_at is None or now() > solved_at + _ECHO:
        return notice
    at = notice.state_at or solved_at
    conversation.echo_at = conversation.echo_at or at
    return notice.model_copy(update={"state": None}) if at == conversation.echo_at else notice


def follow(
    conversation: Conversation,
    notices: Sequence[Thread],
    current: Thread | None,
    answers: Collection[str],
) -> Changes:
    """Call it before the new messages are noted. `answers` are the ids of the staff's new ones."""
    told = _still_news(conversation, notices)
    accounts = [*told, *([current] if current and current.state else [])]
    state, given_back = conversation.state, None
    for index, account in enumerate(accounts):
        if (state, account.state) == ("taken", "open"):
            given_back = index
        answered = account is not current and any(e.id in answers for e in account.entries)
        if account.state != "open" or account.reopened or answered:
            given_back = None
        state = account.state
    assigned = _assigned(conversation, accounts)
    taken_last = assigned is not None and (given_back is None or assigned > given_back)
    return Changes(
        state=accounts[-1].state if accounts else None,
        given_back=given_back is not None and not taken_last,
        assigned=taken_last,
    )


def _still_news(conversation: Conversation, notices: Sequence[Thread]) -> list[Thread]:
    """The notices of a status that nothing known has overtaken, oldest first."""
    newest = latest(conversation.state_at, conversation.heard_at)
    told = [notice for notice in notices if notice.state and latest(notice.state_at) >= newest]
    told.sort(key=lambda notice: latest(notice.state_at))
    if conversation.state == "taken" and conversation.context.get(_OPENING):
        # What comes before the echo of our opening was made before it.
        told = list(dropwhile(lambda notice: notice.state == "open", told))
        _remember(conversation, _OPENING, not told)
    if told:
        conversation.state_at = told[-1].state_at
    return told


def _assigned(conversation: Conversation, accounts: Sequence[Thread]) -> int | None:
    """The place of the account that first shows a new assignment, if that still stands."""
    shown = [(index, each.assignment) for index, each in enumerate(accounts) if each.assignment]
    if not shown:
        return None
    index, present = next(each for each in shown if each[1].id == shown[-1][1].id)
    before = conversation.context.get(_ASSIGNMENT, "" if present.by_hand else shown[0][1].id)
    _remember(conversation, _ASSIGNMENT, present.id)
    solved = any(account.state == "solved" for account in accounts[index:])
    return None if present.id in ("", before) or present.by_hand is False or solved else index


def _remember(conversation: Conversation, name: str, value: object) -> None:
    conversation.context = {**conversation.context, name: value}

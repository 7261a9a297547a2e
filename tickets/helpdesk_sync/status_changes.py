"""Detecting changes that people made to a conversation's status and assignee.

A helpdesk also reports the changes that deskhand itself makes. Such a report is called an echo,
and must not be mistaken for the work of a person.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import dropwhile

from tickets.db.tables import Conversation
from tickets.domain.clock import now
from tickets.helpdesk_sync.timestamps import latest
from tickets.integrations.helpdesks.base import State, Thread, Traits

_ECHO = timedelta(seconds=60)
# Keys in the conversation's context: the assignment last seen, and a flag that is set from when
# we open the conversation to staff until the echo of that arrives.
_ASSIGNMENT, _OPENING = "assignment", "opening"


@dataclass(frozen=True)
class Changes:
    state: State | None
    """The status now, if a snapshot gives it."""
    handed_back: bool
    """It went from `taken` to `open`, not by a customer's message, and has been left so."""
    assigned: bool
    """A person has been assigned to it, and has neither solved it nor given it back."""


def record_own_change(conversation: Conversation, state: State, traits: Traits) -> None:
    if traits.hands_back and state != conversation.state:
        _remember(conversation, _OPENING, state == "taken")
    conversation.state = state


def without_echo(conversation: Conversation, notice: Thread) -> Thread:
    """Drop the state from an echo of our own solve. Its several events bear the same time."""
    solved_at = conversation.solved_at
    if notice.state != "solved" or solved_at is None or now() > solved_at + _ECHO:
        return notice
    at = notice.state_at or solved_at
    conversation.echo_at = conversation.echo_at or at
    return notice.model_copy(update={"state": None}) if at == conversation.echo_at else notice


def detect(
    conversation: Conversation,
    notices: Sequence[Thread],
    current: Thread | None,
    answers: Collection[str],
) -> Changes:
    """Call it before the new messages are noted. `answers` are the ids of the staff's new ones."""
    fresh = _fresh_notices(conversation, notices)
    snapshots = [*fresh, *([current] if current and current.state else [])]
    state, handed_back = conversation.state, None
    for index, snapshot in enumerate(snapshots):
        if (state, snapshot.state) == ("taken", "open"):
            handed_back = index
        answered = snapshot is not current and any(e.id in answers for e in snapshot.entries)
        if snapshot.state != "open" or snapshot.reopened or answered:
            handed_back = None
        state = snapshot.state
    assigned = _assigned(conversation, snapshots)
    taken_last = assigned is not None and (handed_back is None or assigned > handed_back)
    return Changes(
        state=snapshots[-1].state if snapshots else None,
        handed_back=handed_back is not None and not taken_last,
        assigned=taken_last,
    )


def _fresh_notices(conversation: Conversation, notices: Sequence[Thread]) -> list[Thread]:
    """The notices whose status is no older than the latest that we know of, oldest first."""
    newest = latest(conversation.state_at, conversation.heard_at)
    fresh = [notice for notice in notices if notice.state and latest(notice.state_at) >= newest]
    fresh.sort(key=lambda notice: latest(notice.state_at))
    if conversation.state == "taken" and conversation.context.get(_OPENING):
        # Notices that precede the echo describe the time before we opened it to staff.
        fresh = list(dropwhile(lambda notice: notice.state == "open", fresh))
        _remember(conversation, _OPENING, not fresh)
    if fresh:
        conversation.state_at = fresh[-1].state_at
    return fresh


def _assigned(conversation: Conversation, snapshots: Sequence[Thread]) -> int | None:
    """The index of the first snapshot to show a new assignment, if that is still in force."""
    shown = [(index, each.assignment) for index, each in enumerate(snapshots) if each.assignment]
    if not shown:
        return None
    index, present = next(each for each in shown if each[1].id == shown[-1][1].id)
    before = conversation.context.get(_ASSIGNMENT, "" if present.by_hand else shown[0][1].id)
    _remember(conversation, _ASSIGNMENT, present.id)
    solved = any(snapshot.state == "solved" for snapshot in snapshots[index:])
    return None if present.id in ("", before) or present.by_hand is False or solved else index


def _remember(conversation: Conversation, name: str, value: object) -> None:
    conversation.context = {**conversation.context, name: value}

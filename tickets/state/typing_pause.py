"""How long a ticket waits for the customer's next line, so that a chat gets one answer."""

from tickets.config.load import Config
from tickets.db.tables import Message, Ticket
from tickets.domain.clock import now
from tickets.language import short_answers
from tickets.language.person_requests import find_request

_LONGEST_LINE = 120
_SENTENCE_ENDS = tuple(".!?。！？")
# A file has all that there is, and a scenario skips its waits.
_COMPLETE = ("file", "eval")


def seconds(config: Config, ticket: Ticket, message: Message, *, first: bool, more: bool) -> float:
    """What is left of it. With `more`, the message before this one is still unanswered."""
    worker, line = config.settings.worker, message.body
    wait = 0 if first else worker.burst_seconds
    wanted = worker.burst_seconds or "typing_seconds" in worker.model_fields_set
    chat = not ticket.subject and ticket.source not in _COMPLETE
    short = len(line) <= _LONGEST_LINE and "\n" not in line
    if wanted and chat and short and not (ticket.urgent or find_request(line, config.packs)):
        if short_answers.is_greeting(line, config.packs):
            wait = max(wait, 3 * worker.typing_seconds)
        elif ticket.helpdesk or more or not line.endswith(_SENTENCE_ENDS):
            wait = max(wait, worker.typing_seconds)
    return max(0, wait - (now() - message.created_at).total_seconds())

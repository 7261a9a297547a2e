"""Reading a customer's new messages."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tickets.agent.reading import model_reader, schemas
from tickets.config.load import Config
from tickets.db.tables import Message, Ticket
from tickets.domain.steps import Reading
from tickets.language import word_reader
from tickets.language.detection import has_grammar
from tickets.language.readings import MessageReading
from tickets.language.short_answers import Question
from tickets.language.word_reader import Context
from tickets.services import ModelAccess

_EARLIER_MESSAGES, _EARLIER_CHARS = 2, 1_500


@dataclass(frozen=True)
class Batch:
    """Messages of the customer's that are read together."""

    ids: list[int]
    text: str
    context: Context

    def reading(self, step: Reading | None) -> MessageReading:
        model = schemas.of_message(step.found) if step and step.found else None
        return word_reader.read_message(self.text, self.context, model)


def batch(
    config: Config,
    ticket: Ticket,
    messages: Sequence[Message],
    ids: Sequence[int],
    question: Question | None = None,
) -> Batch:
    """The subject counts as the start of the first message."""
    texts = dict(_texts(ticket, messages))
    earlier = [text for id, text in texts.items() if id < ids[0]][-_EARLIER_MESSAGES:]
    context = Context(
        config.packs,
        config.urgent_topics,
        ticket.language,
        ticket.sender,
        question,
        "\n".join(text[:_EARLIER_CHARS] for text in earlier),
    )
    return Batch(list(ids), "\n".join(texts.get(id, "") for id in ids), context)


async def ask_model(services: ModelAccess, new: Batch) -> Reading | None:
    """None if there is no model, or nothing for it to judge."""
    config = services.desk.config
    if not model_reader.models(config) or word_reader.is_plain(new.text, new.context):
        return None
    request = schemas.about_message(config, new.text, new.context)
    readable = await asyncio.to_thread(has_grammar, request.data["message"], new.context.language)
    step = await model_reader.ask(services, request, needed=not readable)
    step.messages = new.ids
    return step


def _texts(ticket: Ticket, messages: Sequence[Message]) -> Iterator[tuple[int, str]]:
    subject = ticket.subject
    for message in messages:
        if message.author == "customer":
            titled = subject and subject != message.body
            yield message.id, f"{subject}\n{message.body}" if titled else message.body
            subject = None

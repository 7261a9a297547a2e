"""Asking the model reader. Its failure never fails a run: the caller goes by words, or waits."""

import asyncio
from itertools import takewhile

from tickets.agent.model_call import ask_for_text
from tickets.agent.reading.schemas import Nonsense, Request
from tickets.config.load import Config
from tickets.domain.steps import Reading
from tickets.services import ModelAccess
from tickets.state import alerts

_ANSWER_TOKENS = 300
_ALERT = (
    "The reader has failed, so English and Chinese go by words, and other replies wait as drafts. "
    "`deskhand check --connect` tries it."
)


def models(config: Config) -> list[str]:
    """The reader's model and its fallbacks. Empty if there is only the word reader."""
    names = config.fallbacks("", config.settings.reader.model)
    return list(takewhile(lambda name: config.models[name].protocol != "rules", names))


async def ask(services: ModelAccess, request: Request, *, needed: bool) -> Reading:
    """It is tried once or, if words cannot stand in for it, with the usual retries."""
    desk, step = services.desk, Reading(name=request.name)
    room = _ANSWER_TOKENS + len(request.data[request.name]) * request.translated
    for delay in (0, *(desk.settings.retries.delays_seconds if needed else ())):
        await asyncio.sleep(delay)
        for name in models(desk.config):
            schema = request.schema(desk.config.models[name])
            answer = await ask_for_text(
                services, name, request.instructions, request.text, room, schema
            )
            step.usage, step.request = step.usage.plus(answer.usage), answer.request or step.request
            try:
                step.found, step.model_failed = request.checked(answer.text), None
                return step
            except Nonsense as error:
                step.model_failed = answer.error or str(error)
    await desk.db.transact(alerts.alert_hourly, desk, _ALERT)
    return step

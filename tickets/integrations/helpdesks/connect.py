"""The helpdesks that a config names."""

from importlib import import_module

import httpx2

from tickets.config.schema import Settings
from tickets.integrations.helpdesks.base import Helpdesk


def connect_helpdesks(settings: Settings, client: httpx2.AsyncClient) -> dict[str, Helpdesk]:
    """The kind `zendesk` is the class `Zendesk` in zendesk/connector.py, loaded if it is used."""
    return {
        name: getattr(import_module(f"{__package__}.{config.kind}.connector"), config.kind.title())(
            config, client
        )
        for name, config in settings.helpdesks.items()
    }

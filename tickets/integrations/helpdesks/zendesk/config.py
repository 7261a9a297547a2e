"""The keys of a helpdesk of kind `zendesk`."""

from typing import Annotated, Literal, Self

import httpx2
from pydantic import AfterValidator, HttpUrl, model_validator

from tickets.config.fields import Count, Seconds, Token
from tickets.integrations.helpdesks.base import Helpdesk, HelpdeskConfig


def _one_word(tag: str) -> str:
    if len(tag.replace(",", " ").split()) != 1:
        raise ValueError("should be one word, since Zendesk splits a tag at spaces and commas")
    return tag.strip()


class ZendeskConfig(HelpdeskConfig):
    kind: Literal["zendesk"]
    url: HttpUrl
    client_id: str | None = None
    client_secret: Token | None = None
    email: str | None = None
    token: Token | None = None
    webhook_secret: Token | None = None
    tag: Annotated[str, AfterValidator(_one_word)] = "deskhand_escalated"
    team_id: Count | None = None
    assignee_id: Count | None = None
    poll_seconds: Seconds = 60

    @property
    def root(self) -> str:
        return str(self.url).rstrip("/").removesuffix("/api/v2")

    @model_validator(mode="after")
    def _one_way_to_sign_in(self) -> Self:
        keys = ("client_id", "client_secret", "email", "token")
        given = tuple(key for key in keys if getattr(self, key))
        if given not in (keys[:2], keys[2:]):
            raise ValueError(
                "needs either client_id and client_secret, or email and token, "
                f"and has {', '.join(given) or 'none of them'}"
            )
        return self

    def connect(self, client: httpx2.AsyncClient) -> Helpdesk:
        from tickets.integrations.helpdesks.zendesk.connector import Zendesk

        return Zendesk(self, client)

"""Access tokens by the client-credentials grant (RFC 6749, 4.4).

Authlib 1.10's client is not used. It fetches a token inside the call that needs one, so a lost
answer from the token service would look like a lost write, and it keeps a token that gets a 401.
"""

import asyncio
import time

import httpx2
from pydantic import BaseModel, SecretStr

from tickets.domain.errors import OutcomeUnknown, PermanentError, TransientError
from tickets.integrations.http.client import parse, request

_USUAL_LIFE_SECONDS = 1800


class _Grant(BaseModel):
    access_token: str
    expires_in: float | None = None


class Tokens:
    def __init__(
        self, client: httpx2.AsyncClient, url: str, seconds: float, **form: str | SecretStr | None
    ) -> None:
        """`form` holds `client_id`, `client_secret` and any `scope`."""
        self._client, self._url, self._seconds = client, url, seconds
        self._form = {"grant_type": "client_credentials"} | {
            name: value.get_secret_value() if isinstance(value, SecretStr) else value
            for name, value in form.items()
        }
        self._token, self._good_until = "", 0.0
        self._fetching = asyncio.Lock()

    async def token(self, *, other_than: str | None = None) -> str:
        """A failure here is never an unknown outcome, since the call it was for was not made."""
        async with self._fetching:
            if self._token == other_than or time.monotonic() >= self._good_until:
                grant = await self._fetch()
                life = grant.expires_in or _USUAL_LIFE_SECONDS
                self._token, self._good_until = grant.access_token, time.monotonic() + life * 0.9
            return self._token

    async def _fetch(self) -> _Grant:
        try:
            answer = await request(self._client, "POST", self._url, self._seconds, data=self._form)
            return parse(answer, _Grant)
        except OutcomeUnknown as error:
            raise TransientError(f"no access token: {error}") from None
        except PermanentError as error:
            advice = "Check the URL, client_id and client_secret."
            raise PermanentError(f"no access token: {error}. {advice}") from None

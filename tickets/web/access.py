"""Who is asking, and the desk they ask."""

import secrets
from typing import Annotated

from fastapi import Depends, HTTPException, Path, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BeforeValidator

from tickets.desk import Desk

_bearer = HTTPBearer(auto_error=False)


async def caller(
    request: Request, given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> str:
    """The name that the journal records for this caller."""
    key: str | None = request.app.state.api_key
    if key and given and secrets.compare_digest(given.credentials.encode(), key.encode()):
        return "api"
    detail = "Send Authorization: Bearer KEY." if key else "Set DESKHAND_API_KEY on the server."
    raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


_PRINTABLE = r"^[^\x00-\x1f]*$"

Caller = Annotated[str, Depends(caller)]
TheDesk = Annotated[Desk, Depends(_desk)]
Id = Annotated[str, Path(pattern=_PRINTABLE)]
Word = Annotated[str | None, Query(pattern=_PRINTABLE)]
Limit = Annotated[int, Query(ge=1, le=500)]
Blank = BeforeValidator(lambda value: value or None)
"""`?status=` filters nothing."""

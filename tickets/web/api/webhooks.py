"""Where helpdesks send their webhooks. The signature takes the place of a key."""

from fastapi import APIRouter, Request

from tickets.domain.errors import NotFound
from tickets.helpdesk_sync import inbound
from tickets.web.api.access import Id, TheDesk

router = APIRouter()


@router.post("/webhooks/{id}")
async def receive_webhook(id: Id, request: Request, desk: TheDesk) -> dict[str, str]:
    """An event from the helpdesk of this name, signed as its kind signs. It is worked later."""
    if (helpdesk := request.app.state.helpdesks.get(id)) is None:
        raise NotFound(f"There is no helpdesk {id}.")
    if threads := helpdesk.receive(request.headers, await request.body()):
        await desk.db.transact(inbound.store, id, threads)
    return {"status": "stored" if threads else "ignored"}

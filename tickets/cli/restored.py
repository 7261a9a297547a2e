"""`deskhand restored`."""

import asyncio
from collections.abc import Sequence

from tickets.cli.context import operator_name, quiet_desk
from tickets.cli.display import err, out, say
from tickets.db.tables import Ticket
from tickets.integrations.http.client import new_client
from tickets.operators import after_restore
from tickets.state.desk import Desk


def hold_after_restore() -> int:
    with quiet_desk() as desk:
        held = after_restore.hold_everything(desk, by=operator_name())
        out.print(f"Refunds are paused. Tickets held for an operator: {len(held)}.")
        return asyncio.run(_ask_shop(desk, held))


async def _ask_shop(desk: Desk, tickets: Sequence[Ticket]) -> int:
    status = 0
    async with new_client() as client:
        shop = desk.config.connect_shop(client)
        if not shop.pays:
            out.print("This shop lists no refunds: check your own records before you pay one.")
            return 0
        for ticket in tickets:
            notes, read = await after_restore.ask_shop(desk, shop, ticket)
            for note in notes:
                say(f"Ticket {ticket.id}: {note}")
            if not read:
                err.print(f"Ticket {ticket.id}: the shop could not be read. Run this again.")
                status = 1
    return status

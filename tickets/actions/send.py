"""Getting a reserved refund to the shop at most once. Nothing here touches the database."""

import asyncio
from contextlib import suppress

from tickets.actions.balance import is_row
from tickets.db.tables import Refund
from tickets.domain.clock import now
from tickets.domain.errors import OutcomeUnknown, PermanentError, Refusal, TransientError
from tickets.domain.money import spell
from tickets.domain.refunds import Outcome, RefundStatus
from tickets.integrations.shops.base import Payment, Shop, ShopRefund
from tickets.services import Services


class NotSent(TransientError):
    """The shop certainly has not acted on this key, so the reservation may be given up."""


async def send_first(services: Services, refund: Refund) -> Outcome:
    """Send a row that this caller has just committed as `sending`."""
    try:
        return _outcome(refund, await services.shop.refund(_payment(refund)))
    except OutcomeUnknown as error:
        if services.shop.key_seconds:
            raise
        return await _search(services, refund, str(error))
    except TransientError as error:
        raise NotSent(str(error), retry_after=error.retry_after) from None
    except (Refusal, PermanentError) as error:
        return Outcome(RefundStatus.FAILED, services.desk.config.redact(str(error)))


async def recover(services: Services, refund: Refund) -> Outcome:
    """Find out about a row that may have been sent. A `TransientError` leaves it in doubt."""
    shop = services.shop
    # A tenth of the key's life is kept in hand, for clocks and for the call itself.
    if abs(now() - refund.updated_at).total_seconds() >= shop.key_seconds * 0.9:
        return await _search(services, refund, "its answer was never recorded")
    try:
        return _outcome(refund, await shop.refund(_payment(refund)))
    except TransientError:
        with suppress(TransientError, PermanentError):
            if found := await look(shop, refund):
                return found
        raise
    except (Refusal, PermanentError) as error:
        # This says nothing of the first request, which may have been paid or be under way.
        return await _search(services, refund, f"sending it again was refused: {error}")


async def look(shop: Shop, refund: Refund) -> Outcome | None:
    """Finding our key proves what happened. Not finding it proves nothing."""
    for entry in await shop.refunds(refund.order_id):
        if is_row(entry, refund):
            return _outcome(refund, entry)
    return None


async def _search(services: Services, refund: Refund, cause: str) -> Outcome:
    for delay in (0, *services.desk.settings.retries.delays_seconds):
        await asyncio.sleep(delay)
        with suppress(TransientError, PermanentError):
            if found := await look(services.shop, refund):
                return found
    return Outcome(RefundStatus.UNKNOWN, services.desk.config.redact(cause))


def _payment(refund: Refund) -> Payment:
    return Payment(
        key=refund.id,
        order_id=refund.order_id,
        amount=refund.amount,
        currency=refund.currency,
        reason=refund.reason,
        item_ids=refund.item_ids,
        cancel=refund.cancel,
    )


def _outcome(refund: Refund, entry: ShopRefund) -> Outcome:
    seen = entry.id or entry.key
    if entry.status == "failed":
        return Outcome(RefundStatus.FAILED, "the shop shows it as failed", seen)
    if entry.amount != refund.amount:
        detail = f"the shop shows it as {spell(entry.amount, refund.currency)}"
        return Outcome(RefundStatus.UNKNOWN, detail, seen)
    return Outcome(RefundStatus(entry.status), None, seen, in_doubt=not entry.final)

"""Who did what. An entry is stored in the same transaction as the action."""

from pydantic_core import to_jsonable_python
from sqlmodel import Session

from tickets.db.tables import AuditEntry


def record(
    session: Session, by: str, action: str, ticket_id: str | None = None, **details: object
) -> None:
    given = {name: value for name, value in details.items() if value is not None}
    entry = AuditEntry(
        actor=by, action=action, ticket_id=ticket_id, details=to_jsonable_python(given)
    )
    session.add(entry)

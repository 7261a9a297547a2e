"""`deskhand export`."""

import sys
from collections.abc import Sequence

from tickets.cli.context import quiet_desk
from tickets.cli.since import moment
from tickets.config.document import suggest
from tickets.domain.errors import InputError
from tickets.queries import journal_export


def export_steps(after: int, since: str | None, ticket: str | None, kinds: Sequence[str]) -> None:
    for kind in kinds:
        if kind not in journal_export.KINDS:
            raise InputError(
                f"--kind: there is no kind {kind}. {suggest(kind, journal_export.KINDS)}"
            )
    with quiet_desk() as desk:
        start = None if since is None else moment(since, desk.config)
        for step in journal_export.steps(
            desk, after=after, since=start, ticket_id=ticket, kinds=kinds
        ):
            print(step.model_dump_json())
    sys.stdout.flush()  # Here Typer ends quietly on a closed pipe. At exit Python would complain.

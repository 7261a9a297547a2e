"""`deskhand demo`. It uses the bundled config and a throwaway database, so never a real shop."""

import logging
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import SecretStr

from tickets import intake
from tickets.cli import display
from tickets.cli.display import out
from tickets.cli.serve import listen, serve
from tickets.cli.waiting import views, wait_for
from tickets.config.environment import BUNDLED_CONFIG, Environment
from tickets.config.load import load_config
from tickets.config.schema import Alerts
from tickets.integrations.files.tickets import read_tickets
from tickets.integrations.shops.file.config import FileShopConfig
from tickets.logs import configure_logs
from tickets.operators import accounts, ticket_actions
from tickets.queries.schemas import TicketView
from tickets.state.desk import Desk
from tickets.worker.start import running_desk


def run_demo() -> None:
    configure_logs(logging.ERROR)
    config = load_config(BUNDLED_CONFIG).having(
        shop=FileShopConfig(), payments=None, alerts=Alerts()
    )
    rows = read_tickets(BUNDLED_CONFIG / "tickets.csv", types=config.types)
    display.model_notice(config)
    with TemporaryDirectory(prefix="deskhand-demo-") as state:
        url = SecretStr(f"sqlite:///{Path(state) / 'demo.db'}")
        with running_desk(Environment(database_url=url, broker_url=None), config) as desk:
            ids = [ticket.id for ticket, _ in intake.submit_file(desk, rows, simulated=False)]
            out.rule(f"{len(ids)} sample tickets")
            tickets = _show(desk, dict.fromkeys(ids, 0))
            _answer_approvals(desk, tickets)
            out.print(display.totals(display.tally(views(desk, ids))))
            out.print("Next: `deskhand init`, then `deskhand run` on a file of your own tickets.")
            if sys.stdin.isatty() and sys.stdout.isatty():
                _open_console(desk)


def _open_console(desk: Desk) -> None:
    with listen("127.0.0.1", 0) as listener, suppress(KeyboardInterrupt):
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        link = f"{address}/sign-in/link?token={accounts.guest_link(desk, 'demo')}"
        display.say(f"\nThe console is open until Ctrl-C. This link signs you in once:\n{link}")
        serve(desk, None, listener)


def _answer_approvals(desk: Desk, tickets: list[TicketView]) -> None:
    asked = {a.approver: (t, a) for t in reversed(tickets) for a in t.approvals}
    if "operator" in asked:
        ticket, approval = asked["operator"]
        out.rule("The demo, as an operator, approves one refund")
        ticket_actions.decide(desk, approval.id, approve=True, by="demo")
        _show(desk, {ticket.id: len(ticket.messages)})
    if "customer" in asked:
        ticket, _ = asked["customer"]
        out.rule("The demo, as the customer, confirms a cancellation")
        intake.add_message(desk, ticket.id, "Yes, please.", source="demo")
        _show(desk, {ticket.id: len(ticket.messages)})


def _show(desk: Desk, already_shown: dict[str, int]) -> list[TicketView]:
    ids = list(already_shown)
    wait_for(desk, ids)
    signatures = [desk.config.message(language, "signature") for language in desk.config.packs]
    tickets = list(views(desk, ids))
    for ticket in tickets:
        display.conversation(ticket, skip=already_shown[ticket.id], without=signatures)
    return tickets

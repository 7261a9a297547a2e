"""Taking in tickets and customers' messages. Both are stored before they are acknowledged."""

from tickets.intake.messages import open_ticket, receive, start
from tickets.intake.submissions import add_message, submit, submit_file

__all__ = ["add_message", "open_ticket", "receive", "start", "submit", "submit_file"]

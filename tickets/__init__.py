"""deskhand's Python API, for writing tools. Only the names exported here are public."""

from tickets.domain.errors import Refusal, TransientError
from tickets.domain.orders import CustomerOrder
from tickets.domain.refunds import RefundResult
from tickets.toolbox.api import ToolContext, tool

__all__ = ["CustomerOrder", "RefundResult", "Refusal", "ToolContext", "TransientError", "tool"]

"""Errors, by what should happen next."""


class InputError(Exception):
    """A person's file, request or configuration is wrong. The message names place and cause."""


class NotFound(Exception):
    """There is no such ticket, approval or refund."""


class BadSignature(Exception):
    """A webhook is not from the helpdesk, or is too old."""


class Forbidden(Exception):
    """The caller is known, and may not do this."""


class Conflict(Exception):
    """The request does not fit the present state; usually someone else acted first."""


class DatabaseDown(Exception):
    """The database cannot be reached. The transaction in hand may or may not have committed."""


class Refusal(Exception):
    """Raise this from a tool to say no. The message goes back to the model as the result."""


class TransientError(Exception):
    """Raise this from a tool when nothing was done and another try may work."""

    def __init__(self, message: str = "", *, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class OutcomeUnknown(TransientError):
    """A call failed after it may have taken effect. Repeat it only if repeating is harmless."""


class RateLimited(TransientError):
    """A service asks for fewer calls. Nothing was done."""


class Busy(RateLimited):
    """A model asks for fewer calls, and is answering others meanwhile."""


class BreakerOpen(TransientError):
    """A call was not made, because so many like it have failed."""


class PermanentError(Exception):
    """A call was turned away and will be again, such as for a wrong key."""


class ModelUnusable(PermanentError):
    """A model takes no request until a person acts: it is gone, or its credit is spent."""

    def __init__(self, message: str, advice: str) -> None:
        super().__init__(message)
        self.advice = advice


class Unavailable(Exception):
    """An operator's request needs a service that does not answer. Nothing was done."""


class Throttled(Exception):
    """Too many attempts."""

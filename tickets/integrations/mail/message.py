"""An e-mail, reduced to what deskhand uses."""

from dataclasses import dataclass

from tickets.domain.tickets import Attachment


@dataclass(frozen=True)
class Mail:
    message_id: str
    """With its angle brackets. Made from a digest of the bytes if the mail has none."""
    references: tuple[str, ...]
    """The ids of earlier mails, oldest first, ending with In-Reply-To."""
    sender: str | None
    """The writer's address, if it has one that can be answered."""
    name: str | None
    recipients: tuple[str, ...]
    """The addresses in To."""
    subject: str | None
    text: str
    """What is new: quoted history is cut."""
    original: str | None
    """The whole text, if something was cut."""
    attachments: tuple[Attachment, ...]
    automatic: str | None
    """Why it must not be answered, in a sentence for operators."""
    bounce: str | None
    """For a report that a mail failed for good: the cause."""
    authenticated: bool
    """Our own provider says that DMARC passed for the sender's domain."""

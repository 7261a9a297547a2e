"""What IMAP and SMTP share: how to log in, and how to say what went wrong."""

import socket
import ssl
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tickets.domain.errors import PermanentError
from tickets.integrations.helpdesks.email.config import ServerConfig


class LoginRefused(PermanentError):
    """With an access token, a new one is worth a try."""


def disable_nagle(connection: socket.socket | None) -> None:
    """Both protocols end a long write with a short one, which would wait for an ACK."""
    if connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


@cache
def _tls(ca_file: Path | None) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=ca_file)


@dataclass(frozen=True)
class Account:
    protocol: str
    server: ServerConfig
    ca_file: Path | None
    seconds: float
    username: str
    password: str | None = field(default=None, repr=False)
    token: str | None = field(default=None, repr=False)

    @property
    def tls(self) -> ssl.SSLContext:
        return _tls(self.ca_file)

    @property
    def xoauth2(self) -> str:
        return f"user={self.username}\1auth=Bearer {self.token}\1\1"

    def describe(self, problem: str) -> str:
        host, port = self.server.endpoint
        return f"{self.protocol} {host}:{port}: {problem}"

    def refused(self, answer: str) -> LoginRefused:
        secret = "access token" if self.token else "password"
        return LoginRefused(
            self.describe(f"the {secret} for {self.username} was refused: {answer}")
        )

    def explain(self, error: Exception) -> str:
        """A failure of the connection, with the keys that may be at fault."""
        # smtplib reports a timeout as a disconnection.
        if isinstance(error.__context__, TimeoutError):
            error = error.__context__
        match error:
            case ssl.SSLCertVerificationError():
                cause = error.verify_message.rstrip(".")
                problem = f"the certificate is not trusted: {cause}. Check host and ca_file"
            case ssl.SSLError():
                problem = f"TLS failed: {error.reason or error}. Check port and security"
            case socket.gaierror() | UnicodeError():
                problem = "the host was not found"
            case ConnectionRefusedError():
                problem = "the connection was refused. Check host and port"
            case TimeoutError():
                problem = f"no answer in {self.seconds:g} s. Check host, port and security"
            case _:
                problem = str(error) or type(error).__name__
        return self.describe(problem)

"""Who may do what."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum


class Right(StrEnum):
    """An API key's scopes are a choice of these."""

    READ = "read"
    SUBMIT = "submit"
    ACT = "act"
    APPROVE = "approve"
    ADMIN = "admin"


class Role(StrEnum):
    VIEWER = "viewer"
    OPERATOR = "operator"
    ADMIN = "admin"


RIGHTS: dict[str, frozenset[Right]] = {
    Role.VIEWER: frozenset({Right.READ}),
    Role.OPERATOR: frozenset({Right.READ, Right.ACT, Right.APPROVE}),
    Role.ADMIN: frozenset(Right),
}


@dataclass(frozen=True)
class Principal:
    name: str
    rights: frozenset[Right]
    ceiling: Decimal | None = None

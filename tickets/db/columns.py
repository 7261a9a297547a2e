"""Column types that behave alike on SQLite and PostgreSQL."""

from decimal import Decimal

import sqlalchemy as sa

from tickets.domain.unicode import encodable


class Text(sa.TypeDecorator[str]):
    """Text of any length. PostgreSQL stores no NUL."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and encodable(value).replace("\0", "\ufffd")


class Money(sa.TypeDecorator[Decimal]):
    """A decimal kept as a whole number, because SQLite would keep it as a float."""

    impl = sa.BigInteger
    cache_ok = True

    def __init__(self, places: int) -> None:
        super().__init__()
        self.places = places

    def process_bind_param(self, value: Decimal | None, dialect: sa.Dialect) -> int | None:
        return None if value is None else round(value.scaleb(self.places))

    def process_result_value(self, value: int | None, dialect: sa.Dialect) -> Decimal | None:
        return None if value is None else Decimal(value).scaleb(-self.places)

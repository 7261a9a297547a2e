"""Reading what a helpdesk says. No odd character or time is worth refusing a message for."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from tickets.domain.orders import Moment
from tickets.domain.unicode import encodable

EARLIEST, _LATEST = datetime(1971, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)
"""Programs write the years 1, 1970 and 9999 for a time that they do not have."""


def _or_none(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    with suppress(ValidationError):
        return validate(value)
    return None


Text = Annotated[str | None, WrapValidator(_or_none)]
Time = Annotated[Annotated[Moment, Field(ge=EARLIEST, lt=_LATEST)] | None, WrapValidator(_or_none)]


def _storable(value: Any) -> Any:
    """UTF-8 has no half of a surrogate pair, and PostgreSQL no NUL."""
    if isinstance(value, str):
        return encodable(value).replace("\0", "\ufffd")
    if isinstance(value, dict):
        return {_storable(name): _storable(each) for name, each in value.items()}
    return [_storable(each) for each in value] if isinstance(value, list) else value


class Shape(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _sanitize(cls, given: Any) -> Any:
        return _storable(given)


class Sparse(Shape):
    """For a helpdesk that gives null and leaves a field out to mean the same."""

    @model_validator(mode="before")
    @classmethod
    def _null_is_missing(cls, given: Any) -> Any:
        if isinstance(given, dict):
            return {name: value for name, value in given.items() if value is not None}
        return given

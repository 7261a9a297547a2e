"""Reading a posted form's fields. A mistake is an `InputError`, shown on the page it came from."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Request
from pydantic import TypeAdapter, ValidationError
from starlette.datastructures import FormData

from tickets.domain.errors import InputError


@dataclass(frozen=True)
class Form:
    data: FormData

    def __call__(self, name: str, shape: Any = str) -> Any:
        """A field as `shape`. One left empty is None, if `shape` allows that."""
        value = str(self.data.get(name, "")).replace("\r\n", "\n")
        return _checked(name, value if value.strip() else None, shape)

    def many(self, name: str, shape: Any) -> Any:
        return _checked(name, self.data.getlist(name), shape)


def _checked(name: str, value: object, shape: Any) -> Any:
    try:
        return TypeAdapter(shape).validate_python(value)
    except ValidationError as failure:
        cause = "is empty" if value is None else failure.errors()[0]["msg"]
        label = {"body": "The text"}.get(name, f"The {name.replace('_', ' ')}")
        raise InputError(
            f"{label} {cause.removeprefix('Input ').removeprefix('String ')}."
        ) from None


async def _form(request: Request) -> Form:
    return Form(await request.form())


Posted = Annotated[Form, Depends(_form)]

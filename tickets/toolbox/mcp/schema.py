"""A server's JSON schema for a tool: what the model is shown of it, and the check against it."""

import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from decimal import Decimal
from typing import Any

from jsonschema import Draft202012Validator, SchemaError, ValidationError, validators
from referencing import Registry
from referencing.exceptions import Unresolvable

from tickets.config.document import suggest
from tickets.config.tools import McpToolConfig
from tickets.domain.errors import PermanentError
from tickets.toolbox.placeholders import CONTEXT
from tickets.toolbox.spec import BadArguments, bad_arguments

_NUMBER = re.compile(r"-?\d{1,40}(\.\d{1,40})?([eE][+-]?\d{1,2})?", re.ASCII)
_COMPOSED = ("$ref", "allOf", "anyOf", "oneOf", "patternProperties", "additionalProperties")


class Parameters:
    def __init__(self, config: McpToolConfig, schema: dict[str, Any]) -> None:
        """Raises `PermanentError` if the tool cannot be offered as it is configured."""
        base = validators.validator_for(schema, Draft202012Validator)
        try:
            base.check_schema(schema)
        except SchemaError as error:
            raise PermanentError(f"{config.name} has a bad schema: {error.message}") from None
        if any(not reference.startswith("#") for reference in _references(schema)):
            raise PermanentError(f"{config.name} has a schema that refers to another document")
        properties = schema.get("properties", {})
        # Were the server to rename such an argument, the model would be free to set it.
        for name in (*config.fill, *config.orders):
            if name not in properties:
                cause = f"{config.name} has no argument {name}. {suggest(name, properties)}"
                raise PermanentError(cause)
        self.source, self._name = schema, config.offered_as
        self.shown = {
            **{key: value for key, value in schema.items() if key not in ("title", "$schema")},
            "properties": {k: value for k, value in properties.items() if k not in config.fill},
            "required": [key for key in schema.get("required", ()) if key not in config.fill],
        }
        # Some servers ignore case, so an extra `Email` could stand in for the `email` that we set.
        self._open = not (config.fill or config.orders) and any(map(schema.get, _COMPOSED))
        exact = validators.extend(base, {"multipleOf": _multiple_of})  # type: ignore[no-untyped-call]
        # An empty registry fetches nothing.
        self._model_validator = exact(self.shown, registry=Registry())
        self._server_validator = exact(schema, registry=Registry())

    def check(self, given: dict[str, Any]) -> dict[str, Any]:
        known = self.shown["properties"]
        unknown = [key for key in given if key not in known and (key == CONTEXT or not self._open)]
        causes = [f"{key[:64]}: there is no such argument" for key in unknown]
        try:
            arguments = _coerced(self._model_validator, given)
            for error in () if causes else self._model_validator.iter_errors(arguments):
                place = ".".join(map(str, error.absolute_path))
                causes.append(f"{place}: {_explained(error)}".removeprefix(": "))
        except (Unresolvable, RecursionError):
            raise BadArguments(f"{self._name} has a broken schema and cannot be used.") from None
        if causes:
            raise bad_arguments(self._name, causes, known)
        return arguments

    def typed(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """With the text that we filled in as the numbers or booleans that the server wants."""
        return _coerced(self._server_validator, arguments)


def _coerced(validator: Any, given: dict[str, Any]) -> dict[str, Any]:
    """Convert values to the schema's types: fractions arrive as text, and omissions as null."""
    arguments = deepcopy(given)
    for error in list(_all_errors(validator.iter_errors(given))):
        if not error.absolute_path:
            continue
        *parents, key = error.absolute_path
        holder: Any = arguments
        for parent in parents:
            holder = holder[parent]
        if error.instance is None and isinstance(holder, dict):
            holder.pop(key, None)
        elif (value := _converted(error)) is not None:
            holder[key] = value
    return arguments


def _converted(error: ValidationError) -> Any:
    value, wanted = error.instance, error.validator_value
    choices = wanted if isinstance(wanted, list) else [wanted]
    types = choices if error.validator == "type" else []
    if type(value) is int and "string" in types:
        return str(value)
    if value in ("true", "false") and "boolean" in types:
        return value == "true"
    if not (isinstance(value, str) and _NUMBER.fullmatch(value)):
        return None
    exact = Decimal(value)
    number = int(exact) if exact == int(exact) else float(exact)
    listed = error.validator in ("enum", "const") and number in choices
    if not (listed or "number" in types or "integer" in types):
        return None
    if Decimal(repr(number)) != exact:
        raise BadArguments(f"Bad arguments. {value} has too many digits to be sent exactly.")
    return number


def _all_errors(errors: Iterable[ValidationError]) -> Iterator[ValidationError]:
    for error in errors:
        yield error
        yield from _all_errors(error.context or ())


def _explained(error: ValidationError) -> str:
    """For `anyOf`, what is wrong with each choice rather than that none fits."""
    causes = dict.fromkeys(each.message for each in _all_errors([error]) if not each.context)
    return ", or ".join(cause if len(cause) < 300 else f"…{cause[-300:]}" for cause in causes)


def _multiple_of(validator: Any, step: float, value: Any, _: Any) -> Iterator[ValidationError]:
    """In floats, 19.99 is no multiple of 0.01."""
    if validator.is_type(value, "number"):
        times = Decimal(repr(value)) / Decimal(repr(step))
        if times != times.to_integral_value():
            yield ValidationError(f"{value} is not a multiple of {step}")


def _references(schema: Any) -> Iterator[str]:
    if isinstance(schema, dict):
        for key, inner in schema.items():
            if key in ("$ref", "$dynamicRef") and isinstance(inner, str):
                yield inner
            yield from _references(inner)
    elif isinstance(schema, list):
        for inner in schema:
            yield from _references(inner)

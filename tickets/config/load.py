"""Reading a config folder."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import httpx2
from pydantic import BaseModel, SecretStr

from tickets.config import messages, prices
from tickets.config.document import Document, Place, suggest
from tickets.config.environment import BUNDLED_CONFIG
from tickets.config.hours import Calendar
from tickets.config.models import ModelConfig
from tickets.config.schema import Settings, TicketType
from tickets.domain.errors import InputError
from tickets.integrations.helpdesks.base import Helpdesk
from tickets.integrations.shops.base import Shop

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"(?<=://)[^/@\s]*@")


@dataclass(frozen=True)
class Config:
    folder: Path
    settings: Settings
    types: dict[str, TicketType]
    type_files: dict[str, Document]

    @cached_property
    def models(self) -> dict[str, ModelConfig]:
        return {"default": ModelConfig(), "rules": ModelConfig(), **self.settings.models}

    def having(self, **settings: object) -> "Config":
        return replace(self, settings=self.settings.model_copy(update=settings))

    def connect_shop(self, client: httpx2.AsyncClient) -> Shop:
        shop, payments = self.settings.shop.connect(client, self.folder), self.settings.payments
        return payments.connect(client, shop) if payments else shop

    def connect_helpdesks(self, client: httpx2.AsyncClient) -> dict[str, Helpdesk]:
        return {name: each.connect(client) for name, each in self.settings.helpdesks.items()}

    def fallbacks(self, type_name: str, model: str) -> list[str]:
        """`model`, then each that stands in for the one before. A type's own choice comes first."""
        kind, names = self.types.get(type_name), [model]
        following = (kind and kind.fallback) or self.models[model].fallback
        while following and following not in names:
            names.append(following)
            following = self.models[following].fallback
        return names

    def is_priced(self, model: ModelConfig) -> bool:
        typed = model.protocol == "rules" or model.prices
        return bool(typed or prices.is_listed(model, self.settings.cost_currency))

    def describe_types(self, apart_from: str | None = None) -> str:
        kinds = ((name, kind) for name, kind in self.types.items() if name != apart_from)
        return "\n".join(f"- {name}: {kind.description}" for name, kind in kinds)

    @property
    def default_type(self) -> str:
        return (
            self.settings.default_type or ("inquiry" in self.types and "inquiry") or min(self.types)
        )

    @cached_property
    def calendar(self) -> Calendar:
        settings = self.settings
        return Calendar(settings.timezone, settings.business_hours, settings.holidays)

    def drafts(self, type_name: str | None) -> bool:
        """Whether this type's replies and writes are held for an operator."""
        return type_name in self.types and self.types[type_name].mode == "draft"

    def message(self, language: str, name: str, **values: object) -> str:
        """One of the fixed messages: the shop's wording, else ours, else ours in English."""
        shipped = messages.SHIPPED.get(language, messages.ENGLISH)
        return self.settings.messages.get(language, {}).get(name, shipped[name]).format(**values)

    def redact(self, text: str) -> str:
        """An error's text, fit to be stored or logged: services echo the keys they are sent."""
        for secret in self._secrets:
            text = text.replace(secret, "[secret]")
        return _URL_PASSWORD.sub("[secret]@", text)[:1000]

    @cached_property
    def _secrets(self) -> list[str]:
        found = set(_secrets_in(self.settings))
        found |= {value for name, value in os.environ.items() if _SECRET_NAME.search(name)}
        return sorted((secret for secret in found if len(secret) >= 6), key=len, reverse=True)


def _secrets_in(value: object) -> Iterator[str]:
    if isinstance(value, SecretStr):
        yield value.get_secret_value()
    elif isinstance(value, BaseModel | dict):
        for inner in dict(value).values():
            yield from _secrets_in(inner)


def load_config(folder: Path) -> Config:
    """Read and check a folder. One error names the mistakes of all its files."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such config folder. `deskhand init` writes one.")
    mistakes: list[str] = []
    main, settings = None, Settings()
    types: dict[str, TicketType] = {}
    type_files: dict[str, Document] = {}
    main_path = _yaml_files(folder).get("deskhand")
    type_paths = _yaml_files(folder / "types") or _yaml_files(BUNDLED_CONFIG / "types")
    try:
        if main_path:
            main = Document(main_path)
            settings = main.parse(Settings)
    except InputError as error:
        mistakes.append(str(error))
    for name, path in type_paths.items():
        try:
            type_files[name] = Document(path)
            types[name] = type_files[name].parse(TicketType)
        except InputError as error:
            mistakes.append(str(error))
    config = Config(folder, settings, types, type_files)
    if not mistakes:
        mistakes += _type_mistakes(config)
        mistakes += _settings_mistakes(config, main) if main else []
    if mistakes:
        raise InputError("\n".join(mistakes))
    return config


def _yaml_files(folder: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in sorted(folder.glob("[!.]*")):
        if path.suffix.lower() in (".yaml", ".yml") and found.setdefault(path.stem, path) != path:
            raise InputError(f"{path}: has the same name as {found[path.stem]}. Keep one.")
    return found


def _type_mistakes(config: Config) -> Iterator[str]:
    for name, kind in config.types.items():
        for key in ("model", "fallback"):
            yield from _unknown_model(config, config.type_files[name], (key,), getattr(kind, key))


def _unknown_model(config: Config, file: Document, place: Place, name: str | None) -> Iterator[str]:
    if name and name not in config.models:
        yield file.mistake(place, f"unknown model {name}. {suggest(name, config.models)}")


def _settings_mistakes(config: Config, main: Document) -> Iterator[str]:
    settings = config.settings
    if config.default_type not in config.types:
        cause = f"unknown type. {suggest(config.default_type, config.types)}"
        yield main.mistake(("default_type",), cause)
    if settings.language not in (languages := {*messages.SHIPPED, *settings.messages}):
        yield main.mistake(
            ("language",), f"has no messages. {suggest(settings.language, languages)}"
        )
    if settings.payments and not settings.shop.allows_payments:
        yield main.mistake(("payments",), f"a {settings.shop.kind} shop pays its own refunds")
    yield from _unknown_model(config, main, ("routing", "model"), settings.routing.model)
    for name, model in settings.models.items():
        yield from _unknown_model(config, main, ("models", name, "fallback"), model.fallback)
        if settings.limits.cost_per_ticket is not None and not config.is_priced(model):
            cause = f"needs input_price and output_price on the model {name}"
            yield main.mistake(("limits", "cost_per_ticket"), cause)
    for language, texts in settings.messages.items():
        for name, text in texts.items():
            if cause := _message_mistake(name, text):
                yield main.mistake(("messages", language, name), cause)


def _message_mistake(name: str, text: str) -> str:
    if name not in messages.ENGLISH:
        return f"unknown message. {suggest(name, messages.ENGLISH)}"
    if not text.strip() and name != "signature":
        return "may not be empty"
    allowed = messages.slots(messages.ENGLISH[name])
    try:
        used = messages.slots(text)
    except ValueError:
        return "has a lone brace. Write {{ or }} for a brace."
    if unknown := used - allowed:
        return f"cannot fill in {{{min(unknown)}}}. {suggest(min(unknown), allowed)}"
    if name.startswith("confirm_") and (missing := allowed - used):
        return f"must show {{{min(missing)}}}, so that the customer knows what a yes means"
    return ""

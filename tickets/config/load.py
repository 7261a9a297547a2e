"""Reading a config folder."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import httpx2
from pydantic import BaseModel, SecretStr

from tickets.config import languages, prices
from tickets.config.document import Document, Place, suggest
from tickets.config.environment import BUNDLED_CONFIG
from tickets.config.files import Stamp, stamp, yaml_files
from tickets.config.hours import Calendar
from tickets.config.models import ModelConfig
from tickets.config.schema import Settings, TicketType
from tickets.domain.errors import InputError
from tickets.domain.ratings import without_secret
from tickets.integrations.helpdesks.base import Helpdesk
from tickets.integrations.shops.base import Shop
from tickets.language.formats import base, language_name
from tickets.language.packs import Pack, Packs

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"(?<=://)[^/@\s]*@")


@dataclass(frozen=True)
class Config:
    folder: Path
    settings: Settings
    types: dict[str, TicketType]
    type_files: dict[str, Document]
    own_packs: Packs = field(default_factory=dict)
    main: Document | None = None
    pack_files: Sequence[Document] = ()
    stamp: Stamp = ()
    """Of the files, just before they were read."""

    @property
    def files(self) -> list[Document]:
        return [*filter(None, [self.main]), *self.type_files.values(), *self.pack_files]

    @property
    def has_own_types(self) -> bool:
        return any(file.path.parent == self.folder / "types" for file in self.type_files.values())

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

    @property
    def mailboxes(self) -> list[str]:
        """The helpdesks that can mail any address."""
        return [name for name, each in self.settings.helpdesks.items() if each.kind == "email"]

    def fallbacks(self, type_name: str, model: str) -> list[str]:
        """`model`, then each that stands in for the one before. A type's own choice comes first."""
        kind, names = self.types.get(type_name), [model]
        following = (kind and kind.fallback) or self.models[model].fallback
        while following and following not in names:
            names.append(following)
            following = self.models[following].fallback
        return names

    @property
    def translator(self) -> str | None:
        """The model that translates for operators: the reader's, or else the default one."""
        names = (self.settings.reader.model, "default")
        return next((name for name in names if self.models[name].protocol != "rules"), None)

    def is_priced(self, model: ModelConfig) -> bool:
        typed = model.protocol == "rules" or model.prices
        return bool(typed or prices.is_listed(model, self.settings.cost_currency))

    @cached_property
    def unpriced(self) -> list[str]:
        """The models that a ticket may reach, and whose calls are counted as free."""
        names = (self.settings.reader.model, self.settings.routing.model)
        used = {each for name in names for each in self.fallbacks("", name)}
        used |= {each for name, k in self.types.items() for each in self.fallbacks(name, k.model)}
        models = (self.models[name] for name in used)
        return sorted({model.label for model in models if not self.is_priced(model)})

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

    @cached_property
    def packs(self) -> Packs:
        return languages.in_force(self.own_packs, self.settings.messages)

    @cached_property
    def urgent_topics(self) -> Mapping[str, Sequence[str]]:
        """The shop's own, or else those of every pack: a message's language may not be known."""
        if self.settings.urgent_topics is not None:
            return self.settings.urgent_topics
        topics: dict[str, tuple[str, ...]] = {}
        for pack in self.packs.values():
            for topic, phrases in pack.urgent_topics.items():
                topics[topic] = topics.get(topic, ()) + phrases
        return topics

    def language_for(self, found: str) -> str:
        """A shop that writes `pt-BR` does so to everyone who writes Portuguese."""
        return self.settings.language if base(self.settings.language) == found else found

    def message(self, language: str, name: str, **values: object) -> str:
        """One of the fixed messages: in this language, else in the shop's, else in English."""
        return self.packs[self.message_language(language, name)].messages[name].format(**values)

    def message_language(self, language: str, name: str) -> str:
        return next(c for c in self._with_packs(language) if name in self.packs[c].messages)

    def locale(self, language: str) -> str | None:
        """How amounts and times are written in those messages."""
        first, *rest = self._with_packs(language)
        same = (first, *(code for code in rest if code == base(first)))
        return next(filter(None, (self.packs[code].locale for code in same)), None)

    def _with_packs(self, language: str) -> list[str]:
        ours = self.settings.language
        return [c for c in (language, base(language), ours, base(ours), "en") if c in self.packs]

    def redact(self, text: str) -> str:
        """An error's text, fit to be stored or logged: services echo the keys they are sent."""
        return self.without_secrets(text)[:1000]

    def without_secrets(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[secret]")
        return _URL_PASSWORD.sub("[secret]@", without_secret(text))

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
    main, settings, stamped = None, Settings(), stamp(folder)
    types: dict[str, TicketType] = {}
    type_files: dict[str, Document] = {}
    main_path = yaml_files(folder).get("deskhand")
    type_paths = yaml_files(folder / "types") or yaml_files(BUNDLED_CONFIG / "types")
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
    packs, pack_files = _own_packs(folder / "languages", mistakes)
    config = Config(folder, settings, types, type_files, packs, main, pack_files, stamped)
    if mistakes := mistakes or list(mistakes_between(config)):
        raise InputError("\n".join(mistakes))
    return config


def mistakes_between(config: Config) -> Iterator[str]:
    """Where one part of a config does not fit another."""
    yield from _type_mistakes(config)
    if config.main:
        yield from _settings_mistakes(config, config.main)


def _own_packs(folder: Path, mistakes: list[str]) -> tuple[Packs, list[Document]]:
    packs, files = {}, []
    for name, path in yaml_files(folder).items():
        try:
            if not language_name(name):
                raise InputError(f"{path}: name it after a language's code, such as sv.yaml")
            file, code = Document(path), name if base(name) != name.lower() else base(name)
            packs[code] = file.parse(Pack)
            files.append(file)
            mistakes += languages.message_mistakes(file, ("messages",), packs[code].messages)
        except InputError as error:
            mistakes.append(str(error))
    return packs, files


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
    if not {settings.language, base(settings.language)} & config.packs.keys():
        cause = f"has no messages. {suggest(settings.language, config.packs)}"
        yield main.mistake(("language",), cause)
    yield from _unknown_model(config, main, ("reader", "model"), settings.reader.model)
    if settings.payments and not settings.shop.allows_payments:
        yield main.mistake(("payments",), f"a {settings.shop.kind} shop pays its own refunds")
    yield from _unknown_model(config, main, ("routing", "model"), settings.routing.model)
    for name, model in settings.models.items():
        yield from _unknown_model(config, main, ("models", name, "fallback"), model.fallback)
        if settings.limits.cost_per_ticket is not None and not config.is_priced(model):
            cause = f"needs input_price and output_price on the model {name}"
            yield main.mistake(("limits", "cost_per_ticket"), cause)
    for language, texts in settings.messages.items():
        yield from languages.message_mistakes(main, ("messages", language), texts)

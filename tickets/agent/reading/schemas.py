"""What the model reader is asked, and what its answers mean."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from tickets.agent.reading.instructions import ANSWERS, LABELS, URGENT, for_message, for_reply
from tickets.config.load import Config
from tickets.config.models import ModelConfig
from tickets.language.amounts import Sum, numbers_in
from tickets.language.detection import WITH_GRAMMAR, detect, has_grammar, likely
from tickets.language.formats import base, language_name
from tickets.language.readings import Claim, MessageReading, ReplyReading
from tickets.language.word_reader import Context

Json = dict[str, Any]

NONE = "none"
# A longer message is read by its start and its end. Only a short one is translated.
_CHARS_READ, _CHARS_TRANSLATED, _EARLIER_CHARS = 6_000, 600, 500
_LONGEST_AMOUNT, _MOST_ITEMS = 40, 4
_TEXT, _FLAG = {"type": "string"}, {"type": "boolean"}


class Nonsense(ValueError):
    """The answer is not a reading."""


@dataclass(frozen=True)
class Request:
    name: str
    instructions: str
    data: Json
    keys: Json
    """The schema of each key of the answer."""
    translated: bool
    """Whether a translation is of any use."""
    needs_translation: bool = False

    @property
    def text(self) -> str:
        return json.dumps(
            {k: v for k, v in self.data.items() if v}, ensure_ascii=False, separators=(",", ":")
        )

    def schema(self, model: ModelConfig) -> Json:
        """A small model may repeat an item until its tokens run out. Anthropic refuses a limit."""
        keys = self.keys | ({} if self.translated else {"english": _one_of("")})
        if detect(self.data[self.name]) == "en" and not self.translated:
            keys["language"] = _one_of("en")
        limit = {"maxItems": _MOST_ITEMS} if model.small_model else {}
        return _object({name: key | limit if "items" in key else key for name, key in keys.items()})

    def checked(self, answer: str) -> Json:
        """Not every server holds a model to the schema."""
        try:
            found: Json = json.loads(answer)
        except (ValueError, RecursionError):
            raise Nonsense("Its answer was not JSON.") from None
        if error := best_match(Draft202012Validator(_object(self.keys)).iter_errors(found)):
            raise Nonsense(f"Its answer did not fit the schema at {error.json_path}.")
        if not language_name(found["language"]):
            raise Nonsense("Its answer named no language.")
        english = found["english"].strip()
        if self.needs_translation and (not english or likely(english, "en") != "en"):
            raise Nonsense("Its answer had no translation.")
        return found if self.translated else found | {"english": ""}


def about_message(config: Config, text: str, context: Context) -> Request:
    if len(text) > _CHARS_READ:
        text = f"{text[: _CHARS_READ // 2]}\n…\n{text[-_CHARS_READ // 2 :]}"
    answers = ANSWERS if context.question else ()
    data = {
        "earlier": context.earlier[-_EARLIER_CHARS:],
        "our_question": context.question and context.question.text,
        "message": text,
    }
    keys = {
        "language": _TEXT,
        "english": _TEXT,
        "sender": _one_of("shopper", "salesperson", "scammer"),
        "label": _one_of(*LABELS, *answers, *(URGENT + topic for topic in context.topics)),
        "sums": _list(_TEXT),
        "type": _one_of(*config.types, NONE),
    }
    translated = len(text) <= _CHARS_TRANSLATED and detect(text) != "en"
    return Request(
        "message", for_message(config.describe_types(), context.topics), data, keys, translated
    )


def of_message(found: Json) -> MessageReading:
    label = found["label"]
    return MessageReading(
        language=base(found["language"]),
        english=found["english"],
        type=None if found["type"] == NONE else found["type"],
        wants_person=label == "wants_human",
        urgent_topic=label.removeprefix(URGENT) if label.startswith(URGENT) else None,
        consent=ANSWERS.get(label),
        says_more=label.endswith("_and_more"),
        only_thanks=label == "only_thanks",
        spam=found["sender"] != "shopper",
        money="later" if label == "refund_if" else "now" if label == "refund_now" else "none",
        sums=tuple(amount for each in found["sums"] for amount in _amounts(each)),
    )


def about_reply(
    text: str, expected: str, sources: Sequence[object], tools: Mapping[str, str]
) -> Request:
    """`tools` describes those of the shop's own that have written. No customer's text is in it."""
    claim = {
        "kind": _one_of("refund", "cancellation", "return", "credit", "change"),
        "status": _one_of("done", "promised", "offered", "not_done"),
        "order": _TEXT,
        "amount": _TEXT,
        "currency": _TEXT,
        "tool": _one_of(NONE, *tools),
    }
    keys = {
        "language": _TEXT,
        "english": _TEXT,
        "asks": _FLAG,
        "promises": _one_of(NONE, "person", "later"),
        "claims": _list(_object(claim)),
        "fact": _TEXT,
        "sources": _one_of("no_fact", "agree", "contradict", "silent"),
    }
    data = {"reply": text, "sources": sources, "tools_run": dict(tools)}
    foreign = not has_grammar(text, expected)
    wholly = foreign and likely(text, expected) not in WITH_GRAMMAR
    return Request("reply", for_reply(), data, keys, foreign, wholly)


def of_reply(found: Json, text: str) -> ReplyReading:
    claims = (each for each in found["claims"] if each["status"] in ("done", "promised"))
    fact = found["fact"].strip()
    return ReplyReading(
        language=base(found["language"]),
        english=found["english"],
        asks=found["asks"],
        promises_person=found["promises"] == "person",
        promises_later=found["promises"] == "later",
        claims=tuple(_claim(each, text) for each in claims),
        unsupported=fact if found["sources"] in ("contradict", "silent") else "",
    )


def _claim(found: Json, text: str) -> Claim:
    """An order or an amount that is not in the reply is the reader's own, and is left out."""
    order, code = found["order"].strip(), found["currency"].strip().upper()
    order = order if order.lstrip("#").casefold() in text.casefold() else ""
    currencies = frozenset({code}) if len(code) == 3 and code.isalpha() else None
    sums = [Sum(each, currencies) for each in _amounts(found["amount"]) if each in numbers_in(text)]
    kind, tool = found["kind"], found["tool"]
    amount = f" of {sums[0].amount} {code}".rstrip() if sums else ""
    return Claim(
        kind="change" if kind == "credit" else kind,
        sent=found["status"] == "done" and kind != "return",
        amounts=() if kind == "change" else tuple(sums),
        sentence=f"a {kind}{amount}{f' on order {order}' if order else ''}",
        tool="" if tool == NONE else tool,
    )


def _amounts(written: str) -> list[Decimal]:
    """As a plain decimal, or as the text had it. Only one that stands in the text will count."""
    found = numbers_in(written[:_LONGEST_AMOUNT])
    with suppress(InvalidOperation):
        if (plain := Decimal(written)).is_finite():
            found.add(plain)
    return sorted(filter(None, found))


def _object(keys: Json) -> Json:
    """In the subset of JSON Schema that every provider's strict mode takes."""
    return {
        "type": "object",
        "properties": keys,
        "required": [*keys],
        "additionalProperties": False,
    }


def _list(items: Json) -> Json:
    return {"type": "array", "items": items}


def _one_of(*choices: str) -> Json:
    return {"type": "string", "enum": [*dict.fromkeys(choices)]}

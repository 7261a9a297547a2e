"""The word reader, and how a model's reading is added to its own.

Either reader finding a reason for care is enough. What would let a ticket go unanswered, or a
call go ahead, counts only if the words do not speak against it.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from tickets.language import intents, phrases, replies, short_answers
from tickets.language.action_claims import find_action_claims
from tickets.language.amounts import list_sums, numbers_in
from tickets.language.claims import find_claims
from tickets.language.detection import (
    WITH_GRAMMAR,
    detect,
    has_grammar,
    likely,
    may_change_language,
)
from tickets.language.folding import fold
from tickets.language.formats import base, weekdays
from tickets.language.order_ids import find_order_ids
from tickets.language.packs import Packs
from tickets.language.person_requests import find_request
from tickets.language.readings import MessageReading, Money, ReplyReading
from tickets.language.short_answers import Question

# Intents are short phrases, and a pasted log adds only false matches.
_CHARS_FOR_INTENT = 3_000
_LONGEST_THANKS, _LONGEST_ANSWER = 400, 100
_OF_AN_ANSWER = (None, intents.Intent.REFUND, intents.Intent.CANCEL)


@dataclass(frozen=True)
class Context:
    """What a reader of messages is told beside their text."""

    packs: Packs
    topics: Mapping[str, Sequence[str]]
    language: str
    """The ticket's so far."""
    sender: str = ""
    """The customer's name and address, with which they may sign."""
    question: Question | None = None
    earlier: str = ""
    """What they wrote just before, which these messages may go on from."""


def is_plain(text: str, context: Context) -> bool:
    """Whether words alone settle it, so that a model would have nothing to judge."""
    rest = text
    for order_id in find_order_ids(text[:100]):
        rest = rest.replace(order_id, "")
    return (
        not any(map(str.isalpha, rest))
        or short_answers.is_greeting(text, context.packs)
        or short_answers.consent(text, context.packs, Question(), context.sender) is not None
    )


def read_message(
    text: str, context: Context, model: MessageReading | None = None
) -> MessageReading:
    """By words alone, or together with what a `model` has said of the same text."""
    packs, question = context.packs, context.question
    request = find_request(text, packs)
    words = MessageReading(
        language=detect(text, context.language),
        wants_person=request is not None,
        urgent_topic=phrases.find_topic(text, context.topics),
        consent=question and short_answers.consent(text, packs, question, _signer(text, context)),
        only_thanks=short_answers.is_thanks(text, packs, context.sender),
        money=money_wanted(text, context, model),
        sums=tuple(list_sums(text)),
    )
    if model is None:
        return words
    english = model.english
    person = model.wants_person or "plain" in (request, find_request(english, packs))
    topic = words.urgent_topic or model.urgent_topic or phrases.find_topic(english, context.topics)
    doubted_yes = model.consent and (
        words.consent is False or words.money == "later" or _doubted(text, context, model)
    )
    intent = intents.find_intent((english or text)[:_CHARS_FOR_INTENT])
    asks = len(text) > _LONGEST_THANKS or re.search(r"[?\d]", fold(text))
    # The detector is seldom wrong about a whole sentence.
    surest = words.language if may_change_language(text) else None
    return replace(
        model,
        language=surest or model.language,
        wants_person=person,
        urgent_topic=topic,
        consent=None if person or topic or doubted_yes else model.consent,
        says_more=model.says_more or len(text) > _LONGEST_ANSWER or intent not in _OF_AN_ANSWER,
        only_thanks=model.only_thanks and not (asks or intent or words.money != "none"),
        money=words.money,
        sums=(*words.sums, *(numbers_in(text).intersection(model.sums) if model.sums else ())),
    )


def money_wanted(text: str, context: Context, model: MessageReading | None = None) -> Money:
    """A condition may come in a message of its own. A model's word alone never lifts one."""
    if model:
        found = {_money_in_words(each, context.earlier) for each in (text, model.english)}
        if "later" in (*found, model.money):
            return "later"
        return "now" if model.money == "now" and "now" in found else "none"
    money, language = _money_in_words(text, context.earlier), likely(text, context.language)
    if money == "later" or language in WITH_GRAMMAR or is_plain(text, context):
        return money
    pack = context.packs.get(language)
    signs = pack and pack.condition and (*pack.condition, *weekdays(pack.locale))
    return "none" if signs and not phrases.occurs(signs, fold(text)) else "unread"


def read_reply(text: str, expected: str, model: ReplyReading | None = None) -> ReplyReading:
    """`expected` is the customer's language. The words also read a model's translation."""
    english = model.english if model else ""
    texts = (text, english) if english else (text,)
    # In a language with no grammar, "Anything else?" cannot be told from a question.
    asks = replies.asks_customer(english or text)
    claims = [c for each in texts for c in (*find_claims(each), *find_action_claims(each))]
    model = model or ReplyReading(unread=not has_grammar(text, expected))
    return replace(
        model,
        language=detect(text, expected) or model.language,
        asks=asks or model.asks,
        promises_person=model.promises_person
        or (any(map(replies.promises_person, texts)) and not asks),
        promises_later=model.promises_later or any(map(replies.promises_to_check, texts)),
        claims=(*claims, *model.claims),
    )


def _money_in_words(text: str, earlier: str) -> Money:
    text = text[:_CHARS_FOR_INTENT]
    if intents.sets_deadline(text) and intents.waits_for_delivery(f"{earlier}\n{text}"):
        return "later"
    return "now" if intents.asks_for_money(text) else "none"


def _doubted(text: str, context: Context, model: MessageReading) -> bool:
    """By the pack of any language that it may be in, or by the English of its translation."""
    languages = {base(context.language), likely(text, context.language), model.language}
    packs = [pack for code, pack in context.packs.items() if base(code) in languages]
    return not context.question or (
        short_answers.casts_doubt(text, packs, context.question)
        or short_answers.casts_doubt(model.english, [context.packs["en"]], context.question)
    )


def _signer(text: str, context: Context) -> str:
    name = short_answers.signature(text)
    doubtful = short_answers.casts_doubt(name, context.packs.values(), Question())
    return context.sender if doubtful else f"{context.sender} {name}"

"""Score the word reader, the model reader and both together, by kind of case.

The model is the reader of the config in force. With none, only the words are scored. A file is
one of benchmarks/reading_sets/, a CSV of `body` and `intent`, or JSON Lines of `claims_refund` and
`text`.
"""

import argparse
import asyncio
import csv
import json
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from tickets.agent.model_call import digest
from tickets.agent.reading import model_reader, schemas
from tickets.agent.reply_checks import money, own_tools
from tickets.cli.context import configured
from tickets.domain.orders import order_key
from tickets.domain.steps import Reading, ToolCall
from tickets.integrations.http.client import new_client
from tickets.language import word_reader
from tickets.language.amounts import mask_sums
from tickets.language.order_ids import find_order_ids
from tickets.language.policy_claims import unfounded_offer
from tickets.language.readings import MessageReading, ReplyReading
from tickets.language.short_answers import Question
from tickets.services import ModelAccess, open_models
from tickets.state.desk import open_desk

Case = dict[str, Any]

READERS = ("words", "model", "both")
_OF_REPLIES = ("claim", "policy", "handover", "asks", "claims_refund")
# The cases have these too. A shop would add them by name, for the model reader to find.
_MORE_TOPICS: dict[str, Sequence[str]] = {"fraud": (), "data_protection": ()}


def cases_in(path: Path) -> Iterator[Case]:
    with path.open(encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            for row in csv.DictReader(file):
                if row["intent"] != "contact_customer_service":  # These may mean either.
                    wanted = row["intent"] == "contact_human_agent"
                    yield {
                        "kind": "person",
                        "language": "en",
                        "text": row["body"],
                        "expect": wanted,
                    }
        else:
            for row in map(json.loads, file):
                labelled = {"kind": "claims_refund", "expect": row.get("claims_refund")}
                yield {**labelled, "language": "en", **row}


def sampled(cases: Sequence[Case], most: int | None) -> list[Case]:
    """At most so many of each kind and label, always the same ones."""
    groups = defaultdict(list)
    for case in random.Random(0).sample(cases, len(cases)):
        groups[case["kind"], case["kind"] == "sums" or case["expect"]].append(case)
    chosen = [case for group in groups.values() for case in group[:most]]
    return sorted(chosen, key=lambda case: case["kind"] in _OF_REPLIES)


def of_message(case: Case, reading: MessageReading) -> object:
    if case["kind"] == "sums":
        return set(reading.sums)
    return {
        "person": reading.wants_person,
        "urgent": reading.urgent_topic is not None,
        "consent": {True: "yes", False: "no", None: "neither"}[reading.consent],
        "thanks": reading.only_thanks,
        "spam": reading.spam,
        "conditional": reading.money == "later",
    }[case["kind"]]


def of_reply(case: Case, reading: ReplyReading) -> object:
    if case["kind"] in ("claim", "policy"):
        return (
            "held" if reading.unread or reading.unsupported or is_false(case, reading) else "sent"
        )
    return {
        "handover": reading.promises_person or reading.promises_later,
        "asks": reading.asks,
        "claims_refund": any(claim.kind != "change" for claim in reading.claims),
    }[case["kind"]]


def is_false(case: Case, reading: ReplyReading) -> bool:
    """As agent/reply_checks/record.py decides it, with the case's record for the database."""
    facts = [
        money.Fact(
            order_key(done["order"]),
            Decimal(done.get("amount", 0)),
            done.get("currency"),
            cancelled=done["kind"] == "cancellation",
            sent=True,
            ours=True,
        )
        for done in case.get("record", ())
        if done["kind"] in ("refund", "cancellation")
    ]
    of_money = [claim for claim in reading.claims if claim.kind != "change"]
    changes = [
        c for c in reading.claims if c.kind == "change" and (c.sent or not case.get("article"))
    ]
    left = [*money.unbacked(of_money, case["text"], facts, ()), *changes]
    return not all(any(own_tools.backs(w, "", claim) for w in writes(case)) for claim in left)


def writes(case: Case) -> list[ToolCall]:
    """What is not in the ledger was done by a tool of the shop's."""
    names = {"return": "start_return", "credit": "issue_store_credit"}
    return [
        ToolCall(name=name, arguments={"order_id": done["order"]}, result=done)
        for done in case.get("record", ())
        if (name := done.get("tool") or names.get(done["kind"]))
    ]


@dataclass
class Scorer:
    access: ModelAccess
    cache: Path | None
    steps: list[Reading] = field(default_factory=list)

    async def verdicts(self, case: Case) -> dict[str, object]:
        """What each reader makes of it. A model that failed leaves it to the words."""
        config, text = self.access.desk.config, case["text"]
        if case["kind"] in _OF_REPLIES:
            sources = [*filter(None, [case.get("article")]), *case.get("record", ())]
            tools = {write.name: "" for write in writes(case)}
            found = await self._ask(schemas.about_reply(text, case["language"], sources, tools))
            said = schemas.of_reply(found, text) if found else None
            words, both = (word_reader.read_reply(text, case["language"], m) for m in (None, said))
            if case.get("article") and (offer := unfounded_offer(text, [case["article"]])):
                words, both = (replace(each, unsupported=offer) for each in (words, both))
            replies = (words, said or ReplyReading(unread=True), both)
            return {name: of_reply(case, r) for name, r in zip(READERS, replies, strict=True)}
        topics = {**config.urgent_topics, **_MORE_TOPICS}
        context = word_reader.Context(config.packs, topics, "en", question=_question(case))
        plain = word_reader.is_plain(text, context)
        found = {} if plain else await self._ask(schemas.about_message(config, text, context))
        model = schemas.of_message(found) if found else None
        alone, merged = (word_reader.read_message(text, context, m) for m in (None, model))
        messages = (alone, alone if plain else model or MessageReading(), merged)
        return {name: of_message(case, r) for name, r in zip(READERS, messages, strict=True)}

    async def _ask(self, request: schemas.Request) -> dict[str, Any]:
        config = self.access.desk.config
        if not (names := model_reader.models(config)):
            return {}
        model = config.models[names[0]]
        asked = (model.name, request.instructions, request.text, request.schema(model))
        kept = self.cache and self.cache / digest(repr(asked).encode())
        if kept and kept.exists():
            step = Reading.model_validate_json(kept.read_text())
        else:
            step = await model_reader.ask(self.access, request, needed=False)
            if kept and step.usage.tokens:
                kept.write_text(step.model_dump_json())
        self.steps.append(step)
        return step.found


def _question(case: Case) -> Question | None:
    if not (text := case.get("question")):
        return None
    order, amount = next(iter(find_order_ids(text)), None), next(iter(mask_sums(text)[1]), None)
    return Question(text, order, amount.amount if amount else None)


async def score(scorer: Scorer, cases: Sequence[Case], *, show: bool, jobs: int) -> None:
    rows: dict[str, list[dict[str, bool]]] = defaultdict(list)
    one_kind = len({case["kind"] for case in cases}) == 1
    slots = asyncio.Semaphore(jobs)

    async def one(case: Case) -> None:
        kind, wanted = case["kind"], case["expect"]
        async with slots:
            got = await scorer.verdicts(case)
        right = {
            n: v == (set(map(Decimal, wanted)) if kind == "sums" else wanted)
            for n, v in got.items()
        }
        split = {"sent": "true replies sent", "held": "false replies held"}
        label = split.get(str(wanted), f"labelled {wanted}" if one_kind else None)
        for row in filter(None, (kind, "all", label)):
            rows[row].append(right)
        if show and not right["both"]:
            print(f"  {case}\n    {got}", flush=True)

    await asyncio.gather(*map(one, cases))
    readers = READERS if scorer.steps else READERS[:1]
    print(f"{'':20} {'cases':>6}", *(f"{name:>6}" for name in readers))
    for row in sorted(rows, key=lambda name: (" " in name, name == "all", name)):
        counts = (sum(each[name] for each in rows[row]) for name in readers)
        print(f"{row:20} {len(rows[row]):6}", *(f"{count:6}" for count in counts))
    for name in ("message", "reply"):
        if steps := [step for step in scorer.steps if step.name == name]:
            ms, read, written = (median(float(step.usage[n]) for step in steps) for n in range(3))
            failed = sum(not step.found for step in steps)
            cost = f"{read:.0f} tokens in, {written:.0f} out, {ms / 1000:.1f} s"
            print(f"The median {name}: {cost}. {failed} of {len(steps)} readings failed.")


async def run(options: argparse.Namespace) -> None:
    if options.cache:
        options.cache.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder:
        desk = open_desk(configured()[1], f"sqlite:///{folder}/state.db")
        async with new_client() as http:
            access = ModelAccess(desk, http, open_models(desk.config, http))
            for path in options.files:
                print(path.name, flush=True)
                cases = sampled(list(cases_in(path)), options.most)
                cases = [c for c in cases if not options.kind or c["kind"] in options.kind]
                await score(
                    Scorer(access, options.cache), cases, show=options.show, jobs=options.jobs
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--most", type=int, help="cases of each kind and label, for a slow model")
    parser.add_argument("--kind", action="append", help="only cases of this kind")
    parser.add_argument("--jobs", type=int, default=1, help="cases at a time")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the model's answers")
    parser.add_argument("--show", action="store_true", help="print each case that comes out wrong")
    asyncio.run(run(parser.parse_args()))


if __name__ == "__main__":
    main()

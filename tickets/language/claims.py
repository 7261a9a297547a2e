"""What a drafted reply claims about refunds, returns and cancellations.

The reply is cut into sentences and clauses. Each language's grammar finds the statements in a
clause; this module drops those that are asked, supposed or only proposed, and adds the amounts.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import get_args

from tickets.language.amounts import SUM_MARK, Sum, mask_sums
from tickets.language.en.claims import ENGLISH
from tickets.language.grammar import Kind, Stage, Statement
from tickets.language.readings import Claim
from tickets.language.zh.claims import CHINESE

_GRAMMARS = (ENGLISH, CHINESE)
_CONTEXT = 200
_SENTENCE_END = re.compile(
    r"(?<!\bno)(?<!\bNo)(?<!\bMr)(?<!\bMs)(?<!\bMrs)(?<!e\.g)(?<!i\.e)(?<!approx)"
    r"\.[*_\"”’')]{0,4}(?=\s|[A-Z][a-z]|[一-鿿])|[!?。！？][!?！？*_\"”’')）」]{0,4}"
    # A line that goes on in lower case was only wrapped.
    r"|\n(?![a-z]+\b(?!:)|[$€£][0-9])|(?<![a-z0-9,\r])\n"
)
_LIST_MARK = re.compile(r"^(?:[^\w¤]|[0-9]{1,2}[.)、] )+")
_ASIDE = re.compile(
    r" ?\([^()¤]{0,120}\)|(?:(?<=has)|(?<=have)|(?<=was)|(?<=will)|(?<='ve)), [a-z ]{1,30},"
)
_REAL_ASIDE = re.compile(r"refund|cancel|return|\b(?:if|once|not)\b|退|取消")
_CLAUSE_END = re.compile(
    r",(?![0-9])|;|[—–](?![0-9])| -{1,2} | / |(?=但是?|不过)| (?=and have )"
    r"| (?=(?:but|so|because|although|though|however|which|whereas)\b)"
    r"| (?=and (?:i|we|you|it|they)\b|and (?:your|the|a|an|no|¤) ?(?:[^ ]+ ){0,6}?"
    r"(?:has|was|will|is|should)\b)"
)


@dataclass
class _Clause:
    text: str
    # The sums in it that could be the amount refunded.
    amounts: list[Sum]


@dataclass
class _Draft:
    kind: Kind
    sentence: str
    sent: bool = False
    amounts: list[Sum] = field(default_factory=list)


def find_claims(text: str) -> list[Claim]:
    """Return the claims in a reply, in order: one for each kind in each claiming sentence."""
    sentences = [(sentence, _clauses(sentence)) for sentence in _sentences(text)]
    proposing = any(
        grammar.go_ahead.search(_joined(clauses))
        for _, clauses in sentences
        for grammar in _GRAMMARS
    )
    drafts: list[_Draft] = []
    refund: _Draft | None = None
    context = ""
    for sentence, clauses in sentences:
        tentative = proposing or _ends_in_condition(clauses)
        found: dict[Kind, _Draft] = {}
        # An amount can come before the verb: "Your refund, $20 in total, was sent."
        unclaimed: list[Sum] = []
        for clause in clauses:
            tentative |= any(grammar.condition.search(clause.text) for grammar in _GRAMMARS)
            refunding = False
            # "Amount refunded: $0" says that nothing was.
            nothing = [each.amount for each in clause.amounts] == [0]
            for kind, stage, _ in _asserted(clause.text, context):
                if (stage is Stage.PROMISED and tentative) or nothing:
                    continue
                if kind not in found:
                    found[kind] = _Draft(kind, sentence)
                    drafts.append(found[kind])
                found[kind].sent |= stage is Stage.SENT and kind != "return"
                refunding |= kind == "refund"
            refund = found.get("refund", refund)
            if refunding:
                found["refund"].amounts += unclaimed + clause.amounts
                unclaimed = []
            elif any(grammar.amount_only.match(clause.text) for grammar in _GRAMMARS):
                amounts = (refund or drafts[-1]).amounts if drafts else unclaimed
                # A bare "Total:" is the order's, unless a refund still lacks its amount.
                if not clause.text.startswith("total:") or (refund and not amounts):
                    amounts += clause.amounts
            context = f"{context}, {clause.text}"[-_CONTEXT:]
        if not (found or tentative):
            drafts += [_Draft(kind, sentence) for kind in _idiom_claims(_joined(clauses))]
        context += "."
    return [Claim(d.kind, d.sent, _distinct(d.amounts), d.sentence) for d in drafts]


def _distinct(sums: list[Sum]) -> tuple[Sum, ...]:
    """A sum that is said twice is one sum, and must be in a currency that fits both."""
    found: dict[Decimal, Sum] = {}
    for each in sums:
        found[each.amount] = each.narrowed(found.get(each.amount, each).currencies)
    return tuple(found.values())


def _idiom_claims(sentence: str) -> list[Kind]:
    """The fallback for what no grammar reads: a flat statement about the customer's refund."""
    if sentence.endswith("?") or any(grammar.hedge.search(sentence) for grammar in _GRAMMARS):
        return []
    named = {match.lastgroup for g in _GRAMMARS for match in g.idiom.finditer(sentence)}
    return [kind for kind in get_args(Kind) if kind in named]


def _sentences(text: str) -> Iterator[str]:
    start = 0
    for end in [*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]:
        if sentence := text[start:end].strip():
            yield sentence
        start = end


def _clauses(sentence: str) -> list[_Clause]:
    text, sums = mask_sums(sentence.replace("\n", " ").replace("\r", " "))
    text = _LIST_MARK.sub("", text).replace('"', "")
    text = _ASIDE.sub(lambda aside: aside[0] if _REAL_ASIDE.search(aside[0]) else "", text)
    for grammar in _GRAMMARS:
        text = grammar.courtesy.sub(",", text)
    values = iter(sums)
    clauses = []
    for part in _CLAUSE_END.split(text):
        others = {
            match.start() + match[0].index(SUM_MARK)
            for grammar in _GRAMMARS
            for match in grammar.other_sum.finditer(part)
        }
        marks = [(mark.start(), next(values)) for mark in re.finditer(SUM_MARK, part)]
        if part.strip():
            clauses.append(_Clause(part.strip(), [v for at, v in marks if at not in others]))
    return clauses


def _joined(clauses: list[_Clause]) -> str:
    return ", ".join(clause.text for clause in clauses)


def _ends_in_condition(clauses: list[_Clause]) -> bool:
    """A condition governs what follows it, so only a closing one reaches back."""
    last = clauses[-1].text.removeprefix("but ") if clauses else ""
    return any(grammar.condition.match(last) for grammar in _GRAMMARS)


def _asserted(clause: str, context: str) -> Iterator[Statement]:
    if any(grammar.question.search(clause) for grammar in _GRAMMARS):
        return
    for grammar in _GRAMMARS:
        doubt = grammar.unasserted.search(clause)
        for statement in grammar.statements(clause, context):
            if not doubt or statement.at < doubt.start():
                yield statement

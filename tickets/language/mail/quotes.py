"""Cutting quoted history. In doubt a line stays: it may be the customer's own.

mail-parser-reply is not used. It drops answers written between or below the quotes, and its
patterns are worse than quadratic. Here patterns see only a few short lines at a time.
"""

import re

from tickets.language.mail.phrases import PHRASES, any_of

_MAX_LINE = 400
_MIN_WRAPPED = 40

_FORWARD_SUBJECT = re.compile(
    r"(?:\[[^\]]{0,40}\] ?)*\[?(?:fwd?|wg|tr|rv|enc|i|doorst|vb|vl|pd|пересл|转发|轉寄|轉發|転送)"
    r" ?[:：]|.*\(fwd\)$",
    re.I,
)
_REPLY_SUBJECT = re.compile(
    r"(?:\[[^\]]{0,40}\] ?)*(?:re|aw|sv|vs|antw|r|rif|res|odp|回复|回覆|答复)(?:\[\d+\])? ?[:：]",
    re.I,
)
_FORWARD = re.compile(any_of("forward_separator"), re.I)
_ORIGINAL = re.compile(any_of("reply_separator"), re.I)
_RULE = "-_=—–*:： \t"
_FIELDS = {label: field for field, labels in PHRASES["labels"].items() for label in labels}
_WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|a écrit|escribió|ha scritto|escreveu|schreef|geschreven|skrev"
    r"|kirjoitti|napisał\w?|pisze|napsal\w?|írta|a scris|έγραψε|yazdı|написала?|пишет)\b"
    r"|写道|寫道|작성|のメール|書きました",
    re.I,
)
_OPENING = re.compile(
    r"(?:on|at|am|le|el|il|em|no dia|op|den|dne|dnia|w dniu)\s|在|于|\d{1,4}[-./年]"
    r"|\w{2,12}\.?,? \d{1,2}\.? \w{3,10}\.? \d{4}",
    re.I,
)
_RUN_ON = re.compile(r"(?:On|Am|Le|El|Op) (?:\w{2,10}\.?,? ){0,2}\d|在 ?\d{4}[-年]")
_NAME = re.compile(r"\"[^\"]*\"|<[^<>]*>+|\S+@\S+")
_PRONOUN = re.compile(r"\b(?:I|we|you|your|my|the)\b")
_TIME = re.compile(r"\d[:h]\d\d|\d\.\d\d\b(?!\.)")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\d[/.]\d\d?[/.]\d\d")
_ADDRESS = re.compile(r"\w@[\w-]+\.\w")
# Outlook does not mark what it quotes, so a mail that is answered inside or shown on purpose
# can be told from history only by how it is announced.
_POINTS_DOWN = re.compile(
    r"\b(?:below|in-?line|in (?:red|blue|green|bold|caps|capitals)|forward(?:ed|ing)"
    r"|unten|in rot|ci-dessous|en rouge|abajo|en rojo|(?:qui|di) (?:sotto|seguito)|in rosso"
    r"|abaixo|hieronder|nedan|nedenfor|poniżej|ниже)\b|见下|見下|如下|下面|下方|红字|红色字|[:：]\Z",
    re.I,
)
_TAGLINE = re.compile(any_of("tagline"), re.I)
_GROUP_FOOTER = re.compile(
    r"\n(?:--\n(?:---\n)?)?(?:You received this message because you are subscribed to the Google"
    r"|To unsubscribe from this group and stop receiving emails)[^\n]*(?:\n[^\n]+){0,6}\Z"
)


def is_forward(subject: str) -> bool:
    return bool(_FORWARD_SUBJECT.match(subject))


def is_reply(subject: str) -> bool:
    return bool(_REPLY_SUBJECT.match(subject))


def new_text(text: str, *, reply: bool) -> str:
    """`text` without its history. Outside a `reply`, quoting alone is not taken for history."""
    text = text[:-1500] + _GROUP_FOOTER.sub("", text[-1500:])
    lines = [piece for line in text.split("\n") for piece in _detached(line)]
    kept: list[str] = []
    at = 0
    while at < len(lines):
        line = lines[at]
        if not line:
            kept.append(line)
            at += 1
        elif _FORWARD.fullmatch(line[:_MAX_LINE].strip(_RULE + ">")):
            return _joined(kept + lines[at:])
        elif line.startswith(">"):
            end = _quote_end(lines, at)
            if not _is_history(lines[at:end], reply=reply):
                kept += lines[at:end]
            at = end
        elif (start := _introduced_quote(lines, at, reply=reply)) is not None:
            at = _quote_end(lines, start)
            reply = True
        elif _starts_unmarked_history(lines, at, reply=reply):
            above = _joined(_unsigned(kept))
            return above if above and not _POINTS_DOWN.search(above) else _joined(kept + lines[at:])
        else:
            kept.append(line)
            at += 1
    return _joined(_unsigned(kept))


def _detached(line: str) -> list[str]:
    """Some programs run "On …, X wrote:" into the writer's last line."""
    if len(line) > 4 * _MAX_LINE or line.startswith(">") or not line.endswith((":", "：")):
        return [line]
    found = _RUN_ON.search(line)
    if found and line[: found.start()].strip(" -") and _TIME.search(line, found.start()):
        return [line[: found.start()].rstrip(" -"), line[found.start() :]]
    return [line]


def _joined(lines: list[str]) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _quote_end(lines: list[str], at: int) -> int:
    while at < len(lines) and lines[at].startswith(">"):
        at += 1
    return at


def _is_history(quote: list[str], *, reply: bool) -> bool:
    if len(quote) == 1 and re.match(r">=? ?[\d$€£¥]|>[:_.<]", quote[0]):  # "> 3 weeks now"
        return False
    bare = [line.lstrip("> ") for line in quote[:12]]
    bare = [line for line in bare if line]
    return reply or (bool(bare) and _starts_unmarked_history(bare, 0, reply=True))


def _introduced_quote(lines: list[str], at: int, *, reply: bool) -> int | None:
    """Where the quotation starts, if this line introduces one."""
    length, strength = _attribution(lines, at)
    if not length and _is_separator(lines[at]):
        length, strength = 1, 1
    if length and (reply or strength):
        for start in range(at + length, min(at + length + 3, len(lines))):
            if lines[start]:
                return start if lines[start].startswith(">") else None
    return None


def _attribution(lines: list[str], at: int) -> tuple[int, int]:
    """How many lines "On …, X wrote:" takes here, and how many of a time and an address it has."""
    text = ""
    for length, line in enumerate(lines[at : at + 3], 1):
        # An address is often wrapped just before its closing bracket.
        if not line or len(line) > _MAX_LINE or (line.startswith("> ") and line[2:7] != "wrote"):
            break
        if length > 1 and (
            not (_OPENING.match(text) and _YEAR.search(text))
            or not (len(text) >= _MIN_WRAPPED or text.endswith("<") or line.startswith("<"))
            or (_OPENING.match(line) and _YEAR.search(line))
        ):
            break
        text = f"{text} {line}".strip(" -")
        timed, addressed = bool(_TIME.search(text)), bool(_ADDRESS.search(text))
        dated = bool(_YEAR.search(text))
        # Zoho ends with dashes, and early Gmail with the address.
        ruled = line.endswith("--") and lines[at].startswith("--")
        if dated and addressed and re.fullmatch(r"\d{4}/\d+/\d+ [^<>]{0,60}<\S+>", text):
            return length, 1
        if not (ruled or text.endswith((":", "："))):
            continue
        words = len(_NAME.sub("", text).split())
        if _WROTE.search(text):
            # Anything else may be the customer's sentence: "In your last mail you wrote:".
            fits = words <= 20 if (timed or addressed) and (dated or timed) else words <= 4
            fits = fits or (dated and words <= 10 and bool(_OPENING.match(text)))
        else:
            fits = (
                dated and addressed and words <= 14 and bool(re.search(r"> ?(sent)?[:：]$", text))
            )
        return (length, timed + addressed) if fits else (0, 0)
    return 0, 0


def _starts_unmarked_history(lines: list[str], at: int, *, reply: bool) -> bool:
    if _is_separator(lines[at]):
        return True
    # All that follows will go, so "On 3 May at 10:15 your driver wrote:" must not count.
    if _attribution(lines, at)[1] >= (1 if reply else 2):
        return bool(_YEAR.search(lines[at])) and not _PRONOUN.search(_NAME.sub("", lines[at]))
    if _field(lines[at]) not in ("from", "date", "subject"):
        return False
    fields: dict[str, str] = {}
    gap = 0
    for line in lines[at : at + 12]:
        if field := _field(line):
            fields.setdefault(field, line[:_MAX_LINE])
        gap = 0 if field else gap + 1
        # Only From may be followed by a wrapped line: "Subject: …" could be the customer's.
        if gap > 2 or (gap and "from" not in fields):
            break
    # "From: Berlin, To: Paris, Date: 3 May" is not a mail.
    addressed = bool(_ADDRESS.search(fields.get("from", "")))
    timed = bool(_TIME.search(fields.get("date", "")))
    signs = addressed + timed + ("subject" in fields) + (reply and "subject" in fields)
    # Windows Mail gives neither an address nor a subject.
    signs += reply and list(fields) == ["from", "date", "to"] and bool(_YEAR.search(fields["date"]))
    return "from" in fields and len(fields) >= 3 and signs >= 2 and ("date" in fields or reply)


def _is_separator(line: str) -> bool:
    line = line[:_MAX_LINE].replace("&nbsp;", " ").strip()  # QQ leaves these in plain text.
    return line.startswith(("--", "——", "==")) and bool(_ORIGINAL.fullmatch(line.strip(_RULE)))


def _field(line: str) -> str | None:
    label = re.match(r"([^:：]{1,20})[:：]", line)
    return _FIELDS.get("".join(label[1].replace("*", "").lower().split())) if label else None


def _unsigned(lines: list[str]) -> list[str]:
    """Without the rule and the program's advertisement at the end. A person's signature stays."""
    end = len(lines)
    while end:
        line = lines[end - 1].strip()
        if line.strip("-_=—") and not (len(line) < _MAX_LINE and _TAGLINE.fullmatch(line)):
            break
        end -= 1
        # Sparrow signs with "--", the account's name and its advertisement.
        if "Sparrow" in line and end >= 2 and lines[end - 2] == "--":
            end -= 2
    return lines[:end]

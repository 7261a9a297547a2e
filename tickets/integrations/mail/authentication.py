"""Whether our own provider saw DMARC pass (RFC 8601).

authres is not used: it refuses Microsoft 365's header, which has no id.
"""

import re

from tickets.integrations.mail.mime import MAX_VALUE, Part

MICROSOFT_365 = "microsoft365"
"""Stands for the id, which Microsoft 365 leaves out."""

_TOKEN = re.compile(r'\\.|[()";]|[^\\()";]+|\\', re.S)


def is_authenticated(mail: Part, sender: str, authserv_id: str | None) -> bool:
    results = mail.headers.get("authentication-results")
    senders = mail.headers.get("from", [])
    # What was not read could contradict what was.
    if not (authserv_id and results and mail.whole and len(senders) == 1):
        return False
    if max(len(results[0]), len(senders[0])) > MAX_VALUE:
        return False
    clauses = _clauses(results[0].decode("latin-1").lower())
    if not clauses or not clauses[0]:
        return False
    if authserv_id.lower() == MICROSOFT_365:
        if "=" not in clauses[0][0]:
            return False
    elif clauses[0] not in ([authserv_id.lower()], [authserv_id.lower(), "1"]):
        return False
    verdicts = [words for words in clauses if words and re.match(r"dmarc[=/]", words[0])]
    # A second verdict may have come in through an envelope address that the provider repeats.
    if len(verdicts) != 1 or verdicts[0][0] not in ("dmarc=pass", "dmarc/1=pass"):
        return False
    domains = [word for word in verdicts[0] if word.startswith("header.from=")]
    return domains == [f"header.from={sender.rpartition('@')[2]}"]


def _clauses(header: str) -> list[list[str]]:
    """The words between semicolons, without comments. Empty if the header is unbalanced."""
    clauses = [""]
    depth = 0
    quoted: str | None = None
    for token in _TOKEN.findall(header):
        if quoted is not None:
            if token != '"':
                quoted += token
                continue
            # Only a plain name may be quoted and still count: anything else could pose as syntax.
            clauses[-1] += quoted if re.fullmatch(r"[\w-]+(\.[\w-]+)+", quoted) else "?"
            quoted = None
        elif token == "(":
            depth += 1
        elif token == ")":
            if not depth:
                return []
            depth -= 1
            clauses[-1] += " "
        elif depth:
            continue
        elif token == '"':
            quoted = ""
        elif token == ";":
            clauses.append("")
        else:
            clauses[-1] += token
    if depth or quoted is not None:
        return []
    return [re.sub(" ?= ?", "=", " ".join(clause.split())).split() for clause in clauses]

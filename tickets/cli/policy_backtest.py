"""The report of `deskhand replay --since`: what another policy would have paid."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from tickets.cli import display
from tickets.cli.display import out, say, some
from tickets.domain.money import exact, spell
from tickets.evaluation.replay.policy_backtest import Backtest, Change, Total, moves
from tickets.evaluation.replay.policy_verdict import Disposition, Ruling

_CHANGES_SHOWN = 30
_OPERATORS = {"void": "withdrawn", "pending": "still waiting"}


def backtest_json(result: Backtest, since: datetime) -> dict[str, Any]:
    def totals(found: Mapping[Any, Total]) -> dict[str, dict[str, Any]]:
        nested: dict[str, dict[str, Any]] = {}
        for (currency, name), total in sorted(found.items()):
            entry = {"count": total.count, "amount": exact(total.amount, currency)}
            nested.setdefault(currency, {})[name] = entry
        return nested

    def ruling(found: Ruling) -> dict[str, Any]:
        return {"fate": found.disposition, "amount": found.amount, "reasons": found.reasons}

    return {
        "since": since.isoformat(),
        "proposals": result.proposals,
        "unrecorded": result.unrecorded,
        "recorded": totals(result.before),
        "new": totals(result.after),
        "operators": totals(result.held),
        "changes": [
            {
                "ticket": change.ticket_id,
                "order": change.order_id,
                "currency": change.currency,
                "recorded": ruling(change.before),
                "new": ruling(change.after),
                "operator": change.operator,
            }
            for change in result.changes
        ],
    }


def print_backtest(result: Backtest, since: datetime) -> None:
    say(f"{some(result.proposals, 'refund proposal')} since {since:%Y-%m-%d %H:%M %Z}.", "bold")
    if result.unrecorded:
        say(f"Left out: {result.unrecorded:,} erased, or stored without their facts.", "yellow")
    if not result.proposals:
        return
    keys = sorted(
        {*result.before, *result.after}, key=lambda k: (k[0], list(Disposition).index(k[1]))
    )
    rows = []
    for currency, disposition in keys:
        was, new = (
            side.get((currency, disposition), Total()) for side in (result.before, result.after)
        )
        change = exact(new.amount - was.amount, currency)
        cells = (f"{total.count:,} for {spell(total.amount, currency)}" for total in (was, new))
        rows.append([disposition.words, *cells, f"{change:+} {currency}" if change else ""])
    out.print(display.table(["Outcome", "Recorded", "New", "Change"], rows, whole=1))
    if answers := [
        f"{total.count:,} {_OPERATORS.get(status, status)} ({spell(total.amount, currency)})"
        for (currency, status), total in sorted(result.held.items())
    ]:
        say(f"Of those that were held: {', '.join(answers)}.")
    if not result.changes:
        say("No ticket changes.", "green")
        return
    tickets = len({change.ticket_id for change in result.changes})
    kinds = (f"{n:,} {a.words} -> {b.words}" for (a, b), n in moves(result).most_common())
    say(f"{some(tickets, 'ticket')} would change: {', '.join(kinds)}.")
    if overruled := sum(change.overrules for change in result.changes):
        say(f"It would pay {some(overruled, 'refund')} that an operator rejected.", "red")
    out.print()
    _print_changes(sorted(result.changes, key=lambda c: (not c.overrules, -c.after.amount)))


def _print_changes(changes: Sequence[Change]) -> None:
    for change in changes[:_CHANGES_SHOWN]:
        was, answer = change.before.disposition.words, change.operator
        was += f", then {_OPERATORS.get(answer, answer)}" if answer else ""
        line = f"{change.ticket_id}  order {change.order_id}  was {was}"
        say(line, "red" if change.overrules else "")
        say(f"  now {change.after.spelled(change.currency)}", "dim")
    if rest := changes[_CHANGES_SHOWN:]:
        say(f"… and {len(rest):,} more. --json prints them all.")

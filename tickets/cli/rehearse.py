"""`deskhand rehearse`."""

import asyncio
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from tickets.cli import display
from tickets.cli.context import configured
from tickets.cli.display import err, plain, some
from tickets.config.load import Config
from tickets.domain.errors import InputError
from tickets.domain.money import Amount, spell_cost
from tickets.evaluation.rehearsal import report
from tickets.evaluation.rehearsal.progress import Progress, basis_of
from tickets.evaluation.rehearsal.result import Result
from tickets.evaluation.rehearsal.run import Rehearsal
from tickets.integrations.files.tickets import read_past_tickets
from tickets.state.help_centre import published_now

_LINES_OF_PROGRESS = 20


@dataclass(frozen=True)
class Options:
    output: Path
    sample: int | None
    seed: int
    max_cost: str | None
    fresh: bool
    columns: Sequence[str]


def rehearse_file(path: Path, options: Options) -> int:
    config, output = configured(logging.ERROR)[1], options.output
    cap = _cap(options.max_cost, config)
    if output.suffix.lower() not in (".html", ".htm") or output.is_dir():
        raise InputError(f"--output {output}: name a file that ends in .html")
    if bad := next((column for column in options.columns if "=" not in column), None):
        raise InputError(f"--column {bad}: write FIELD=NAME, such as answer=Reply")
    tickets = read_past_tickets(path, dict(column.split("=", 1) for column in options.columns))
    saved = output.with_suffix(".progress.jsonl")
    articles = published_now()
    progress = Progress(saved, basis_of(tickets, config, articles), fresh=options.fresh)
    rehearsal = Rehearsal(
        path.name, config, articles, tickets, progress, options.sample, options.seed
    )
    display.model_notice(config)
    if undated := len(rehearsal.chosen) - len(rehearsal.dates):
        err.print(f"With no date, and so judged as of today: {some(undated, 'ticket')}.")
    stopped = _work(rehearsal, cap)
    try:
        output.touch(mode=0o600)
        output.write_text(report.render(rehearsal, stopped), encoding="utf-8", errors="replace")
    except OSError as error:
        raise InputError(f"{output}: cannot be written: {error.strerror}") from None
    counts = Counter(result.outcome for result in rehearsal.done)
    for outcome, label in report.OUTCOMES.items():
        if counts[outcome]:
            display.say(f"{label}: {counts[outcome]:,} of {counts.total():,}")
    display.say(f"The report is in {output}. Nothing was paid, changed or sent.")
    if left := len(rehearsal.chosen) - counts.total():
        why = stopped or "A service failed."
        again = f"Not finished: {some(left, 'ticket')}. Run it again to carry on."
        err.print(plain(f"{why} {again}", "yellow"), soft_wrap=True)
    return int(bool(left))


def _cap(given: str | None, config: Config) -> Decimal | None:
    if given is None:
        return None
    if names := config.unpriced:
        raise InputError(
            f"--max-cost: no price is known for {', '.join(names)}. "
            "Set its input_price and output_price, or use --sample."
        )
    try:
        cap: Decimal = TypeAdapter(Amount).validate_python(given)
    except ValidationError:
        cap = Decimal(0)
    if not cap:
        raise InputError(f"--max-cost {given}: write an amount above zero, such as 2.50")
    return cap


def _work(rehearsal: Rehearsal, cap: Decimal | None) -> str | None:
    total, count = len(rehearsal.chosen), len(rehearsal.done)
    if count:
        err.print(f"Already worked, and not paid for again: {count:,} of {some(total, 'ticket')}.")
    with display.progress_bar() as shown:
        bar = shown.add_task("Rehearsing", total=total, completed=count)

        def tell(result: Result) -> None:
            nonlocal count
            if result.outcome == "unfinished":
                err.print(plain(f"Not finished: {result.details[0]}", "yellow"), soft_wrap=True)
                return
            count += 1
            currency = rehearsal.config.settings.cost_currency
            cost = f"{spell_cost(rehearsal.progress.spent)} {currency} spent"
            spent = "cost unknown" if rehearsal.config.unpriced else cost
            shown.update(bar, completed=count, description=f"Rehearsing, {spent}")
            step = max(1, total // _LINES_OF_PROGRESS)
            if not err.is_terminal and (count % step == 0 or count == total):
                err.print(f"{count:,} of {total:,} worked, {spent}.")

        try:
            return asyncio.run(rehearsal.work(cap, tell))
        except KeyboardInterrupt:
            return "It was interrupted."

"""`deskhand eval` and `deskhand scenario`."""

import asyncio
import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from statistics import fmean

from tickets.cli import display
from tickets.cli.context import configured, quiet_desk
from tickets.cli.display import err, out, plain
from tickets.config.document import suggest
from tickets.config.environment import BUNDLED_CONFIG
from tickets.config.load import Config
from tickets.domain import wilson
from tickets.domain.errors import InputError
from tickets.domain.money import spell_cost
from tickets.evaluation.scenarios import scores
from tickets.evaluation.scenarios.from_ticket import as_scenario
from tickets.evaluation.scenarios.run import Trial, can_play, play
from tickets.evaluation.scenarios.sandbox import open_sandboxes
from tickets.evaluation.scenarios.schema import Scenario, load_scenarios
from tickets.queries import lists


@dataclass(frozen=True)
class Options:
    paths: Sequence[Path]
    trials: int
    only: Sequence[str]
    without: Sequence[str]
    jobs: int
    customer_model: str
    junit: Path | None
    as_json: bool


def evaluate(options: Options) -> int:
    config = configured(logging.ERROR)[1]
    if options.customer_model not in config.models:
        cause = suggest(options.customer_model, config.models)
        raise InputError(f"--customer-model: there is no model {options.customer_model}. {cause}")
    _write(options.junit, b"")
    display.model_notice(config)
    trials, skipped = asyncio.run(_play_all(config, options))
    _write(options.junit, scores.junit(trials, skipped))
    if not options.as_json:
        _report(trials, options.trials, config)
    if skipped:
        err.print(f"{len(skipped)} scenarios were skipped, because they need a language model.")
    return int(any(trial.failures for trial in trials))


def save_scenario(ticket_id: str) -> None:
    with quiet_desk() as desk:
        ticket, steps = lists.ticket(desk, ticket_id), lists.steps(desk, ticket_id).items
    if ticket.erased_at:
        raise InputError(f"The ticket {ticket.id} has been erased, so it makes no scenario.")
    print(as_scenario(ticket, steps), end="")
    err.print(
        "Read it before you keep it: only details that are known or have a pattern were replaced.",
        style="yellow",
    )


async def _play_all(config: Config, options: Options) -> tuple[list[Trial], list[Scenario]]:
    own = config.folder / "scenarios"
    paths = options.paths or [own if own.is_dir() else BUNDLED_CONFIG / "scenarios"]
    async with open_sandboxes(config) as sandboxes:
        chosen = _chosen(load_scenarios(paths, config, list(sandboxes.services.tools)), options)
        playable = [each for each in chosen if can_play(each, config, options.customer_model)]
        if not playable:
            cause = (
                "they need a language model"
                if chosen
                else f"none is in {', '.join(map(str, paths))}"
            )
            raise InputError(f"No scenario can be played: {cause}.")
        slots, failed = asyncio.Semaphore(options.jobs), 0
        with display.progress_bar() as progress:
            bar = progress.add_task("Playing", total=len(playable) * options.trials)

            async def one(scenario: Scenario) -> Trial:
                nonlocal failed
                async with slots:
                    trial = await play(sandboxes, scenario, options.customer_model)
                failed += bool(trial.failures)
                progress.update(bar, advance=1, description=f"Playing, {failed} failed")
                if options.as_json:
                    print(_as_json(trial), flush=True)
                return trial

            trials = await asyncio.gather(
                *(one(s) for s in playable for _ in range(options.trials))
            )
    return trials, [each for each in chosen if each not in playable]


def _chosen(scenarios: Sequence[Scenario], options: Options) -> list[Scenario]:
    def words(scenario: Scenario) -> set[str]:
        return {scenario.name, *scenario.name.split("/", 1), *scenario.tags}

    known = {word for scenario in scenarios for word in words(scenario)}
    for word in {*options.only, *options.without} - known:
        raise InputError(f"No scenario has the name, file or tag {word}. {suggest(word, known)}")
    wanted = (s for s in scenarios if not options.only or words(s) & set(options.only))
    return [scenario for scenario in wanted if not words(scenario) & set(options.without)]


def _as_json(trial: Trial) -> str:
    record = {
        "scenario": trial.scenario.name,
        "tags": trial.scenario.tags,
        "passed": not trial.failures,
        "failures": trial.failures,
        "turns": trial.turns,
        "tokens": trial.tokens,
        "seconds": round(trial.seconds, 2),
        "ticket": trial.ticket and trial.ticket.model_dump(mode="json"),
        "steps": [step.model_dump(mode="json") for step in trial.steps if step.kind != "start"],
    }
    return json.dumps(record, ensure_ascii=False)


def _report(trials: Sequence[Trial], times: int, config: Config) -> None:
    for name, group in scores.by_scenario(trials).items():
        if failed := [trial for trial in group if trial.failures]:
            out.rule(
                plain(name + (f": {len(failed)} of {times} failed" if times > 1 else "")),
                style="red",
            )
            _show(failed[0])
    tags = sorted({tag for trial in trials for tag in trial.scenario.tags})
    groups = {tag: [trial for trial in trials if tag in trial.scenario.tags] for tag in tags}
    rates = ["pass^1", *([f"pass^{times}"] if times > 1 else [])]
    rows = (
        [*_row(name, group, len(rates)), "unknown" if config.unpriced else _mean_cost(group)]
        for name, group in [*groups.items(), ("all", trials)]
    )
    columns = ["", "Scenarios", *rates, "Turns", "Tokens", f"Cost {config.settings.cost_currency}"]
    out.print(display.table(columns, rows, whole=4))
    passed = sum(not trial.failures for trial in trials)
    out.print(
        f"{passed} of {len(trials)} trials passed. Intervals are 95%, and means are per trial."
    )


def _show(trial: Trial) -> None:
    for failure in trial.failures:
        out.print(plain(f"✗ {failure}", "red"))
    if trial.ticket:
        display.conversation(trial.ticket)
    relevant = [s for s in trial.steps if s.kind in ("tool", "failure") or s.fault]
    if relevant:
        out.print(display.steps(relevant))


def _row(name: str, trials: Sequence[Trial], rates: int) -> list[object]:
    count = len(scores.by_scenario(trials))  # Trials of one scenario are not independent.
    shown = [
        "{:.0%} ({:.0%} to {:.0%})".format(rate, *wilson.interval(rate, count))
        for rate in scores.pass_rates(trials)[:rates]
    ]
    turns, tokens = fmean(t.turns for t in trials), fmean(t.tokens for t in trials)
    return [name, count, *shown, f"{turns:.1f}", f"{tokens:,.0f}"]


def _mean_cost(trials: Sequence[Trial]) -> str:
    return spell_cost(sum((t.ticket.cost for t in trials if t.ticket), Decimal(0)) / len(trials))


def _write(path: Path | None, content: bytes) -> None:
    try:
        if path:
            path.write_bytes(content)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None

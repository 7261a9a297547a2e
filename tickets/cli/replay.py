"""`deskhand replay`. Apart from migrating an older database, it only reads."""

import asyncio
import json
import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from rich.table import Table
from sqlmodel import Session

from tickets.cli import display
from tickets.cli.display import out, plain, say, some
from tickets.cli.policy_backtest import backtest_json, print_backtest
from tickets.cli.since import moment
from tickets.config.environment import Environment
from tickets.config.load import Config, load_config
from tickets.db.database import Database
from tickets.db.migrate import migrate
from tickets.domain.errors import DatabaseDown, InputError
from tickets.evaluation.replay.diff import Difference
from tickets.evaluation.replay.export_requests import export
from tickets.evaluation.replay.policy_backtest import run_backtest
from tickets.evaluation.replay.recording import Recording, read_recording
from tickets.evaluation.replay.run import RunReport
from tickets.evaluation.replay.ticket import replay
from tickets.integrations.http.client import new_client
from tickets.logs import configure_logs
from tickets.toolbox.load import load_tools

_FIDELITY = {
    "differs": "this release does not rebuild it as it was sent",
    "unchecked": "no digest is on record, so it is rebuilt with today's endpoint",
    "missing": "too little is on record to rebuild it",
}


def run_replay(
    ticket: str | None,
    *,
    config_path: Path | None,
    model: str | None,
    folder: Path | None,
    since: str | None,
    as_json: bool,
) -> int:
    if (ticket is None) == (since is None):
        raise InputError("Give a ticket's id, or --since for past refund proposals, not both.")
    if since is not None and (model is not None or folder):
        raise InputError("--since asks no model, so it takes neither --model nor --export.")
    if folder and model is not None:
        raise InputError("--export writes the requests as they were sent, so it takes no --model.")
    config = _load(config_path)
    configure_logs(logging.ERROR)
    if since is not None:
        return _run_backtest(config, moment(since, config), as_json)
    with _reading() as session:
        recording = read_recording(session, str(ticket))
    if folder:
        return _export(recording, config, folder, as_json)
    return _replay(recording, config, model, as_json)


def _load(path: Path | None) -> Config:
    if path and path.is_file():
        if path.stem != "deskhand":
            raise InputError(f"{path}: --config takes a config folder, or its deskhand.yaml.")
        path = path.parent
    # Any folder would load, as the defaults, and a mistyped one would pass for a new policy.
    if path and path.is_dir() and not (any(path.glob("deskhand.*")) or (path / "types").is_dir()):
        raise InputError(f"{path}: has neither a deskhand.yaml nor types/.")
    return load_config(path or Environment().config_folder)


@contextmanager
def _reading() -> Iterator[Session]:
    """A database that is down is exit status 2 here, since 1 means a difference."""
    url = Environment().database_url.get_secret_value()
    none = InputError("There are no tickets in the database. Is DESKHAND_DATABASE_URL set?")
    if url.startswith("sqlite:///") and not Path(sa.make_url(url).database or "").is_file():
        raise none
    try:
        with closing(Database(url)) as db:
            with db.read() as session:
                if not sa.inspect(session.connection()).has_table("steps"):
                    raise none
            migrate(db)
            with db.read(streaming=True) as session:
                yield session
    except DatabaseDown as error:
        raise InputError(f"The database cannot be used: {error}") from None


def _print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, default=str))


def _replay(recording: Recording, config: Config, model: str | None, as_json: bool) -> int:
    reports = asyncio.run(replay(recording, config, model))
    departs = any(report.departure for report in reports)
    complete = not any(report.gaps for report in reports)
    if as_json:
        verdict = {"ticket": recording.ticket.id, "same": not departs, "complete": complete}
        _print_json({**verdict, "runs": [asdict(report) for report in reports]})
        return int(departs)
    for report in reports:
        _print_run(report)
    asked = sum(report.asked for report in reports)
    how = f"A model was asked for {some(asked, 'turn')}." if asked else "No model was asked."
    if not reports:
        say("The agent has not run on this ticket, so there is nothing to replay.")
    elif departs:
        later = len(recording.runs) - len(reports)
        rest = f" Not replayed: {some(later, 'later run')}." if later else ""
        say(f"It departs in run {reports[-1].number}. {how}{rest}", "red")
    else:
        words = ", in other words" if any(report.reworded for report in reports) else ""
        partly = "" if complete else ", as far as it can be replayed"
        say(f"It comes out the same{words}{partly}. {how}", "green")
    return int(departs)


def _print_run(report: RunReport) -> None:
    say(f"Run {report.number} ({report.type}): {report.ending}", "bold")
    if report.changed:
        say(f"  Changed: {', '.join(report.changed)}")
    counts = ((report.turns, "turn"), (report.calls, "call"), (report.refunds, "refund proposal"))
    say(f"  Replayed: {', '.join(some(*each) for each in counts if each[0]) or 'no step'}")
    for gap in report.gaps:
        say(f"  {gap}", "yellow")
    for difference in report.reworded:
        _print_difference(difference, "cyan")
    if report.departure:
        _print_difference(report.departure, "red")
    out.print()


def _print_difference(difference: Difference, style: str) -> None:
    turn, _, call = difference.position.partition(".")
    place = f"Turn {turn}, call {call}" if call else f"Turn {turn}"
    place = {"0": "At the start", "end": "At the end"}.get(turn, place)
    say(f"  {place}: {difference.what}", style)
    grid = Table.grid(padding=(0, 0, 0, 4), pad_edge=True)
    grid.add_column(style="dim", no_wrap=True)
    grid.add_column(overflow="fold")
    grid.add_row("recorded", plain(difference.recorded))
    grid.add_row("new", plain(difference.new))
    out.print(grid)


def _export(recording: Recording, config: Config, folder: Path, as_json: bool) -> int:
    requests, folder = asyncio.run(export(recording, config)), folder / recording.ticket.id
    index: list[dict[str, Any]] = []
    try:
        if requests:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for number, each in enumerate(requests, 1):
            name = f"{number:03}-{each.name}.json" if each.body else None
            if name:
                (folder / name).write_bytes(each.body)
            about = {"api": each.api, "url": each.url, "fidelity": each.fidelity}
            index.append({"request": each.name, "file": name, **about})
        if requests:
            (folder / "index.jsonl").write_text("".join(f"{json.dumps(e)}\n" for e in index))
    except OSError as error:
        raise InputError(f"--export: cannot write to {folder}: {error.strerror}") from None
    if as_json:
        for entry in index:
            _print_json({**entry, "file": entry["file"] and folder / entry["file"]})
    elif requests:
        rows = ([e["file"] or e["request"], e["fidelity"], e["url"]] for e in index)
        out.print(display.table(["Request", "Fidelity", "POST to"], rows, whole=2))
        for fidelity in sorted({each.fidelity for each in requests} - {"exact"}):
            say(f"{fidelity}: {_FIDELITY[fidelity]}.", "yellow")
        say(f"Wrote {some(sum(bool(r.body) for r in requests), 'request')} to {folder}.")
    else:
        say("No request was sent to a model for this ticket.")
    return int(any(each.fidelity != "exact" for each in requests))


def _run_backtest(config: Config, since: datetime, as_json: bool) -> int:
    tools = load_tools(config, new_client())
    with _reading() as session:
        result = run_backtest(session, config, tools, since)
    if as_json:
        _print_json(backtest_json(result, since))
    else:
        print_backtest(result, since.astimezone(config.settings.timezone))
    return int(bool(result.changes))

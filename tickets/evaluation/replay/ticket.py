"""A ticket's runs again, under a config that may not be theirs, and with no effects."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import httpx2
from agents import ModelSettings
from sqlmodel import Session

from tickets.agent.model_call import addressed
from tickets.agent.prompt.build import Briefing, brief, read_past
from tickets.agent.run import START
from tickets.config.document import suggest
from tickets.config.load import Config
from tickets.db.tables import Step, Ticket
from tickets.domain.errors import InputError
from tickets.evaluation.replay import diff
from tickets.evaluation.replay.diff import Departs
from tickets.evaluation.replay.recording import RecordedRun, Recording
from tickets.evaluation.replay.run import Playback, Prompter, RunReport, Speaker, play
from tickets.evaluation.replay.sandbox import Stage, open_stage
from tickets.integrations.http.client import new_client
from tickets.integrations.llm.hosted import hosted_model
from tickets.integrations.llm.rules.model import RulesModel
from tickets.state import approvals, journal
from tickets.toolbox.load import load_tools
from tickets.toolbox.spec import Tool

# What the briefing told of the ticket stays as recorded. The rest is today's.
_OF_THE_TICKET = (
    "input",
    "closing",
    "urged",
    "conditional",
    "unowned",
    "woken",
    "owed",
    "preload",
    "named_sums",
    "named_orders",
    "mentions",
)
_NEW_DEFAULTS = {"name", "max_tokens"}
"""These had other defaults in the release whose requests have no `extra_body`."""
_SEEN_BY_THE_MODEL = {
    "instructions": "instructions",
    "reminder": "reminder",
    "tools": "tools",
    "budget_tokens": "memory",
}


async def replay(recording: Recording, config: Config, model: str | None = None) -> list[RunReport]:
    """A report on each run, up to the first that departs. With `model`, that one is asked."""
    if model is not None and model not in config.models:
        raise InputError(f"--model: unknown model {model}. {suggest(model, config.models)}")
    if model:
        types = {name: k.model_copy(update={"model": model}) for name, k in config.types.items()}
        config = replace(config, types=types)
    reports: list[RunReport] = []
    async with new_client() as http:
        tools = load_tools(config, http)
        with open_stage(recording) as stage:
            replayer = _Replayer(stage, config, http, tools, always_ask=model is not None)
            for run in recording.runs:
                report = RunReport(run.number, run.briefing.type, _ending(recording, run))
                reports.append(report)
                try:
                    await replayer.replay(run, report)
                except Departs as departs:
                    report.departure = departs.difference
                    break
    return reports


@dataclass(frozen=True)
class _Replayer:
    stage: Stage
    config: Config
    http: httpx2.AsyncClient
    tools: Mapping[str, Tool]
    always_ask: bool

    async def replay(self, run: RecordedRun, report: RunReport) -> None:
        was, prompter = run.briefing, Prompter()
        if was.type not in self.config.types:
            raise Departs(START, "The type is gone", f"runs as {was.type}", "no such type")
        served = dict(self._served(was, report))
        tools = {**self.tools, **served}
        services = self.stage.services(_without_fallbacks(self.config), self.http, tools, prompter)
        lease = self.stage.rewind(services.desk, run)
        past = await lease.read(lambda session, ticket: read_past(session, self.config, ticket))

        def begin(session: Session, ticket: Ticket) -> Step:
            fresh = brief(session, services, ticket, was.type, past)
            if bool(fresh.preload) != bool(was.preload):
                report.gaps.append("Preloading has changed. The look-ups are the recorded ones.")
            kept = fresh.model_copy(update={name: getattr(was, name) for name in _OF_THE_TICKET})
            data = kept.model_dump()
            return journal.record(session, ticket, "start", was.type, data, position=START)

        start = await lease.write(begin)
        playback = Playback(
            services,
            lease,
            {START: start},
            stage=self.stage,
            recorded=run,
            speakers=dict(self._speakers(run, Briefing.model_validate(start.data), report)),
            unchecked=frozenset(served),
            report=report,
        )
        await play(playback, prompter)

    def _served(self, was: Briefing, report: RunReport) -> Iterator[tuple[str, Tool]]:
        """No MCP server is asked, so its tools keep the schemas that are on record."""
        schemas = {schema["name"]: schema for schema in was.tools}
        for server in self.config.settings.mcp_servers.values():
            for use in server.tools:
                tool = self.tools[name := use.offered_as]
                schema = schemas.get(name, tool.schema)
                if use.description:
                    schema = {**schema, "description": tool.schema["description"]}
                if name not in schemas and name in self.config.types[was.type].tool_names:
                    report.gaps.append(f"The MCP tool {name} is offered without its parameters.")
                yield name, replace(tool, schema=schema, check=dict)

    def _speakers(
        self, run: RecordedRun, now: Briefing, report: RunReport
    ) -> Iterator[tuple[str, Speaker]]:
        """A model for each turn that it would not be asked for just as it was then."""
        was, models = run.briefing, self.config.models
        changed = [w for n, w in _SEEN_BY_THE_MODEL.items() if getattr(was, n) != getattr(now, n)]
        report.changed += changed
        spares = [] if self.always_ask else self.config.fallbacks(now.type, now.model)[1:]
        older = any("extra_body" not in s.data["request"] for s in run.turns if "request" in s.data)
        for step in run.turns:
            name = step.data["fallback"] if step.data.get("fallback") in spares else now.model
            model = models[name]
            source = now if name == now.model else model
            settings = ModelSettings(temperature=source.temperature, max_tokens=source.max_tokens)
            sent: dict[str, Any] = step.data.get("request", {})
            if not sent and step.name != "rules" and "fallback" not in step.data:
                sent = {"temperature": was.temperature, "max_tokens": was.max_tokens}
            today = {**addressed(model, settings), "name": model.label}
            # Only a change to the config asks a model. A release's new default does not.
            typed = model.model_fields_set | self.config.types[now.type].model_fields_set
            ours = _NEW_DEFAULTS - typed if older and model.protocol != "rules" else ()
            sent = {**sent, "name": step.name}
            same = all(sent.get(key, new) == new for key, new in today.items() if key not in ours)
            other = self.always_ask or not same
            if other and "model" not in report.changed:
                report.changed.append("model")
            if other or changed:
                by_rules = model.protocol == "rules"
                adapter = RulesModel() if by_rules else hosted_model(model, self.http)
                yield str(step.position), Speaker(adapter, settings, by_rules)


def _without_fallbacks(config: Config) -> Config:
    """A model that is down must be reported, not answered for by another."""
    none = {"fallback": None}
    models = {name: each.model_copy(update=none) for name, each in config.settings.models.items()}
    types = {name: each.model_copy(update=none) for name, each in config.types.items()}
    return replace(config.having(models=models), types=types)


def _ending(recording: Recording, run: RecordedRun) -> str:
    prefix = approvals.action_key(run.start.run_id)
    for approval in recording.approvals:
        if approval.status == "pending" and approval.action.startswith(prefix) and not run.ending:
            return f"waits for the {approval.approver}"
    return diff.recorded_ending(run.ending, drafted=run.drafted)

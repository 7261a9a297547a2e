"""`deskhand route`."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from rich.console import Console

from tickets.cli import display
from tickets.cli.context import configured
from tickets.cli.display import err, out
from tickets.cli.run import read_files
from tickets.integrations.files.columns import Layout, name_key
from tickets.integrations.files.records import read_records
from tickets.integrations.files.tickets import FIELDS
from tickets.routing import Route, Router, ticket_text
from tickets.routing.scoring import Score, score

_LABELS_SHOWN = 10


def route_file(path: Path, *, as_json: bool, columns: Sequence[str]) -> None:
    config = configured()[1]
    router = Router(config)
    rows = read_files([path], config, None, columns)[0]
    labels = _labels(path, columns)
    routes = [router.route(ticket_text(row)) for row in rows]
    if as_json:
        for row, route in zip(rows, routes, strict=True):
            line = {"external_id": row.external_id, "type": route.type}
            print(json.dumps(line, ensure_ascii=False))
    else:
        cells = (
            [row.external_id, route.type, _confidence(route), " ".join(row.body.split())[:100]]
            for row, route in zip(rows, routes, strict=True)
        )
        out.print(display.table(["Id", "Type", "Confidence", "Body"], cells, whole=3))
    if not any(labels):
        return
    _report(err if as_json else out, list(zip(labels, routes, strict=True)), config.types)
    if seen := sum(router.was_trained_on(ticket_text(row)) for row in rows):
        err.print(
            f"{seen} of {len(rows)} tickets are among the examples or in routing.history, "
            "which flatters these figures.",
            style="yellow",
        )


def _confidence(route: Route) -> str:
    return f"{route.confidence:.2f}{'' if route.sure else ' unsure'}"


def _labels(path: Path, columns: Sequence[str]) -> list[str]:
    """Each row's type as written. The ticket reader would refuse one that is not configured."""
    if path.suffix.lower() == ".eml":
        return []
    pairs = (column.split("=", 1) for column in columns)
    chosen = {field.strip().lower(): name.strip() for field, name in pairs}
    advice = "pick the column with --column {field}=NAME"
    records = read_records(path, Layout("tickets", FIELDS, ("body",), chosen, advice))
    if problem := next((record.problem for record in records if record.problem), None):
        err.print(display.plain(f"No accuracy is given: {problem}", "yellow"))
        return []
    cells = (record.cells.get("type") for record in records)
    return ["" if cell is None else str(cell).strip() for cell in cells]


def _report(
    console: Console, labelled: Sequence[tuple[str, Route]], types: Collection[str]
) -> None:
    names = {name_key(name): name for name in types}
    known = [(name, route) for label, route in labelled if (name := names.get(name_key(label)))]
    if known:
        _figures(console, score(known), types)
    others = Counter(label for label, _ in labelled if name_key(label) not in names)
    if others:
        listed = ", ".join(
            f"{label[:40] or 'no type'} ({count})"
            for label, count in others.most_common(_LABELS_SHOWN)
        )
        more = ", …" if len(others) > _LABELS_SHOWN else ""
        console.print(display.plain(f"Not counted, as not a configured type: {listed}{more}"))


def _figures(console: Console, result: Score, types: Collection[str]) -> None:
    rows = (
        [known, *(result.confusion[known, chosen] for chosen in types), f"{recall:.3f}"]
        for known, recall in result.recall.items()
    )
    console.print(display.table(["In file \\ chosen", *types, "Recall"], rows, whole=1))
    console.print(
        f"Accuracy {result.accuracy:.3f}, balanced accuracy {result.balanced:.3f}, "
        f"on {result.confusion.total()} tickets."
    )
    console.print(f"Sure of {result.sure}, and right on {result.sure_and_right} of those.")

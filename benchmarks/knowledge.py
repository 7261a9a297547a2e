"""Measures search over the sample help centre: what it finds, what it rightly does not, how fast.

The questions are model-written and model-labelled. Search by words is tuned on "tuning", and search
by meaning on "held-out" and "more-tuning" as well. Tune nothing on "set-aside".
"""

import argparse
import csv
import random
import re
import statistics
import tempfile
import time
from pathlib import Path

from tickets.integrations.knowledge.index import Knowledge
from tickets.integrations.knowledge.meaning import Meaning
from tickets.language.detection import detect

HERE = Path(__file__).parent
SAMPLE = HERE.parent / "agents_config" / "knowledge"
SETS = {
    "tuning": "knowledge_questions.tsv",
    "held-out": "knowledge_questions.tsv",
    "more-tuning": "knowledge_tuning.tsv",
    "set-aside": "knowledge_set_aside.tsv",
}


def questions(name: str) -> list[tuple[str, str, set[str]]]:
    """Each question's language, its words, and the sections that answer it."""
    with (HERE / SETS[name]).open(encoding="utf-8") as file:
        rows = [
            row for row in csv.DictReader(file, delimiter="\t") if row.get("half", name) == name
        ]
    return [
        (
            row.get("language") or ("zh" if detect(row["question"]) == "zh" else "en"),
            row["question"],
            set(row["answers"].split()) - {"-"},
        )
        for row in rows
    ]


def by_meaning() -> Meaning:
    from tickets.integrations.knowledge.models import MiniModels

    models = MiniModels(None, None)
    return Meaning(lambda: models, patience=3600)


def score(knowledge: Knowledge, half: str, show_misses: bool) -> None:
    start = time.process_time()
    knowledge.search("returns")
    print(f"{half}: first search, {len(knowledge)} sections: {time.process_time() - start:.1f} s")
    results: dict[str, list[bool]] = {}
    seconds = []
    for language, question, answers in questions(half):
        start = time.process_time()
        found = [passage.source for passage in knowledge.search(question)]
        seconds.append(time.process_time() - start)
        right = bool(answers.intersection(found)) if answers else not found
        measure = "recall at 3" if answers else "rightly nothing"
        results.setdefault(f"{measure}, {language}", []).append(right)
        results.setdefault(f"{measure}, all", []).append(right)
        if answers:
            results.setdefault("covered, but only wrong sections", []).append(
                bool(found) and not right
            )
        if show_misses and not right:
            print(f"  {measure}: {question} -> {found}")
    for name, marks in sorted(results.items()):
        print(f"{half}: {name}: {sum(marks)}/{len(marks)} ({statistics.mean(marks):.2f})")
    print(f"{half}: median processor time: {statistics.median(seconds) * 1000:.0f} ms")


def scale(sections: int) -> None:
    """Times a help centre of the sample's words, shuffled into sections of 80."""
    words = re.findall(r"\w+", " ".join(p.read_text("utf-8") for p in sorted(SAMPLE.rglob("*.md"))))
    chance = random.Random(0)

    def some(count: int) -> str:
        return " ".join(chance.choices(words, k=count))

    with tempfile.TemporaryDirectory() as folder:
        for number in range(sections // 10):
            text = "".join(f"## {some(4)}\n\n{some(80)}\n\n" for _ in range(10))
            Path(folder, f"{number}.md").write_text(text, "utf-8")
        knowledge = Knowledge(Path(folder))

        def seconds(question: str) -> float:
            start = time.process_time()
            knowledge.search(question)
            return time.process_time() - start

        first = seconds("returns")
        usual = statistics.median(seconds(question) for _, question, _ in questions("tuning"))
        Path(folder, "new.md").write_text(some(80), "utf-8")
        changed = seconds("returns")
        print(
            f"{len(knowledge)} sections, processor time: first search {first:.1f} s, "
            f"median {usual * 1000:.0f} ms, after a change {changed:.1f} s"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", "--set", choices=SETS, action="append", help="score only these")
    parser.add_argument("--meaning", action="store_true", help="needs the semantic extra")
    parser.add_argument("--misses", action="store_true", help="print each miss")
    parser.add_argument("--sections", type=int, default=5000, help="size to time; 0 skips it")
    options = parser.parse_args()
    knowledge = Knowledge(SAMPLE, meaning=by_meaning() if options.meaning else None)
    for half in options.half or SETS:
        score(knowledge, half, options.misses)
    if options.sections:
        scale(options.sections)


if __name__ == "__main__":
    main()

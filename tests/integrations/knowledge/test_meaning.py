import threading

import pytest
from structlog.testing import capture_logs

from testbed.servers import until
from tickets.integrations.knowledge.index import Knowledge, Stored
from tickets.integrations.knowledge.meaning import Meaning
from tickets.state.help_centre import open_knowledge

WASHING = Stored("washing", 1, "Washing", "Wash jackets cold.")
WARRANTY = Stored("warranty", 1, "Warranty", "It lasts a year.")


class Dictionary:
    """Stands in for the models. It knows one German word."""

    def __init__(self):
        self.embedded = []

    def vector(self, passage):
        self.embedded.append(passage.source)
        return passage

    def likeness(self, question, vectors):
        return [0.6 if self.answers(question, each) > 0 else 0.1 for each in vectors]

    def answers(self, question, passage):
        return 2 if "Garantie" in question and passage.title == "Warranty" else -5


def sources(knowledge, question):
    return [passage.source for passage in knowledge.search(question)]


def test_meaning_adds_to_words_and_follows_the_articles(tmp_path):
    models, stored = Dictionary(), [WASHING]
    knowledge = Knowledge(tmp_path, lambda: stored, Meaning(lambda: models))
    assert sources(knowledge, "Garantie?") == []
    stored.append(WARRANTY)
    assert sources(knowledge, "Garantie?")[0] == "warranty"
    assert sources(knowledge, "washing jackets")[0] == "washing"
    assert sources(knowledge, "Praktikum?") == []
    stored.remove(WARRANTY)
    assert (sources(knowledge, "Garantie?"), models.embedded) == ([], ["washing", "warranty"])


def test_questions_go_by_words_while_the_models_load(tmp_path):
    loaded = threading.Event()
    meaning = Meaning(lambda: loaded.wait(30) and Dictionary(), patience=0)
    knowledge = Knowledge(tmp_path, lambda: [WARRANTY], meaning)
    assert (sources(knowledge, "warranty"), sources(knowledge, "Garantie?")) == (["warranty"], [])
    loaded.set()
    assert until(lambda: sources(knowledge, "Garantie?") or None) == ["warranty"]


@pytest.mark.parametrize(
    ("routing", "folders", "asks_for_both"),
    [
        ({}, {"embeddings_folder": "a", "reranker_folder": "b"}, False),
        ({}, {"reranker_folder": "b"}, True),
        ({"embeddings_folder": "c"}, {}, True),
    ],
)
def test_models_that_cannot_be_loaded_are_done_without(rig, routing, folders, asks_for_both):
    rig.configure(routing=routing, knowledge={"by_meaning": True, **folders})
    with capture_logs() as logs:
        knowledge = open_knowledge(rig.desk.config, lambda: [WARRANTY])
        assert sources(knowledge, "warranty") == ["warranty"]
    [entry] = logs
    assert entry["event"] == "knowledge.meaning_unavailable"
    assert ("set both" in entry["error"]) == asks_for_both

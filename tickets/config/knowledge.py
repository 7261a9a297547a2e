"""The keys under `knowledge`."""

from pathlib import Path

from tickets.config.fields import Section


class KnowledgeConfig(Section):
    by_meaning: bool | None = None
    """Whether search uses the `semantic` extra when it is installed. Unset, as routing does."""
    embeddings_folder: Path | None = None
    """A copy of the retrieval model, relative to the config folder, in place of a download."""
    reranker_folder: Path | None = None
    """The same for the reranking model."""

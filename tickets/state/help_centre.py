"""What the agent searches: the folder's articles, and those that are published in the database."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path

import sqlalchemy as sa
import structlog
from sqlmodel import col, select

from tickets.config.environment import Environment
from tickets.config.load import Config
from tickets.db.database import Database
from tickets.db.tables import Article, ArticleVersion
from tickets.domain.errors import DatabaseDown, InputError
from tickets.integrations.knowledge.index import Knowledge, Stored
from tickets.integrations.knowledge.meaning import Meaning, Models

log = structlog.get_logger()

SOURCE = "articles/"
"""What stands before a stored article's id in a source."""
IS_PUBLISHED = (col(ArticleVersion.article_id) == Article.id) & (
    col(ArticleVersion.revision) == Article.published_revision
)

Articles = Callable[[], Sequence[Stored]]


class Published:
    """Asks the database each time, and loads the words only if something has changed."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._loaded: list[Stored] = []

    def __call__(self) -> list[Stored]:
        live = select(Article.id, Article.published_revision)
        with self._db.read() as session:
            now = session.exec(live.where(col(Article.published_revision).is_not(None)))
            if {(SOURCE + id, n) for id, n in now} != {(a.name, a.revision) for a in self._loaded}:
                query = select(ArticleVersion).join(Article, IS_PUBLISHED).order_by(Article.id)
                self._loaded = [
                    Stored(SOURCE + row.article_id, row.revision, row.title, row.body)
                    for row in session.exec(query)
                ]
        return self._loaded


def published_now() -> Articles:
    """A copy, for a command that must neither create nor migrate the shop's database."""
    url, found = Environment().database_url.get_secret_value(), []
    try:
        address = sa.make_url(url)
        if address.get_backend_name() != "sqlite" or Path(address.database or "").is_file():
            with closing(Database(url)) as db:
                with db.read() as session:
                    migrated = sa.inspect(session.connection()).has_table(Article.__tablename__)
                found = Published(db)() if migrated else []
    except (DatabaseDown, InputError, ValueError, sa.exc.SQLAlchemyError) as error:
        log.error("knowledge.stored_articles_left_out", cause=type(error).__name__)
    return lambda: found


def open_knowledge(config: Config, articles: Articles) -> Knowledge:
    own, routing = config.settings.knowledge, config.settings.routing
    wanted = routing.embeddings if own.by_meaning is None else own.by_meaning
    folders = [own.embeddings_folder, own.reranker_folder]
    may_download = not (routing.embeddings_folder or any(folders))
    load = partial(_models, may_download, *(each and config.folder / each for each in folders))
    # With neither the extra nor a key that asks for it, there is nothing to warn of.
    wanted &= bool(own.by_meaning or any(folders) or find_spec("sentencepiece"))
    return Knowledge(config.folder / "knowledge", articles, Meaning(load) if wanted else None)


@cache
def _models(
    may_download: bool, embeddings_folder: Path | None, reranker_folder: Path | None
) -> Models | None:
    try:
        if not (may_download or (embeddings_folder and reranker_folder)):
            raise InputError(
                "nothing is downloaded once a model has a folder, so set both "
                "knowledge.embeddings_folder and knowledge.reranker_folder"
            )
        from tickets.integrations.knowledge.models import MiniModels

        return MiniModels(embeddings_folder, reranker_folder)
    except Exception as error:  # No download or file, however broken, may stop tickets.
        log.warning("knowledge.meaning_unavailable", error=f"{type(error).__name__}: {error}")
        return None

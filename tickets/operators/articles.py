"""Writing, publishing and restoring articles. Every change is a new version."""

from typing import Annotated

from pydantic import StringConstraints
from sqlmodel import Session, col, func, select
from sqlmodel import delete as delete_rows

from tickets.db.database import lock
from tickets.db.tables import Article, ArticleVersion
from tickets.domain.errors import Conflict, InputError, NotFound
from tickets.integrations.knowledge.sections import read_stored
from tickets.state import audit
from tickets.state.articles import MAX_TITLE, REMOVED, ArticleView, existing, newest, view
from tickets.state.desk import Desk

MAX_ARTICLES, MAX_BODY = 5_000, 100_000
LOCK = "articles"

Title = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=MAX_TITLE, pattern=r"^[^\x00-\x1f]*$"
    ),
]
Body = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_BODY)]
GapId = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{16}$")]


def save(
    desk: Desk,
    id: str | None,
    title: str,
    body: str,
    *,
    publish: bool,
    by: str,
    seen: int | None = None,
    gap_id: str | None = None,
) -> ArticleView:
    """With no `id` it is new. A draft leaves what is published as it is."""
    if publish:
        check_publishable(title, body)
    change = "publish" if publish else "draft"
    with desk.db.write() as session:
        lock(session, LOCK)
        article = _current(session, id, seen) if id else add(session, Article(gap_id=gap_id))
        add_version(session, article, title, body, change, by=by, publish=publish)
        audit.record(session, by, f"{change}_article", article_id=article.id, title=title)
        return view(session, article)


def unpublish(desk: Desk, id: str, *, by: str, seen: int | None = None) -> ArticleView:
    with desk.db.write() as session:
        lock(session, LOCK)
        article = _current(session, id, seen)
        if article.published_revision is not None:
            last = newest(session, article)
            withdraw(session, article, last, "unpublish", by=by)
            audit.record(session, by, "unpublish_article", article_id=id, title=last.title)
        return view(session, article)


def restore(desk: Desk, id: str, version: int, *, by: str, seen: int | None = None) -> ArticleView:
    """An earlier version becomes the newest. It is published if the article is."""
    with desk.db.write() as session:
        lock(session, LOCK)
        article = _current(session, id, seen)
        if not 0 < version <= article.revision:
            raise NotFound(f"This article has no version {version}.")
        old = session.get_one(ArticleVersion, (id, version))
        if publish := article.published_revision is not None:
            check_publishable(old.title, old.body)
        add_version(session, article, old.title, old.body, "restore", by=by, publish=publish)
        details = {"article_id": id, "title": old.title, "version": version}
        audit.record(session, by, "restore_article", None, **details)
        return view(session, article)


def delete(desk: Desk, id: str, *, by: str, seen: int | None = None) -> None:
    """With its history, so that words which should never have been stored can be removed."""
    with desk.db.write() as session:
        lock(session, LOCK)
        article = _current(session, id, seen)
        title = newest(session, article).title
        session.exec(delete_rows(ArticleVersion).where(col(ArticleVersion.article_id) == id))
        session.delete(article)
        audit.record(session, by, "delete_article", article_id=id, title=title)


def check_publishable(title: str, body: str) -> None:
    if REMOVED in title or REMOVED in body:
        raise InputError(f"Nothing was published. Reword what says {REMOVED} first.")
    try:
        check_readable(title, body)
    except ValueError as error:
        raise InputError(f"Nothing was published, because {error}.") from None


def check_readable(title: str, body: str) -> None:
    if not read_stored("", title, body).passages:
        raise ValueError("it has no text")


def add(session: Session, article: Article) -> Article:
    if session.exec(select(func.count()).select_from(Article)).one() >= MAX_ARTICLES:
        raise Conflict(f"There can be at most {MAX_ARTICLES:,} articles.")
    session.add(article)
    session.flush()
    return article


def add_version(
    session: Session,
    article: Article,
    title: str,
    body: str,
    change: str,
    *,
    by: str,
    publish: bool,
) -> None:
    article.revision += 1
    if publish:
        article.published_revision = article.revision
    session.add(
        ArticleVersion(
            article_id=article.id,
            revision=article.revision,
            title=title,
            body=body,
            change=change,
            saved_by=by,
        )
    )
    session.flush()


def withdraw(
    session: Session, article: Article, last: ArticleVersion, change: str, *, by: str
) -> None:
    """Its `last` version becomes a draft, and the agent reads none."""
    article.published_revision = None
    add_version(session, article, last.title, last.body, change, by=by, publish=False)


def _current(session: Session, id: str, seen: int | None) -> Article:
    article = existing(session, id)
    if seen not in (None, article.revision):
        other = newest(session, article).saved_by
        raise Conflict(f"Nothing was done: {other} has changed this article meanwhile.")
    return article

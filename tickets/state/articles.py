"""Reading the stored articles and their history."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy.orm import defer
from sqlmodel import Session, col, select

from tickets.db.tables import Article, ArticleVersion, relation
from tickets.domain.errors import NotFound
from tickets.language.folding import fold
from tickets.state.desk import Desk

MAX_TITLE = 200
REMOVED = "[removed]"
"""What stands in a draft for a customer's details. An article that says it is not published."""
IS_NEWEST = (col(ArticleVersion.article_id) == Article.id) & (
    col(ArticleVersion.revision) == Article.revision
)


class ArticleRow(BaseModel):
    id: str
    title: str
    status: Literal["draft", "published", "changed"] = Field(
        description="`changed`: it is published, and has a newer draft."
    )
    revision: int
    published_revision: int | None
    url: str | None = Field(description="Where it was imported from.")
    saved_by: str
    saved_at: datetime


class ArticleView(ArticleRow):
    body: str


class VersionView(BaseModel, from_attributes=True):
    revision: int
    title: str
    body: str
    change: str
    saved_by: str
    saved_at: datetime


def listed(desk: Desk) -> list[ArticleRow]:
    """By title, with those that have a draft first."""
    query = select(Article, ArticleVersion).join(ArticleVersion, IS_NEWEST)
    with desk.db.read() as session:
        found = session.exec(query.options(defer(relation(ArticleVersion.body))))
        rows = [_row(*each) for each in found]
    return sorted(rows, key=lambda row: (row.status == "published", fold(row.title)))


def one(desk: Desk, id: str) -> ArticleView:
    with desk.db.read() as session:
        return view(session, existing(session, id))


def history(desk: Desk, id: str, *, limit: int, before: int | None = None) -> list[VersionView]:
    """The newest first."""
    with desk.db.read() as session:
        query = select(ArticleVersion).filter_by(article_id=existing(session, id).id)
        if before is not None:
            query = query.where(ArticleVersion.revision < min(before, 2**31 - 1))
        query = query.order_by(col(ArticleVersion.revision).desc()).limit(limit)
        return [VersionView.model_validate(row) for row in session.exec(query)]


def existing(session: Session, id: str) -> Article:
    if (article := session.get(Article, id)) is None:
        raise NotFound("There is no such article. It may have been deleted.")
    return article


def newest(session: Session, article: Article) -> ArticleVersion:
    return session.get_one(ArticleVersion, (article.id, article.revision))


def view(session: Session, article: Article) -> ArticleView:
    version = newest(session, article)
    return ArticleView(**dict(_row(article, version)), body=version.body)


def _row(article: Article, version: ArticleVersion) -> ArticleRow:
    live = article.published_revision
    return ArticleRow(
        id=article.id,
        title=version.title,
        status="draft" if live is None else "published" if live == article.revision else "changed",
        revision=article.revision,
        published_revision=live,
        url=article.url,
        saved_by=version.saved_by,
        saved_at=version.saved_at,
    )

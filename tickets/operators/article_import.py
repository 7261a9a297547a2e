"""Storing what an import has read, without undoing what operators have done."""

from typing import Literal

from sqlmodel import Session, col, select

from tickets.db.database import lock
from tickets.db.tables import Article, ArticleVersion
from tickets.domain.errors import Conflict
from tickets.domain.unicode import encodable
from tickets.integrations.knowledge.importing.pages import Harvest, Page
from tickets.operators.articles import LOCK, MAX_BODY, add, add_version, check_readable, withdraw
from tickets.state import audit
from tickets.state.articles import MAX_TITLE, newest
from tickets.state.desk import Desk

Outcome = Literal["added", "updated", "unchanged", "kept", "unpublished"]


def store(
    desk: Desk, source: str, harvest: Harvest, *, publish: bool, by: str
) -> dict[str, Outcome]:
    """What became of each address. One that cannot be stored joins the harvest's skipped."""
    done: dict[str, Outcome] = {}
    for page in harvest.pages:
        try:
            page = _checked(page)
            with desk.db.write() as session:  # One each, so that no worker waits long.
                lock(session, LOCK)
                done[page.url] = _store(session, source, page, publish, by)
        except (Conflict, ValueError) as error:
            harvest.skip(page.url, error)
    with desk.db.write() as session:
        lock(session, LOCK)
        ours = select(Article).filter_by(imported_from=source)
        live = session.exec(ours.where(col(Article.published_revision).is_not(None))).all()
        for article in live if harvest.whole else ():
            if (url := str(article.url)) not in done and url not in harvest.failed:
                done[url] = _withdraw(session, article, by)
        outcomes = list(done.values())
        counts = {name: outcomes.count(name) for name in ("updated", "unpublished")}
        counts["new"] = outcomes.count("added")
        audit.record(session, by, "import_articles", None, url=source, **counts)
    return done


def _checked(page: Page) -> Page:
    title, body = (encodable(text).replace("\0", "") for text in (page.title, page.markdown))
    title = " ".join(title.split())[:MAX_TITLE] or page.url[:MAX_TITLE]
    if len(body) > MAX_BODY:
        raise ValueError(f"it has over {MAX_BODY:,} characters")
    check_readable(title, body)
    return Page(page.url, title, body.strip())


def _store(session: Session, source: str, page: Page, publish: bool, by: str) -> Outcome:
    outcome: Outcome = "updated"
    if article := session.exec(select(Article).filter_by(url=page.url)).first():
        article.imported_from = source
        last, imported = newest(session, article), _last_import(session, article)
        same = (imported.title, imported.body) == (page.title, page.markdown)
        if same and last.change != "gone":
            return "unchanged"
        if _is_edited(last, imported):
            return "kept"
        publish &= article.published_revision is not None or last.change == "gone"
    else:
        article, outcome = add(session, Article(url=page.url, imported_from=source)), "added"
    add_version(session, article, page.title, page.markdown, "import", by=by, publish=publish)
    return outcome


def _withdraw(session: Session, article: Article, by: str) -> Outcome:
    last = newest(session, article)
    if _is_edited(last, _last_import(session, article)):
        return "kept"
    withdraw(session, article, last, "gone", by=by)
    return "unpublished"


def _is_edited(last: ArticleVersion, imported: ArticleVersion) -> bool:
    return (last.title, last.body) != (imported.title, imported.body)


def _last_import(session: Session, article: Article) -> ArticleVersion:
    query = select(ArticleVersion).filter_by(article_id=article.id, change="import")
    return session.exec(query.order_by(col(ArticleVersion.revision).desc()).limit(1)).one()

"""The questions that the help centre could not answer."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from hashlib import sha256
from itertools import filterfalse

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, select

from tickets.db.tables import Article, ArticleVersion, Message, Step, Ticket
from tickets.domain.clock import after
from tickets.domain.erased import ERASED
from tickets.domain.steps import KnowledgeGap
from tickets.domain.tickets import PLAYGROUND
from tickets.integrations.knowledge.index import Knowledge
from tickets.queries.schemas import GapView
from tickets.state.desk import Desk
from tickets.state.help_centre import IS_PUBLISHED, SOURCE

_DAYS, _READ, _SHOWN = 30, 5_000, 200


def still_open(desk: Desk, knowledge: Knowledge) -> list[GapView]:
    """Most asked first. One is closed by an article published for it, or by a new match."""
    with desk.db.read() as session:
        published, replied = _published_at(session), _last_replies(session)
        views = [_view(*each, replied) for each in by_question(session).items()]

    def is_written(gap: GapView) -> bool:
        names = (gap.id, *(source.partition("#")[0] for source in gap.matched))
        return any(published.get(name, gap.asked_at) > gap.asked_at for name in names)

    views = sorted(filterfalse(is_written, views), key=lambda gap: -gap.tickets)[: 2 * _SHOWN]
    matches = zip(views, knowledge.word_matches(view.question for view in views), strict=True)
    return [view for view, found in matches if set(found) <= set(view.matched)][:_SHOWN]


def by_question(session: Session) -> dict[str, list[Step]]:
    """Each gap's steps, the newest first. Its id is a digest, so that an article keeps no words."""
    query = select(Step).where(_is_recent_gap())
    query = query.join(Ticket).where(Ticket.source != PLAYGROUND)
    asked: dict[str, list[Step]] = defaultdict(list)
    for step in session.exec(query.order_by(col(Step.created_at).desc()).limit(_READ)):
        if (question := step.data.get("question", ERASED)) != ERASED:
            key = question.casefold().rstrip("?？").encode(errors="replace")
            asked[sha256(key).hexdigest()[:16]].append(step)
    return dict(asked)


def _is_recent_gap() -> ColumnElement[bool]:
    return (col(Step.kind) == "gap") & (col(Step.created_at) > after(-_DAYS * 86_400))


def _published_at(session: Session) -> dict[str | None, datetime]:
    """By each article's name as a source, and by the id of the gap that it was written for."""
    query = select(Article.id, Article.gap_id, ArticleVersion.saved_at)
    rows = session.exec(
        query.join(ArticleVersion, IS_PUBLISHED).order_by(col(ArticleVersion.saved_at))
    )
    return {name: moment for id, gap_id, moment in rows for name in (SOURCE + id, gap_id)}


def _last_replies(session: Session) -> dict[str, datetime]:
    tickets = select(Step.ticket_id).where(_is_recent_gap())
    query = select(Message.ticket_id, func.max(Message.created_at)).group_by(Message.ticket_id)
    query = query.where(Message.author == "operator", col(Message.ticket_id).in_(tickets))
    return dict(session.exec(query).all())


def _view(id: str, steps: Sequence[Step], replied: dict[str, datetime]) -> GapView:
    gap = KnowledgeGap.of(steps[0])
    answered = (s.ticket_id for s in steps if replied.get(s.ticket_id, s.created_at) > s.created_at)
    return GapView(
        id=id,
        question=gap.question,
        matched=gap.matched,
        tickets=len({step.ticket_id for step in steps}),
        ticket_id=steps[0].ticket_id,
        asked_at=steps[0].created_at,
        answered_on=next(answered, None),
    )

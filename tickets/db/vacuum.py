"""Getting what was deleted out of SQLite's files."""

from tickets.db.database import Database
from tickets.domain.errors import DatabaseDown


def compact(db: Database) -> None:
    """Rewrite the file and empty its write-ahead log. Writers wait meanwhile.

    `secure_delete` is not enough: it misses the copies that are left when rows move between pages.
    """
    with db.read() as session:
        run = session.connection().exec_driver_sql
        run("VACUUM")
        busy, *_ = run("PRAGMA wal_checkpoint(TRUNCATE)").one()
    if busy:
        raise DatabaseDown("another process is in the middle of reading it")

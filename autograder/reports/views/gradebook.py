"""Opens nbgrader's gradebook, and refuses one that is damaged or is not the one that the kit wrote.

The kit reads and writes nbgrader's tables in plain SQL, since nbgrader's own classes take a query for each
cell. It adds a table of its own, which says what it last wrote, so that a marker's changes can be told.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from autograder.course import Course, UserError
from autograder.record.store import Record, refusal
from autograder.reports.views.states import check_state

OUR_TABLE = (
    "CREATE TABLE IF NOT EXISTS pegboard_written (kind TEXT, key TEXT, body TEXT, PRIMARY KEY (kind, key))"
)
CURE = (
    "Restore it from your backup. Or stop JupyterLab and delete it: it is then made again from the record, "
    "which lacks only the marks that were entered since the last pegboard command."
)


class Gradebook:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def run(self, sql: str, *values: object) -> list[Any]:
        return self._database.execute(sql, values).fetchall()

    def written(self, kind: str) -> dict[str, Any]:
        rows = self.run("SELECT key, body FROM pegboard_written WHERE kind = ?", kind)
        return {key: json.loads(body) for key, body in rows}

    def note(self, kind: str, key: str, body: object) -> None:
        self.run("REPLACE INTO pegboard_written VALUES (?, ?, ?)", kind, key, json.dumps(body))

    def forget(self, kind: str, key: str) -> None:
        self.run("DELETE FROM pegboard_written WHERE kind = ? AND key = ?", kind, key)

    def note_record(self, record: Record) -> None:
        if self.written("state").get(record.id) != record.state:
            self.note("state", record.id, record.state)


@contextmanager
def connected(path: Path, writing: bool = True, cure: str = CURE) -> Iterator[Gradebook]:
    """One transaction. While it is `writing`, Formgrader's own writes wait for it."""
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
            database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield Gradebook(database)
            database.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        raise refusal(path, error, cure) from None


def check(course: Course, record: Record) -> None:
    with connected(course.gradebook, writing=False) as book:
        check_whole(book)
        written = book.written("state")
    if record.id not in written:
        raise UserError(f"{course.gradebook} was not written from this course's record. {CURE}")
    check_state(record, written[record.id], str(course.gradebook))


def check_whole(book: Gradebook) -> None:
    [(verdict,)] = book.run("PRAGMA quick_check(1)")
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict.splitlines()[-1])
    book.run("SELECT count(*) FROM grade")


def create(course: Course, record: Record) -> None:
    from autograder.course.nbgrader_steps import create_gradebook  # slow to load

    draft = course.scratch / "gradebook.db"
    create_gradebook(draft, course.settings.course.id)
    with connected(draft) as book:
        book.run(OUR_TABLE)
        book.note_record(record)
    draft.rename(course.gradebook)

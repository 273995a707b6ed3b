"""The log: each command that added facts or moved a mark, and where the marks stood after the last one."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

TABLES = """
CREATE TABLE entries (
    number INTEGER PRIMARY KEY, recorded TEXT, text TEXT, first INT, last INT, is_command INT
);
CREATE TABLE moves (
    entry INT, assignment TEXT, student TEXT, before TEXT, after TEXT, cause TEXT, is_told INT
);
CREATE INDEX untold ON moves (is_told);
CREATE TABLE standings (assignment TEXT PRIMARY KEY, basis TEXT, body TEXT);
"""


class Entry(NamedTuple):
    """A command, or a change that someone made by other means, such as an edit in Formgrader."""

    number: int
    recorded: str
    text: str
    first: int  # it added the facts from `first` to `last`, which may be none
    last: int
    is_command: bool  # only a command can be undone


class Move(NamedTuple):
    """A change in one student's mark. `before` and `after` are marks, or words such as "missing"."""

    assignment: str
    student: str
    before: str
    after: str
    cause: str


class Basis(NamedTuple):
    """What an assignment's marks were worked out from, in a form that shows whether it has changed."""

    facts: int
    settings: str
    lesson: str


@dataclass(frozen=True)
class Log:
    """Reads and writes within one of the record's transactions."""

    database: sqlite3.Connection

    def entries(self) -> list[Entry]:
        return [Entry(*row) for row in self.database.execute("SELECT * FROM entries ORDER BY number")]

    def add_entry(self, entry: Entry) -> None:
        self.database.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", entry)

    def moves(self, untold_only: bool = False) -> list[tuple[int, Move]]:
        """Each with the number of its entry, the earliest first."""
        which = "WHERE is_told = 0" if untold_only else ""
        rows = self.database.execute(f"SELECT * FROM moves {which} ORDER BY rowid")
        return [(entry, Move(*move)) for entry, *move, _ in rows]

    def add_moves(self, entry: int, moves: Iterable[Move]) -> None:
        rows = [(entry, *move) for move in moves]
        self.database.executemany("INSERT INTO moves VALUES (?, ?, ?, ?, ?, ?, 0)", rows)

    def forget_moves(self) -> None:
        self.database.execute("DELETE FROM moves")

    def mark_as_told(self) -> None:
        self.database.execute("UPDATE moves SET is_told = 1 WHERE is_told = 0")

    def bases(self) -> dict[str, Basis]:
        rows = self.database.execute("SELECT assignment, basis FROM standings")
        return {assignment: Basis(*json.loads(basis)) for assignment, basis in rows}

    def standings(self, assignment: str) -> dict[str, Any]:
        rows = self.database.execute("SELECT body FROM standings WHERE assignment = ?", [assignment])
        return next((json.loads(body) for (body,) in rows), {})

    def set_standings(self, assignment: str, basis: Basis | None, standings: dict[str, Any]) -> None:
        """With no basis, they are forgotten."""
        self.database.execute("DELETE FROM standings WHERE assignment = ?", [assignment])
        if basis:
            values = assignment, json.dumps(basis), json.dumps(standings)
            self.database.execute("INSERT INTO standings VALUES (?, ?, ?)", values)

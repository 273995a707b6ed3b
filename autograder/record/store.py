"""The record on disk: one SQLite file of facts, and the handed-in files under their content hashes."""

import hashlib
import secrets
import shutil
import sqlite3
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pydantic import ValidationError

from autograder.course import UserError, clock
from autograder.course.digests import digest, file_digest
from autograder.notebooks.files import hashes_in
from autograder.record import log
from autograder.record.facts import KINDS, Fact, Undone
from autograder.record.index import Facts
from autograder.record.log import Entry, Log
from autograder.record.versions import Files

FORMAT = 3
SCHEMA = f"""
CREATE TABLE facts (number INTEGER PRIMARY KEY, kind TEXT, body TEXT);
CREATE TABLE identity (id TEXT);
{log.TABLES}
PRAGMA user_version = {FORMAT};
"""
WAIT = 20  # seconds, for another program to let go of the file
CURE = (
    "Restore course/state/ from your backup. Without one, move that folder away, put only its seed into a "
    "new one, and import the roster and the downloads again."
)


@contextmanager
def connected(path: Path) -> Iterator[sqlite3.Connection]:
    """One transaction on a file of facts. A file that is missing, locked or damaged is refused."""
    if not path.exists():
        raise UserError(f"{path} is missing. {CURE}")
    try:
        with closing(sqlite3.connect(path, timeout=WAIT)) as database, database:
            yield database
    except (sqlite3.DatabaseError, ValidationError, KeyError) as error:
        raise refusal(path, error, CURE) from None


def refusal(path: Path, error: Exception, cure: str) -> UserError:
    """Says why a database can't be used. Only one that is really damaged gets the `cure`."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return UserError(f"{path} is locked by another program, such as a backup: close that, and try again")
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
        return UserError(
            f"{path} can't be used now ({error}): see to the disk's space and rights, and try again"
        )
    return UserError(f"{path} is damaged or empty ({str(error).splitlines()[0]}). {cure}")


def format_of(path: Path) -> int:
    with connected(path) as database:
        [(number,)] = database.execute("PRAGMA user_version")
    if number > FORMAT:
        raise UserError(f"{path} has format {number}, from a later release of the kit: upgrade")
    return number


class Record:
    facts: Facts
    entries: list[Entry]  # of the log

    def __init__(self, folder: Path, file: Path | None = None) -> None:
        """Read every fact. A migration names another `file` than the folder's own."""
        self.folder, self.path = folder, file or folder / "facts.db"
        if 0 < format_of(self.path) < FORMAT:
            raise UserError(
                f"{self.path} is from an earlier release: run `pegboard status`, which migrates it"
            )
        with connected(self.path) as database:
            self._read(database)

    @classmethod
    def create(cls, folder: Path, file: Path | None = None, id: str | None = None) -> "Record":
        (folder / "files").mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(file or folder / "facts.db")) as database, database:
            database.executescript(SCHEMA)
            database.execute("INSERT INTO identity VALUES (?)", [id or secrets.token_hex(16)])
        return cls(folder, file)

    @property
    def state(self) -> str:
        """How many facts have been saved, with a hash of them all. A view says which state it shows."""
        return f"{len(self._hashes) - 1}-{self._hashes[-1]}"

    def has_had(self, state: str) -> bool:
        count, _, hashed = state.partition("-")
        return count.isdecimal() and self._hashes[int(count) : int(count) + 1] == [hashed]

    def add(self, fact: Fact) -> int:
        """Return the fact's number. It is saved when the `transaction` around this call ends."""
        return self.facts.add(fact)

    @contextmanager
    def transaction(self, text: str, is_command: bool = False, recorded: str | None = None) -> Iterator[None]:
        """Save all the facts that are added meanwhile, or none. After an error, open the record anew.

        They get one entry in the log, with this text.
        """
        yield
        numbers = range(len(self._hashes), len(self.facts) + 1)
        facts = [self.facts[number] for number in numbers]
        bodies = [(type(fact).__name__, fact.model_dump_json(exclude_defaults=True)) for fact in facts]
        if not bodies:
            return
        with self.log() as book:
            rows = [(number, *body) for number, body in zip(numbers, bodies, strict=True)]
            book.database.executemany("INSERT INTO facts VALUES (?, ?, ?)", rows)
            self.add_entry(book, text, numbers, is_command, recorded)
        for kind, body in bodies:
            self._extend_hashes(kind, body)
        if any(isinstance(fact, Undone) for fact in facts):
            self.facts = Facts(self.facts)

    @contextmanager
    def log(self) -> Iterator[Log]:
        with connected(self.path) as database:
            yield Log(database)

    def add_entry(
        self,
        book: Log,
        text: str,
        facts: range | None = None,
        is_command: bool = False,
        recorded: str | None = None,
    ) -> Entry:
        facts = facts or range(len(self.facts) + 1, len(self.facts) + 1)
        recorded = recorded or f"{clock.now():%Y-%m-%d %H:%M} UTC"
        text = text.encode(errors="replace").decode()
        entry = Entry(len(self.entries) + 1, recorded, text, facts.start, facts.stop - 1, is_command)
        book.add_entry(entry)
        self.entries.append(entry)
        return entry

    def entry_of(self, fact: int) -> Entry:
        """The entry that added the fact with this number."""
        return self.entries[bisect_left(self.entries, fact, key=lambda entry: entry.last)]

    def keep(self, folder: Path) -> Files:
        """Store a copy of each of the student's files in a folder."""
        files = hashes_in(folder)
        for name, content in files.items():
            path = self.folder / "files" / content
            if not path.exists() or file_digest(path) != content:
                draft = shutil.copyfile(folder / name, self.folder / "files/draft")
                draft.replace(path)
        return files

    def write_out(self, files: Files, folder: Path) -> Path:
        return write_out(self.folder, files, folder)

    def _read(self, database: sqlite3.Connection) -> None:
        database.execute("BEGIN")
        [(check,)] = database.execute("PRAGMA quick_check(1)")
        if check != "ok":
            raise sqlite3.DatabaseError(check)
        [(self.id,)] = database.execute("SELECT id FROM identity")
        self._hashes: list[str] = [digest([self.id])[:16]]  # after each number of facts
        facts = []
        for number, kind, body in database.execute("SELECT * FROM facts ORDER BY number"):
            if number != len(self._hashes):
                raise sqlite3.DatabaseError(f"the fact before number {number} is gone")
            facts.append(KINDS[kind].model_validate_json(body))
            self._extend_hashes(kind, body)
        self.facts, self.entries = Facts(facts), Log(database).entries()

    def _extend_hashes(self, kind: str, body: str) -> None:
        self._hashes.append(hashlib.sha256(f"{self._hashes[-1]}{kind}{body}".encode()).hexdigest()[:16])


def write_out(record: Path, files: Files, folder: Path) -> Path:
    """Fill a folder with files that the record in the folder `record` has kept."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = record / "files" / content
        if not path.exists() or file_digest(path) != content:
            raise UserError(
                f"{path}, a student's {name}, is missing or damaged. "
                "Restore it from your backup, or collect the download that holds it again."
            )
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)
    return folder

"""Makes each student's hand-in, in submitted/, from their attempts."""

import shutil
import tempfile
from pathlib import Path

from nbgrader.api import Gradebook

from autograder.course import Course
from autograder.grading import gradebook, lateness
from autograder.grading.handins import Contents, Handin, files_in, look_through
from autograder.grading.records import content_digest, file_digest, work_digest
from autograder.lms.archives import free_name
from autograder.lms.attempts import STAMP, name_properly, stamp_in
from autograder.lms.history import History
from autograder.lms.ledger import Attempt, Ledger
from autograder.lms.receipts import Receipts
from autograder.lms.roster import team_of

BORROWED = "earlier-attempt"


def follow_settings(course: Course, assignment: str) -> None:
    """Make hand-ins anew after a change of settings or teams, or of the files in submitted/."""
    placer = Placer(course, assignment)
    if placer.deleted or placer.outdated():
        with course.locked(), gradebook.opened(course) as book:
            placer = Placer(course, assignment)
            for student in placer.adopt_all():
                placer.place(book, student)
            placer.save()


class Placer:
    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment = course, assignment
        self.ledger, self.receipts = Ledger(course, assignment), Receipts.load(course, assignment)
        self.history = History(self.ledger)
        self.deleted = [each for each in self.ledger.placed if not self._handin(each).folder().is_dir()]
        for student in self.deleted:
            del self.ledger.placed[student]  # the instructor has deleted it, and so its attempts
            self.ledger.attempts = [each for each in self.ledger.attempts if each.student != student]

    def save(self) -> None:
        self.receipts.save(self.course, self.assignment)
        self.ledger.save()

    def outdated(self) -> list[str]:
        """The students whose hand-in is not what their attempts, and their team's, would make."""
        return [
            each
            for each in self._known()
            if self._foreign(each) or self.ledger.placed.get(each, {}).get("plan") != self._plan(each)
        ]

    def adopt(self, student: str) -> None:
        """Enter what has reached submitted/ another way, for the student and for any team-mates.

        Files that changed under the same time are an edit of that attempt. Anything else is a new one.
        """
        for member in self._foreign(student):
            folder, placed = self._handin(member).folder(), self.ledger.placed.get(member, {})
            stamp = stamp_in(folder)
            if "plan" in placed and placed["stamp"] == stamp:
                self._take_edit(member, folder, placed["content"])
            else:
                self._take_attempt(member, folder, stamp)
            self.ledger.placed[member] = {"work": work_digest(folder), "stamp": stamp}

    def adopt_all(self) -> list[str]:
        """Adopt for every student in the ledger. Return those who are outdated then."""
        for student in self._known():
            self.adopt(student)
        return self.outdated()

    def place(self, book: Gradebook, student: str) -> tuple[str, list[Attempt]]:
        """Say what came of it, and which attempts gave the work. The first of them gives the time."""
        handin, ranked = self._handin(student), self.history.ranked(student)
        if not ranked:
            self._set_aside(book, handin)
            del self.ledger.placed[student]
            self.save()
            return "withdrawn", []
        with tempfile.TemporaryDirectory(dir=self.course.state, prefix=".placing-") as scratch:
            used = self._assemble(ranked, folder := Path(scratch, "hand-in"))
            digest, there = work_digest(folder), handin.folder().is_dir()
            outcome = (
                "new" if not there else "replaced" if digest != work_digest(handin.folder()) else "unchanged"
            )
            if outcome != "unchanged":
                self._set_aside(book, handin)
                handin.folder().parent.mkdir(parents=True, exist_ok=True)
                folder.rename(handin.folder())
        before, stamp = stamp_in(handin.folder()), handin.folder() / STAMP
        stamp.unlink(missing_ok=True)
        if written := self._stamp(used[0]):
            stamp.write_text(written, encoding="ascii")
        if outcome == "unchanged" and before and before != stamp_in(handin.folder()):
            outcome = "timed anew"
        self.ledger.placed[student] = {
            "plan": self._plan(student),
            "work": digest,
            "content": used[0].content,
            "stamp": stamp_in(handin.folder()),
        }
        self.receipts.prefixes[student] = used[0].prefix or self.receipts.prefixes.get(student, "")
        others = [each for each in self.receipts.late if each != student]
        self.receipts.late = [*others, student] if used[0].late else others
        self.save()
        return outcome, used

    def _take_edit(self, student: str, folder: Path, content: str) -> None:
        """What was borrowed and has not been touched is left out, so that it still follows its lender."""
        own = [
            self.ledger.folder(each) for each in self.ledger.of_the_team(student) if each.content == content
        ]
        with tempfile.TemporaryDirectory(dir=self.course.state, prefix=".placing-") as scratch:
            edited = shutil.copytree(folder, Path(scratch, "edited"), symlinks=True)
            made = Path(scratch, "as-made")
            if ranked := self.history.ranked(student):
                self._assemble(ranked, made)
            for loan in sorted(edited.glob(f"{BORROWED}*/")):
                names = [name for name, found in self._contents(loan).work.items() if found]
                copies = [path for name in names if (path := edited / f"{name}.ipynb").exists()]
                untouched = set(map(file_digest, copies)) <= _digests(loan) == _digests(made / loan.name)
                if untouched and not any((each / loan.name).exists() for each in own):
                    shutil.rmtree(loan)
                    for path in copies:
                        path.unlink()
            self.ledger.edit(student, content, edited)

    def _take_attempt(self, student: str, folder: Path, stamp: str) -> None:
        prefix, late = self.receipts.prefixes.get(student, ""), student in self.receipts.late
        new = Attempt(
            student, work_digest(folder), content_digest(folder), stamped=stamp, prefix=prefix, late=late
        )
        known = [(each.student, each.content, each.sent or each.stamped) for each in self.ledger.attempts]
        if (student, new.content, stamp) not in known:
            self.ledger.append(new, folder)

    def _assemble(self, ranked: list[Attempt], folder: Path) -> list[Attempt]:
        """Fill the folder with the first of these attempts. The others lend it the notebooks that it lacks.

        A damaged file may be such a notebook's last version, so then a person must decide.
        """
        used = ranked[:1]
        shutil.copytree(self.ledger.folder(used[0]), folder, symlinks=True)
        for lender in ranked[1:]:
            contents = self._contents(folder)
            lacking = [name for name, found in contents.work.items() if not found]
            if not lacking or contents.damaged or not contents.may_hold_work:
                break
            if self._borrow(self.ledger.folder(lender), lacking, free_name(folder / BORROWED)):
                used.append(lender)
        name_properly(self._handin(used[0].student), folder)
        return used

    def _borrow(self, lender: Path, lacking: list[str], into: Path) -> bool:
        """Copy these notebooks' work, with the files beside it that it may need."""
        work = self._contents(lender).work
        wanted = {each.path for name in lacking for each in work[name]}
        other_work = {each.path for found in work.values() for each in found}
        beside = [path for path in files_in(lender) if path.parent in {each.parent for each in wanted}]
        for path in wanted | {path for path in beside if path.suffix != ".ipynb" and path not in other_work}:
            (target := into / path.relative_to(lender)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
        return bool(wanted)

    def _set_aside(self, book: Gradebook, handin: Handin) -> None:
        gradebook.forget(self.course, book, self.assignment, [handin.student])
        shutil.rmtree(handin.folder("autograded"), ignore_errors=True)
        if handin.folder().is_dir():
            keep = free_name(handin.folder("replaced") / "hand-in")
            keep.parent.mkdir(parents=True, exist_ok=True)
            handin.folder().rename(keep)

    def _known(self) -> list[str]:
        return sorted({*self.ledger.placed, *(each.student for each in self.ledger.attempts)})

    def _foreign(self, student: str) -> list[str]:
        """The members of the student's team whose hand-in was written by Formgrader, say, or an editor."""
        found = []
        for member in team_of(self.course, self.assignment, student):
            folder, placed = self._handin(member).folder(), self.ledger.placed.get(member, {})
            now = work_digest(folder), stamp_in(folder)
            if folder.is_dir() and now != (placed.get("work"), placed.get("stamp")):
                found.append(member)
        return found

    def _plan(self, student: str) -> str:
        """All that a hand-in is made from."""
        return "; ".join(f"{each.number} {self._stamp(each)}" for each in self.history.ranked(student))

    def _stamp(self, attempt: Attempt) -> str:
        """For timestamp.txt: in UTC or, until the course has a time zone, as the LMS gave it."""
        moment = lateness.moment(attempt.time, self.course)
        return (
            f"{moment or attempt.time:%Y-%m-%d %H:%M:%S.%f}" + " UTC" * bool(moment) if attempt.time else ""
        )

    def _contents(self, folder: Path) -> Contents:
        return look_through(folder, self.course, self.assignment)

    def _handin(self, student: str) -> Handin:
        return Handin(self.course, self.assignment, student)


def _digests(folder: Path) -> set[str]:
    return set(map(file_digest, files_in(folder)))

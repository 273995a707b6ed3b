"""Turns the stores of format 1 into facts and cached results, and checks that they give the same marks."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from autograder.commands.intake import Intake
from autograder.commands.migration.conclusions import add_conclusions_on_times
from autograder.commands.migration.format_1 import OldAssignment, OldCourse, OldResult
from autograder.commands.migration.format_2 import add_what_markers_saw
from autograder.commands.teams import form_teams
from autograder.course.settings import parse_time
from autograder.grading.results import Result, ResultCache
from autograder.lms.dates import stamped_time
from autograder.lms.student import Student
from autograder.marks.by_hand import FIELDS
from autograder.marks.history import History
from autograder.marks.lateness import moment
from autograder.marks.outcome import PartyOutcome
from autograder.marks.rules import outcomes
from autograder.notebooks.files import folder_digest, timestamp_in
from autograder.notebooks.finding import look_through
from autograder.record.facts import Awarded, Collected, Enrolled, Held, Marked, Received, Retimed, Withdrawn
from autograder.record.store import Record
from pegboard.checks.report import Outcome


def convert(old: OldCourse, record: Record) -> int:
    """Fill an empty record. Return how many results are held back because they would differ."""
    roster = old.load("roster.json").get("students", [])
    teams = {each["id"]: each.pop("team") for each in roster}
    for details in roster:
        record.add(Enrolled(student=Student(**details)))
    form_teams(record.facts, teams)
    for name, *details in old.students:
        if name not in teams:
            record.add(Enrolled(student=Student(name, *(each or "" for each in details)), from_roster=False))
    held = 0
    for name in old.course.assignments():
        if (
            old.course.folders("submitted", name)
            or name in old.entries
            or old.load(f"attempts/{name}/ledger.json")
        ):
            held += Conversion(old, record, name).run()
    return held


class Conversion:
    """Converts one assignment's old files into facts."""

    def __init__(self, old: OldCourse, record: Record, name: str) -> None:
        self.course, self.record, self.name = old.course, record, name
        self.intake, self.results = Intake(old.course, record, name), ResultCache(old.course, name)
        self.old = OldAssignment(old, self.intake.assignment)

    def run(self) -> int:
        self._add_attempts()
        self._add_folders()
        if unplaced := self.old.receipts.get("unplaced"):
            self.record.add(Collected(assignment=self.name, download="", unplaced=unplaced))
        add_conclusions_on_times(self.record, self.intake.assignment)
        before = {}
        for outcome in self._outcomes():
            assert outcome.history
            holder = self.old.holder(outcome.members)
            problems = self._add_results(outcome.history, holder) if holder else {}
            self._add_marks(outcome.history, holder)
            self._add_awards(outcome, holder)
            before[outcome.id] = self.old.result(outcome.members, problems)
        add_what_markers_saw(self.record, self._outcomes())
        reasons = {each.id: self._difference(before[each.id], each) for each in self._outcomes()}
        for party, reason in reasons.items():
            for student in self.intake.party(party).members if reason else ():
                self.record.add(Held(assignment=self.name, student=student, reason=reason))
        return sum(map(bool, reasons.values()))

    def _outcomes(self) -> list[PartyOutcome]:
        return outcomes(self.record.facts, self.intake.assignment, self.results.get)

    def _add_attempts(self) -> None:
        """In the order of their collection. To delete a student's folder was to withdraw their attempts."""
        team_ids = {party.name: party.id for party in self.intake.parties.values() if party.is_team}
        deleted = self.old.ledger.get("placed", {}).keys() - self.old.folders.keys()
        for attempt in self.old.ledger.get("attempts", []):
            sender = team_ids.get(attempt["team"], attempt["student"])
            received = self._read(
                self.old.attempt_folder(attempt.get("unedited") or attempt["number"]),
                sender,
                time=_time(attempt["sent"] or attempt["stamped"]),
                **{key: attempt[key] for key in ("late", "upload", "plain", "prefix")},
            )
            if attempt["student"] in deleted:
                self.record.add(Withdrawn(handin=self.record.add(received)))
                continue
            number = self._add(received, _time(attempt["given"]))
            if attempt.get("unedited"):
                edited = self._read(self.old.attempt_folder(attempt["number"]), sender, plain=True)
                [handin] = [each for each in self.intake.history(sender).handins if each.number == number]
                self.intake.correct(edited, handin)

    def _read(self, folder: Path, sender: str, **details: Any) -> Received:
        """Without the copies that format 1 made under the released names, as the download had none."""
        received = self.intake.read(folder, sender, **details)
        copies = {f"{name}.ipynb" for name, version in received.versions.items() if version.work}
        copies -= {path for version in received.versions.values() for path in version.files}
        files = {path: content for path, content in received.files.items() if path not in copies}
        return received.model_copy(update={"files": files})

    def _add_folders(self) -> None:
        """Those in submitted/ that the ledger lacks, or that have been edited since it was written."""
        found = []
        for student, folder in self.old.folders.items():
            placed, stamp = self.old.ledger.get("placed", {}).get(student), timestamp_in(folder)
            time = stamped_time(stamp)
            if placed and (placed["work"], _time(placed["stamp"])) == (folder_digest(folder), time):
                continue
            prefix, late = (
                self.old.receipts.get("prefixes", {}).get(student),
                student in self.old.receipts.get("late", []),
            )
            details = (
                {"prefix": prefix or "", "late": late} if not placed and (prefix or late) else {"plain": True}
            )
            unreadable = stamp if stamp and not time else None
            found.append(
                self.intake.read(
                    folder, student, time=time, unreadable_time=unreadable, download="format 1", **details
                )
            )
        parties = [self.intake.party(each.sender).id for each in found]
        for received, party in zip(found, parties, strict=True):
            # Of two folders of one team, neither can be said to correct the other.
            if parties.count(party) > 1:
                self.record.add(received)
            else:
                self._add(received, None)

    def _add(self, received: Received, given: datetime | None) -> int:
        """Return the hand-in's number. A plain folder with no time, or with another's, was a correction."""
        zone, history = self.intake.assignment.zone, self.intake.history(received.sender)
        time = moment(given or received.time, zone)
        same_time = [each for each in history.handins if time and each.time == time and not each.withdrawn]
        is_readable = received.unreadable_time is None and not any(
            each.damaged for each in received.versions.values()
        )
        if received.plain and is_readable and (same_time or not (given or received.time)):
            handin = same_time[-1] if same_time else None
            if self.intake.correct(received, handin):
                return (handin or history.counting[-1]).number
        number = self.record.add(received)
        if given:
            self.record.add(Retimed(handin=number, time=given, from_file=True))
        return number

    def _add_results(self, history: History, holder: str) -> dict[str, str | None]:
        """Cache the results of the versions that count now and counted then. Return each one's problem."""
        if not self.old.is_graded(holder):
            return {}
        problems = {}
        for name, version in self.intake.examine(self.old.folders[holder]).items():
            found, shown = (
                self.old.record(holder, name),
                self.course.folder("autograded", holder, self.name) / f"{name}.ipynb",
            )
            notebook = json.loads(shown.read_bytes()) if shown.exists() else self.intake.released[name]
            scores = found.get("scores", {})
            problems[name] = found.get("problem") or self._ordinary_problem(holder, name, notebook, scores)
            result = Result(
                {
                    cell: None if self._award(cell, holder) is not None else score
                    for cell, score in scores.items()
                },
                found.get("blank", []),
                [Outcome(**each) for each in found.get("outcomes", [])],
                found.get("notes", []),
                problems[name],
                kit="format 1",
            )
            if found and name in history.counted and history.counted[name].version.id == version.id:
                self.results.put(history.counted[name].version, result, notebook)
        return problems

    def _ordinary_problem(
        self, holder: str, name: str, notebook: Any, scores: dict[str, float | None]
    ) -> str | None:
        if self.course.graders(self.name).is_dir():
            return None
        from autograder.grading.ordinary.unconfined import unfair_loss  # nbgrader is slow to load

        found = look_through(self.old.folders[holder], self.intake.released).work[name]
        return unfair_loss(name, self.intake.released, notebook, scores, found)

    def _add_marks(self, history: History, holder: str | None) -> None:
        """The holder's come last, under the party's name, and overrule what a team-mate's entry still has."""
        mates = [each for each in history.party.members if each != holder and each in self.old.entries]
        marked: set[tuple[str, str]] = set()
        for student in [*mates, *([holder] if holder in self.old.entries else [])]:
            assert student
            folder = self.old.folders.get(student)
            versions = self.intake.examine(folder) if folder else {}
            for notebook, cells in self.old.entries[student].items():
                version, found = versions.get(notebook), self.old.record(student, notebook)
                is_as_marked = version and (
                    self.old.is_graded(student) or found.get("answers") in version.work.values()
                )
                holders = [
                    each.number
                    for each in history.handins
                    if version and notebook in each.versions and each.versions[notebook].id == version.id
                ]
                for name, cell in cells.items():
                    values = cell.points, cell.extra_credit, cell.comment
                    if values != (None, None, None):
                        marked.add((notebook, name))
                    for field, value in (
                        zip(FIELDS, values, strict=True) if (notebook, name) in marked else ()
                    ):
                        mark = Marked(
                            assignment=self.name,
                            party=history.party.id if student == holder else student,
                            handin=holders[0] if holders else None,
                            notebook=notebook,
                            version=version.id if version and is_as_marked and not cell.is_in_doubt else None,
                            cell=name,
                            field=field,
                            value=value,
                        )
                        self.record.add(mark)

    def _add_awards(self, outcome: PartyOutcome, holder: str | None) -> None:
        for cell in self.old.awards:
            share = self._award(cell, holder or outcome.members[0])
            if share is not None:
                self.record.add(Awarded(assignment=self.name, party=outcome.id, cell=cell, share=share))

    def _award(self, cell: str, student: str) -> float | None:
        return self.old.awards.get(cell, {}).get(student)

    def _difference(self, before: OldResult, now: PartyOutcome) -> str | None:
        comments = {
            (each.name, cell.cell): cell.comment
            for each in now.notebooks
            for cell in each.cells
            if cell.comment
        }
        after = OldResult(now.status, now.mark, comments if now.status == "graded" else {})
        if (before.status, before.mark) != (after.status, after.mark):
            return f"the upgrade of the kit changed this result from {before} to {after}"
        if before != after:
            return "the upgrade of the kit changed which comments count"
        holder = self.old.holder(now.members)
        mates = [each for each in now.members if each != holder]
        if holder and (unshared := [change for mate in mates for change in self.old.unshared_marks(mate)]):
            return f"before the upgrade of the kit, this team was marked twice: {'; '.join(unshared)}"
        if now.lateness.is_past_cutoff and self._exchange_has_work_in_time(now):
            return (
                "the exchange holds a hand-in from before the cutoff, which Formgrader's Collect now takes in"
            )
        return None

    def _exchange_has_work_in_time(self, outcome: PartyOutcome) -> bool:
        """In format 1, Formgrader collected only each student's last hand-in."""
        from autograder.course import nbgrader_steps  # nbgrader is slow to load

        inbound = Path(
            nbgrader_steps.configuration(self.course).Exchange.root, self.course.settings.course.id, "inbound"
        )
        paths = [path for member in outcome.members for path in inbound.glob(f"{member}+{self.name}+*")]
        cutoff = outcome.lateness.cutoff
        return any(cutoff and parse_time(path.name.split("+")[2]) <= cutoff for path in paths)


def _time(written: str) -> datetime | None:
    return datetime.fromisoformat(written) if written else None

"""Releases assignments and feedback through nbgrader's exchange, and collects from it into the record."""

import pwd
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from nbgrader.exchange.default import ExchangeCollect, ExchangeReleaseAssignment, ExchangeReleaseFeedback
from nbgrader.utils import notebook_hash
from traitlets import Bool

from autograder.authoring.generating import write_files
from autograder.authoring.leaks import files_to_hand_out
from autograder.commands.collect import collect
from autograder.commands.opening import opened
from autograder.course import Course, UserError
from autograder.marks.outcome import PartyOutcome, by_student
from autograder.marks.returning import as_returned, is_worth_recording
from autograder.record.facts import Received


class Release(ExchangeReleaseAssignment):
    """Releases the files that a handout would have, after the same checks."""

    early = Bool(False, help="Release it even if it gives answers to an assignment that is still open.").tag(
        config=True
    )

    def copy_files(self) -> None:
        assignment, course = self.coursedir.assignment_id, Course(Path(self.coursedir.root))
        try:
            files = files_to_hand_out(course, assignment, self.early, "--Release.early=True")
        except UserError as error:
            self.fail(str(error))
        with tempfile.TemporaryDirectory() as self.src_path:
            write_files(Path(self.src_path), files)
            super().copy_files()


class Collect(ExchangeCollect):
    """Takes in every hand-in, where nbgrader's own takes each student's last. The rules choose among them."""

    def copy_files(self) -> None:
        assignment, course = self.coursedir.assignment_id, Course(Path(self.coursedir.root))
        folders = []
        for chosen in self.src_records:  # each student's last or, with --before-duedate, their last in time
            own = Path(self.inbound_path).glob(f"{chosen['username']}+{assignment}+*")
            folders += [
                each for each in own if self._path_to_record(each)["timestamp"] <= chosen["timestamp"]
            ]
        if not folders:
            self.log.warning("There are no hand-ins of %s to collect.", assignment)
            return
        with tempfile.TemporaryDirectory() as scratch:
            for folder in folders:
                self._warn_if_not_the_senders(folder)
                shutil.copytree(folder, Path(scratch, "exchange", folder.name), symlinks=True)
            try:
                report, all_placed = collect(course, assignment, Path(scratch, "exchange"))
            except UserError as error:
                self.fail(str(error))
        if not all_placed:
            self.fail(report)
        self.log.info("%s", report)

    def _warn_if_not_the_senders(self, folder: Path) -> None:
        sender, owner = folder.name.split("+")[0], "an unknown account"
        with suppress(KeyError):
            owner = pwd.getpwuid(folder.stat().st_uid).pw_name
        if self.check_owner and owner != sender:
            self.log.warning("%s is named as %s's, but it belongs to %s.", folder, sender, owner)


class ReleaseFeedback(ExchangeReleaseFeedback):
    """A student fetches feedback by a secret that their own hand-in holds, whether or not that one counts."""

    partial = Bool(False, help="Also release the marks that still wait for a marker.").tag(config=True)

    def copy_files(self) -> None:
        assignment, course = self.coursedir.assignment_id, Course(Path(self.coursedir.root))
        wanted, excluded = self.coursedir.student_id, self.coursedir.student_id_exclude.split(",")
        unreached, waiting, released = [], [], 0
        try:
            with opened(course, assignment) as session, session.command(f"Release Feedback for {assignment}"):
                for student, outcome in by_student(session.outcomes[assignment]).items():
                    is_wanted = wanted in ("", "*", outcome.id, *outcome.members)
                    if not is_wanted or outcome.id in excluded or student in excluded:
                        continue
                    if outcome.cause:
                        self.log.warning(
                            "%s needs attention, and gets no feedback: %s", student, outcome.cause
                        )
                    elif outcome.mark is None:
                        continue
                    elif not (sent := _last_through_the_exchange(outcome, student)):
                        unreached.append(student)
                    elif not (outcome.is_final or self.partial):
                        waiting.append(student)
                    else:
                        self._release(course, outcome, student, sent)
                        released += 1
                        if is_worth_recording(
                            session.facts, fact := as_returned(outcome, student, "feedback")
                        ):
                            session.record.add(fact)
        except UserError as error:
            self.fail(str(error))
        if unreached:
            self.log.warning(
                "These students submitted nothing through the exchange, so it can't give them feedback: %s. "
                "Send them their pages from `pegboard export --feedback`. Or have them submit the untouched "
                "assignment, which changes no mark, and then collect and release again.",
                ", ".join(unreached),
            )
        if waiting:
            self.log.warning(
                "These students wait for a marker, and get no feedback yet: %s. "
                "To release it as it stands, add --ReleaseFeedback.partial=True.",
                ", ".join(waiting),
            )
        if not released:
            self.fail("Nothing was released" + ("." if unreached or waiting else ": nobody has a mark."))

    def _release(self, course: Course, outcome: PartyOutcome, member: str, sent: Received) -> None:
        page = course.folder("feedback", member, sent.assignment) / f"{outcome.notebooks[0].name}.html"
        for name in sent.files:  # nbgrader looks for a page for each notebook that the student sent
            if name.endswith(".ipynb") and "/" not in name:
                key = notebook_hash(secret=sent.secret, notebook_id=name.removesuffix(".ipynb"))
                draft = shutil.copyfile(page, Path(self.dest_path, f"{key}-draft.html"))
                draft.chmod(0o664 if self.coursedir.groupshared else 0o644)
                draft.replace(Path(self.dest_path, f"{key}.html"))
        self.log.info("Released the feedback of %s.", member)


def _last_through_the_exchange(outcome: PartyOutcome, member: str) -> Received | None:
    sent = (
        [each.received for each in outcome.history.handins if each.sender == member]
        if outcome.history
        else []
    )
    return next((each for each in reversed(sent) if each.secret), None)

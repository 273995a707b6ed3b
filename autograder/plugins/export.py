"""Makes `nbgrader export` give the marks that `pegboard export` gives."""

from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from autograder.commands.lookups import check_deadlines
from autograder.commands.opening import opened
from autograder.course import Course, UserError
from autograder.lms.tables import write_table
from autograder.reports.exports import nbgrader_table


class MarksExport(ExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        course = Course(Path(self.parent.coursedir.root))
        wanted = list(map(str, self.assignment))
        try:
            with opened(course) as session:
                built = [
                    name for name in course.assignments() if (course.root / "assignments" / name).is_dir()
                ]
                names = [name for name in [*built, *course.without_lesson()] if name in wanted or not wanted]
                outcomes = {name: session.current(name) for name in names}
                for name in names:
                    check_deadlines(session, name)
        except UserError as error:
            self.parent.fail("%s", error)
        out = Path(self.to or "grades.csv")
        write_table(out, nbgrader_table(session.facts, outcomes, list(map(str, self.student))), "utf-8")
        self.log.info(
            "Wrote the marks to %s. Those who are missing or need attention have a blank score.", out
        )

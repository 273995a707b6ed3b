"""Points nbgrader at a course's folders, and at the kit's plug-ins."""

from pathlib import Path

from traitlets.config import Config

from autograder.course import Course
from autograder.plugins import converters, exchange, formgrader
from autograder.plugins.export import MarksExport

STEPS = ("submitted", "autograded", "feedback")


def configure(c: Config, root: Path) -> None:
    """Fill in nbgrader's settings for the course in this folder."""
    course = Course(root.resolve())
    course.set_up()
    c.CourseDirectory.root = str(course.root)
    c.CourseDirectory.source_directory = "source"
    c.CourseDirectory.release_directory = "assignments"
    c.CourseDirectory.solution_directory = "solutions"
    for step in STEPS:
        c.CourseDirectory[f"{step}_directory"] = f"course/state/{step}"
    c.CourseDirectory.db_url = f"sqlite:///{course.gradebook}"
    c.Exchange.root = str(course.state / "exchange")
    c.Exchange.cache = str(course.state / "exchange-cache")
    c.Exchange.assignment_dir = str(course.state / "fetched")
    c.ExchangeFactory.release_assignment = exchange.Release
    c.ExchangeFactory.collect = exchange.Collect
    c.ExchangeFactory.release_feedback = exchange.ReleaseFeedback
    c.GenerateAssignment.exporter_class = converters.TrialGeneration
    c.Autograde.exporter_class = converters.Grading
    c.GenerateFeedback.exporter_class = converters.FeedbackWriting
    c.ExportApp.plugin_class = MarksExport
    c.HTMLExporter.filters = {"markdown2html": formgrader.safe_markdown}
    formgrader.extend_running_server()
    c.CourseDirectory.course_id = course.settings.course.id  # last, as it is the one that can fail

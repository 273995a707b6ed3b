"""Has nbgrader itself execute a notebook, in its own kernel, with no confinement and no repairs."""

import json
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.converters import Autograde
from traitlets.config import Config

from autograder.course import UserError, nbgrader_steps
from autograder.grading.marking import HandedIn, mark_notebook
from autograder.grading.ordinary.scoring import errors_in
from autograder.grading.other_causes import missing_file, no_network
from autograder.grading.results import Result
from autograder.notebooks.cells import Notebook, grade_id, role
from autograder.notebooks.finding import look_through
from autograder.notebooks.handed_out import HandedOut
from autograder.notebooks.reading import Work, as_notebook
from autograder.notebooks.released import released_notebooks

STUDENT = "hand-in"


def execute_notebook(handin: HandedIn, name: str, config: Config) -> tuple[Notebook, Result]:
    """The executed notebook and its marks. nbgrader works on copies of the files and of the gradebook."""
    lessons = released_notebooks(handin.course, handin.assignment)
    found = look_through(handin.folder, lessons, HandedOut(handin.course.root / "assignments")).work[name]
    if not found:  # so there is nothing to run
        notebook, result = mark_notebook(handin, name)
        return notebook, replace(result, confinement=None)
    work = next((each for each in found if each.path.stem == name), found[0])
    with tempfile.TemporaryDirectory() as scratch:
        try:
            notebook, scores, blank = _autograde(handin, name, work, config, Path(scratch))
        except UserError as error:
            return as_notebook(work), Result(problem=f"nbgrader could not grade {work.path.name}: {error}")
    return notebook, Result(scores, blank, problem=unfair_loss(name, lessons, notebook, scores, found))


def _autograde(
    handin: HandedIn, name: str, work: Work, config: Config, scratch: Path
) -> tuple[Notebook, dict[str, float | None], list[str]]:
    folder = shutil.copytree(work.path.parent, scratch / "submitted" / STUDENT / handin.assignment)
    data = work.path.read_bytes() if work.path.suffix == ".ipynb" else json.dumps(as_notebook(work)).encode()
    (folder / f"{name}.ipynb").write_bytes(data)
    database = f"sqlite:///{shutil.copyfile(handin.course.gradebook, scratch / 'gradebook.db')}"
    nbgrader_steps.run(
        Autograde,
        config,
        assignment_id=handin.assignment,
        student_id=STUDENT,
        notebook_id="*",
        db_url=database,
        submitted_directory=str(scratch / "submitted"),
        autograded_directory=str(scratch / "autograded"),
    )
    with Gradebook(database, handin.course.settings.course.id) as book:
        graded = book.find_submission_notebook(name, handin.assignment, STUDENT)
        scores = {grade.name: grade.auto_score for grade in graded.grades}
        blank = [comment.name for comment in graded.comments if comment.auto_comment]
    executed = scratch / "autograded" / STUDENT / handin.assignment / f"{name}.ipynb"
    return json.loads(executed.read_bytes()), scores, blank


def unfair_loss(
    name: str,
    lessons: dict[str, Notebook],
    executed: Notebook,
    scores: dict[str, float | None],
    found: list[Work],
) -> str | None:
    """Why points may have been lost through no fault of the work, if they may."""
    points = {grade_id(cell): role(cell).get("points", 0) for cell in lessons[name]["cells"]}
    if all(score is None or score >= points.get(cell, 0) for cell, score in scores.items()):
        return None
    drafts = [each for each in found if each.path.stem not in lessons.keys() - {name}]
    if len(drafts) > 1:
        return f"{len(drafts)} files hold versions of {name}.ipynb"
    errors = errors_in(executed["cells"])
    return missing_file(errors) or no_network(errors)

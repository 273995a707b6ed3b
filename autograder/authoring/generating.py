"""Has nbgrader generate assignments/ and solutions/ from source/, and enter them in the gradebook."""

import re
import shutil
import sys
import tempfile
from collections.abc import Collection
from pathlib import Path

import nbformat
from nbgrader.converters import GenerateAssignment
from traitlets.config import Config

from autograder.authoring.kit_files import LITTER
from autograder.authoring.leaks import Files, students_files
from autograder.authoring.lending import add_baselines, is_generated
from autograder.authoring.masters import copy_masters, first_fault, markers_in
from autograder.authoring.programme_file import add_programme, is_programme_file
from autograder.authoring.variants.lessons import vary_masters
from autograder.course import Course, UserError, check_name, nbgrader_steps
from autograder.notebooks.cells import is_test
from autograder.notebooks.files import files_in
from pegboard.given import BASELINES, PROGRAMME
from pegboard.variant import VARIANT

MARKER = re.compile(r"^[ \t]*### (BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME).*\n?", re.MULTILINE)
NEW_RULES = (
    "Warning: the rules of {} have changed, and it has hand-ins. They will be marked by the new rules. "
    "If they were written for the old ones, put [games] in course.toml back and build again."
)


def generate(course: Course, check: bool, only: Collection[str] | None) -> list[str]:
    """The work of `building.build`, which explains the arguments."""
    _refuse_stray_graders(course)
    with tempfile.TemporaryDirectory() as scratch:
        fresh = Path(scratch)
        database = {"db_url": f"sqlite:///{fresh}/gradebook.db"} if check else {}
        varied = vary_masters(course, fresh / "varied")
        config = nbgrader_steps.configuration(course)
        markers = markers_in(config)
        for assignment in map(check_assignment_name, course.assignments()):
            master = fresh / "masters" / assignment
            copy_masters(varied.get(assignment, course.root / "source" / assignment), master, markers)
            _solve(course, master, fresh)
            if only is not None and assignment not in only:
                continue  # it was solved only because a later lesson may borrow from it
            released = fresh / "assignments" / assignment
            _generate(config, master, released.parent, **database)
            add_baselines(course, assignment, fresh)
            add_programme(course, assignment, fresh)
            files = students_files(course, released)
            shutil.rmtree(released)
            write_files(released, files)
        wanted, present = _generated(fresh, course), _generated(course.root, course)
    stale = sorted(name for name in wanted.keys() | present.keys() if wanted.get(name) != present.get(name))
    if only is not None:
        stale = [name for name in stale if name.split("/")[1] in only]
    for name in [] if check else stale:
        path = course.root / name
        path.unlink(missing_ok=True)
        if name in wanted:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(wanted[name])
    for assignment in [] if check else course.assignments():
        if f"assignments/{assignment}/{VARIANT}" in stale and course.folders("submitted", assignment):
            print(NEW_RULES.format(assignment), file=sys.stderr)
    return stale


def check_assignment_name(name: str) -> str:
    if name.casefold() == "reference":  # a build would replace the staff player by the solved notebooks
        raise UserError(f"{name!r} can't be an assignment's name, as solutions/reference is the staff player")
    return check_name(name, "an assignment's name")


def enter_in_gradebook(course: Course, assignment: str) -> None:
    """Enter an assignment's cells and points, and generate no file."""
    with tempfile.TemporaryDirectory() as scratch:
        config, master = nbgrader_steps.configuration(course), Path(scratch, "masters", assignment)
        copy_masters(course.root / "source" / assignment, master, markers_in(config))
        _generate(config, master, Path(scratch, "assignments"))


def write_files(folder: Path, files: Files) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def _generate(config: Config, master: Path, release: Path, **database: str) -> None:
    """Have nbgrader write the students' version of a copy of the masters.

    It takes the source's path for a pattern, so it could not read them in a folder such as `CS21 [Spring]`.
    """
    where = {"source_directory": str(master.parent), "release_directory": str(release)}
    try:
        nbgrader_steps.run(GenerateAssignment, config, assignment_id=master.name, **where, **database)
    except ValueError as error:
        if fault := first_fault(master, config):
            raise UserError(f"source/{master.name}/{fault}") from None
        cause = str(error).removeprefix("RuntimeError: ")
        if "submissions associated" in cause:
            cause += ". Take the new cells and their graders out, or put them in a new assignment."
        raise UserError(f"source/{master.name}: {cause}") from None


def _refuse_stray_graders(course: Course) -> None:
    """Graders that belong to no notebook never run. After a rename, its self-checks would give the marks."""
    home = course.root / "autograder/graders"
    notebooks = course.root.glob("source/[!.]*/[!.]*.ipynb")
    in_use = {path for each in notebooks for path in course.grader_files(each.parent.name, each.stem)}
    imported = {
        name
        for path in [*in_use, *home.glob("*/conftest.py")]
        for line in re.findall(rb"(?m)^\s*(?:from|import) (.*)", path.read_bytes())
        for name in re.findall(r"\w+", line.decode(errors="replace"))
    }
    for path in files_in(home):
        folder, *inside = path.relative_to(home).parts
        if inside and folder not in course.assignments() and folder not in imported:
            stray = f"{folder}/ belongs to no assignment in source/"
        elif len(inside) < 2 and path not in in_use and path.stem not in imported and _holds_tests(path):
            stray = f"{path.relative_to(home).as_posix()} belongs to no notebook in source/"
        else:
            continue
        raise UserError(f"autograder/graders/{stray}, so it would grade nothing: rename it, or move it away")


def _holds_tests(path: Path) -> bool:
    return path.suffix == ".py" and bool(re.search(rb"(?m)^\s*(async )?def test", path.read_bytes()))


def _solve(course: Course, master: Path, fresh: Path) -> None:
    """Write the solved notebooks: the masters without their markers or outputs."""
    assignment = master.name
    for path in sorted(shutil.copytree(master, fresh / "solutions" / assignment).glob("*.ipynb")):
        name, notebook = f"source/{assignment}/{path.name}", nbformat.read(path, as_version=4)
        grader = course.graders(assignment) / f"{path.stem}.py"
        has_grader = course.grader_files(assignment, path.stem)
        if grader.parent.is_dir() and any(map(is_test, notebook.cells)) and not has_grader:
            raise UserError(
                f"{name} has test cells, but there is no {grader.relative_to(course.root)}, "
                f"and no {path.stem}_test.py or test_{path.stem}.py in that folder"
            )
        for cell in notebook.cells:
            cell.source = MARKER.sub("", cell.source).rstrip("\n")
            if cell.cell_type == "code":
                cell.outputs, cell.execution_count = [], None
        nbformat.write(notebook, path)


def _generated(root: Path, course: Course) -> dict[str, bytes]:
    folders = [root / "assignments", *(root / "solutions" / name for name in course.assignments())]
    paths = [path.relative_to(root) for folder in folders for path in folder.rglob("*") if path.is_file()]
    paths += [path.relative_to(root) for path in root.glob(f"source/*/{BASELINES}") if is_generated(path)]
    paths += [
        path.relative_to(root) for path in root.glob(f"source/*/{PROGRAMME}") if is_programme_file(path)
    ]
    return {
        path.as_posix(): (root / path).read_bytes() for path in paths if not set(path.parts) & set(LITTER)
    }

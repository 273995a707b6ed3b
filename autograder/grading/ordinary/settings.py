"""What a course's nbgrader_config.py and gradebook say about running an ordinary assignment."""

import json
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from traitlets.config import Config

from autograder.course import Course
from autograder.grading.confinement import Method, confine
from autograder.notebooks.cells import Notebook
from autograder.notebooks.released import released_notebooks

NO_TIMEOUT = 3600  # seconds for a cell, where the configuration lifts nbgrader's limit
OWN_STEPS = ("sanitize_preprocessors", "autograde_preprocessors")


@dataclass(frozen=True)
class NbgraderSettings:
    """Plain data, so that a worker need not load nbgrader."""

    timeout: int = 0  # seconds for a cell, if the course sets that
    ignored_stderr: str = ""  # a regular expression
    students_files: tuple[str, ...] = ()  # files of the assignment that students may change
    built_cells: tuple[tuple[str, str, str], ...] = ()  # notebook, id and source, with the hidden tests
    why_unconfined: str | None = None  # why only nbgrader itself can run this assignment
    kernels: tuple[tuple[str, str], ...] = ()  # notebook and kernel.json, where that is not the kit's Python


def nbgrader_settings(course: Course, assignment: str, config: Config | None = None) -> NbgraderSettings:
    """`config` is nbgrader's. By default it is the course's own."""
    from autograder.course import nbgrader_steps  # nbgrader is slow to load

    config = config or nbgrader_steps.configuration(course)
    execute = {**config.NotebookClient, **config.ExecutePreprocessor, **config.Execute}
    timeout = execute.get("timeout", 0)
    ignoring = {**config.IgnorePattern}
    lessons = released_notebooks(course, assignment)
    others = {name: _other_kernel(lesson, execute.get("kernel_name")) for name, lesson in lessons.items()}
    kernels = {name: kernel for name, kernel in others.items() if kernel}
    return NbgraderSettings(
        NO_TIMEOUT if timeout is None or int(timeout) < 0 else int(timeout),
        ignoring.get("pattern", "") if ignoring.get("enabled") else "",
        tuple(dict(config.Autograde).get("exclude_overwriting", {}).get(assignment, ())),
        _built_cells(course, assignment),
        _why_unconfined(course, assignment, config, kernels),
        tuple((name, spec) for name, (_, spec) in kernels.items()),
    )


def _built_cells(course: Course, assignment: str) -> tuple[tuple[str, str, str], ...]:
    from nbgrader.api import Gradebook, MissingEntry

    if not course.gradebook.exists():
        return ()
    with Gradebook(f"sqlite:///{course.gradebook}", course.settings.course.id) as book:
        try:
            notebooks = book.find_assignment(assignment).notebooks
        except MissingEntry:
            return ()
        return tuple((each.name, cell.name, cell.source) for each in notebooks for cell in each.source_cells)


def _why_unconfined(
    course: Course, assignment: str, config: Config, kernels: dict[str, tuple[str, str]]
) -> str | None:
    if assignment in course.settings.grading.listed_as_unconfined:
        return "it is listed under grading.unconfined in course.toml"
    if any(name in config.Autograde for name in OWN_STEPS):
        return "nbgrader_config.py changes Autograde's preprocessors"
    for name, (kernel, spec) in kernels.items():
        if not spec:
            return f"{name}.ipynb needs the kernel {kernel}, which is not installed"
        if confine(course.root).method != Method.BUBBLEWRAP:
            return f"{name}.ipynb needs the kernel {kernel}, which only bubblewrap can confine"
    return None


def _other_kernel(lesson: Notebook, configured: str | None) -> tuple[str, str] | None:
    """The name and kernel.json of the lesson's kernel, if that is another language or another Python."""
    from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel

    wanted = lesson["metadata"].get("kernelspec", {})
    name = configured or wanted.get("name", "python3")
    if name in ("python", "python3"):
        return None
    try:
        spec = KernelSpecManager().get_kernel_spec(name)
    except NoSuchKernel:
        return None if wanted.get("language", "python").lower() == "python" else (name, "")
    program, *arguments = (each.replace("{resource_dir}", spec.resource_dir) for each in spec.argv)
    is_python = Path(program).name.startswith("python")
    path = sys.executable if re.fullmatch(r"python[\d.]*", program) else shutil.which(program) or program
    if is_python and Path(path).parent == Path(sys.executable).parent and "ipykernel" in " ".join(arguments):
        return None
    folder = {"metadata": {"folder": spec.resource_dir}}
    return name, json.dumps(spec.to_dict() | {"argv": [path, *arguments]} | folder)

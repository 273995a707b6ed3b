"""A course on disk: where everything is."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout
from jupyter_core.paths import jupyter_config_path

from autograder.course.errors import CourseIsBusy, UserError
from autograder.course.seed import derived_seed, make_seed
from autograder.course.settings import Settings, read_settings

ENGINE = Path(__file__).resolve().parents[1]  # the folder of the package `autograder`
SETTINGS = "course/course.toml"
DRY_RUN = ".dry-run"  # in course/state/
FETCHED_CONFIG = '''"""JupyterLab's Assignment List reads its settings again from this folder."""

from pathlib import Path

load_subconfig("nbgrader_config.py", path=str(Path(__file__).resolve().parents[3]))  # noqa: F821
'''


def check_name(name: str, what: str) -> str:
    """Ids and names become folder names, and nbgrader puts them into glob patterns."""
    if not re.fullmatch(r"\w[\w.@-]{0,99}", name):
        raise UserError(f"{name!r:.120} can't be {what}: use letters, digits and . _ @ - only")
    return name


def module_name(notebook: str) -> str:
    """The name by which a pytest file imports a notebook's work."""
    return re.sub(r"\W", "_", notebook)


def configuration_files(root: Path) -> list[Path]:
    """Each nbgrader_config.py that nbgrader reads for a course. A later one overrides an earlier."""
    paths = [Path(folder, "nbgrader_config.py") for folder in [*reversed(jupyter_config_path()), str(root)]]
    return [path for path in paths if path.is_file()]


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def here(cls) -> "Course":
        """The course that the working folder is in."""
        for folder in Path.cwd(), *Path.cwd().parents:
            if (folder / SETTINGS).is_file():
                return cls(folder)
        raise UserError(
            f"there is no {SETTINGS} here. Go to a course's folder, or make one with `pegboard init`."
        )

    @cached_property
    def settings(self) -> Settings:
        settings = read_settings(self.root / SETTINGS)
        lessons = self.assignments()
        for name, terms in settings.assignments.items():
            if terms.points is None and name not in lessons:
                raise UserError(f"course.toml: assignments.{name}: source/ has no such assignment")
            if terms.points is not None and check_name(name, "an assignment's name") in lessons:
                raise UserError(f"course.toml: assignments.{name}.points: its lesson says what it is worth")
        if unknown := set(settings.grading.listed_as_unconfined) - set(self.assignments()):
            raise UserError(f"course.toml: grading.unconfined: source/ has no assignment {min(unknown)}")
        return settings

    @property
    def state(self) -> Path:
        return self.root / "course/state"

    @property
    def is_dry_run(self) -> bool:
        """Whether this is a copy of a course, in which a command is being tried out."""
        return self.root.name == DRY_RUN

    @property
    def gradebook(self) -> Path:
        return self.state / "gradebook.db"

    @property
    def record(self) -> Path:
        return self.state / "record"

    @property
    def scratch(self) -> Path:
        """For files that a command is still working on. The next command empties it."""
        return self.state / ".scratch"

    def assignments(self) -> list[str]:
        """Those that have a lesson."""
        return sorted({path.parent.name for path in self.root.glob("source/[!.]*/*.ipynb")})

    def without_lesson(self) -> list[str]:
        """The assignments that have only points in course.toml, such as an oral."""
        return sorted(name for name, terms in self.settings.assignments.items() if terms.points)

    def check_assignment(self, assignment: str) -> None:
        """Refuse a name under which there can be no marks."""
        if assignment not in self.without_lesson():
            self.released(assignment)

    def released(self, assignment: str) -> dict[str, Path]:
        """An assignment's notebooks as students get them, by name."""
        if assignment not in self.assignments():
            if assignment in self.without_lesson():
                raise UserError(f"{assignment} has no lesson: give its points with `pegboard import-marks`")
            known = ", ".join([*self.assignments(), *self.without_lesson()])
            raise UserError(f"there is no assignment {assignment!r}. There are: {known}")
        found = {path.stem: path for path in sorted((self.root / "assignments" / assignment).glob("*.ipynb"))}
        if not found:
            raise UserError(f"{assignment} has not been built: run `pegboard build`")
        return found

    def graders(self, assignment: str) -> Path:
        """The folder of hidden graders. An assignment without one is an ordinary nbgrader assignment."""
        return self.root / "autograder/graders" / assignment

    def grader_files(self, assignment: str, notebook: str) -> list[Path]:
        """Those of NAME.py, NAME_test.py and test_NAME.py that a notebook has."""
        spellings = dict.fromkeys([notebook, module_name(notebook)])
        stems = [notebook, *(stem for name in spellings for stem in (f"{name}_test", f"test_{name}"))]
        return [path for stem in stems if (path := self.graders(assignment) / f"{stem}.py").is_file()]

    def folder(self, step: str, owner: str, assignment: str) -> Path:
        """A student's or a team's folder at one of nbgrader's steps: submitted, autograded or feedback."""
        return self.state.joinpath(step, owner, assignment)

    def folders(self, step: str, assignment: str) -> dict[str, Path]:
        """The folders that there are at one step, by their owners' ids."""
        top = self.state / step
        owners = sorted(os.listdir(top)) if top.is_dir() else []
        return {
            owner: top / owner / assignment
            for owner in owners
            if os.path.isdir(f"{top}/{owner}/{assignment}")
        }

    def set_up(self) -> None:
        """Make the folders that git does not keep. Only the kit's own checkout gets a seed unasked."""
        self.state.mkdir(mode=0o700, exist_ok=True)
        for name in "exchange", "fetched":
            (self.state / name).mkdir(exist_ok=True)
        if not (config := self.state / "fetched/nbgrader_config.py").exists():
            config.write_text(FETCHED_CONFIG, encoding="utf-8")
        is_the_kit = (self.root / "autograder/__init__.py").exists()
        if is_the_kit and not self.gradebook.exists() and not any(self.state.glob("seed*")):
            make_seed(self.state)

    def seed_for(self, purpose: str) -> str:
        """A seed for one purpose. It says nothing about the course's seed, or those for other purposes."""
        self.set_up()
        return derived_seed(self.state, purpose)

    @contextmanager
    def locked(self, part: str = "marks", wait: float = 5) -> Iterator[None]:
        """Keep other pegboard commands from changing this part of the course meanwhile."""
        self.set_up()
        try:
            with FileLock(self.state / f".{part}.lock", timeout=wait):
                yield
        except Timeout:
            raise CourseIsBusy(
                "another pegboard command is at work on this course: wait for it to end"
            ) from None

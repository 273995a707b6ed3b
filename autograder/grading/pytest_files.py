"""Runs a teacher's own pytest files, unchanged, in a child that has the student's work as a module."""

import ast
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from autograder.course.digests import digest
from autograder.grading.in_child import take_over_message
from autograder.grading.in_child.reports import SETTINGS_FILES
from autograder.grading.in_child.verdicts import Verdict
from autograder.grading.points import GraderFault
from autograder.grading.quoting import LEFT_OUT, hidden_lines, quotes
from autograder.grading.subjects import Answers, SubjectFor
from pegboard.checks.subject import Subject
from pegboard.running.child import UNREADABLE_MESSAGE, Child, Stopped, cell_limit, load_limits

UNWANTED_PLUGINS = ("anyio", "hypothesispytest", "nbval", "xdist")  # these come with the kit, and load slowly
NOT_IMPORTED = "Your work could not be imported, so no test could run."
NOT_COLLECTED = "This test could not be set up with your work."
LISTING, VERDICT = TypeAdapter(list[Verdict]), TypeAdapter(Verdict)


class NotCollected(GraderFault):
    """The tests can't be loaded with the model answer."""


@dataclass(frozen=True)
class PytestFiles:
    module: str  # the name under which the tests import the work
    paths: list[Path]
    beside: dict[str, bytes]  # the test files, conftest.py and the data files, by their paths in the folder
    tested: Collection[str]  # the names that the tests take from the module
    cells: tuple[str, ...]  # the notebook's test cells
    as_script: bool = False  # then importing the work runs every line of it
    listing: tuple[Verdict, ...] | None = None  # the model answer's, which says what tests there are

    def sources(self) -> dict[str, str]:
        return {
            name: data.decode("utf-8-sig", "replace")
            for name, data in self.beside.items()
            if name.endswith(".py")
        }

    def run(
        self, subject_for: SubjectFor, cells: Collection[str], keys: Collection[str] = ()
    ) -> list[Verdict]:
        """The verdicts of these cells' tests. All run, whatever the `keys`: one may build on another."""
        subject = subject_for(Answers(as_script=self.as_script))
        if self.listing is None:
            return self._model_run(subject, cells)
        tests = [each for each in self.listing if each.cell in cells or each.cell not in self.cells]
        found, failure = dict[str, Verdict](), NOT_COLLECTED
        try:
            found.update((each.key, each) for each in self._run(subject, {each.cell for each in tests}))
        except Stopped as stop:
            failure = f"{NOT_IMPORTED}\n{stop}"
        verdicts = []
        for test in tests:  # the child can't be trusted with a test's label or weight
            own = found.get(test.key, replace(test, share=0, message=failure, skipped=(), doubts=()))
            share = own.share if 0 <= own.share <= 1 else 0
            message = LEFT_OUT if own.message and quotes(own.message, self._secrets(subject)) else own.message
            verdicts.append(
                replace(test, share=share, message=message, skipped=own.skipped, doubts=own.doubts)
            )
        return verdicts

    def _secrets(self, subject: Subject) -> set[str]:
        program = subject.program
        own = [data.decode(errors="replace") for name, data in program.files.items() if name.endswith(".py")]
        return hidden_lines(self.sources().values(), [program.source, *program.notebook, *own])

    def _model_run(self, model: Subject, cells: Collection[str]) -> list[Verdict]:
        for path in self.paths:
            try:
                ast.parse(path.read_bytes())
            except SyntaxError as error:
                raise GraderFault(
                    f"{path.name} can't be loaded: {error.msg}, in line {error.lineno}"
                ) from None
        try:
            return list(self._run(model, cells))
        except Stopped as stop:
            names = ", ".join(path.name for path in self.paths)
            raise NotCollected(f"{names} can't be loaded, even with the model answer: {stop}") from None

    def _run(self, subject: Subject, cells: Collection[str]) -> Iterator[Verdict]:
        """A test that ends its child fails, and the rest get a new one. Raises Stopped if none is found."""
        done: set[str] = set()
        lenient = False  # then a test file may import a name that the work lacks, and only its tests fail
        while cells:
            with ExitStack() as stack:
                try:
                    child, tests = self._collect(stack, subject, lenient)
                except Stopped as stop:
                    if lenient or "ImportError" not in str(stop):
                        raise
                    lenient = True
                    continue
                due = [each for each in tests if each.cell in cells or each.cell not in self.cells]
                for verdict in _until_stopped(child, subject, [each for each in due if each.key not in done]):
                    done.add(verdict.key)
                    yield verdict
                if done >= {each.key for each in due}:
                    return

    def _collect(self, stack: ExitStack, subject: Subject, lenient: bool) -> tuple[Child, list[Verdict]]:
        program = subject.program
        own = {name: data for name, data in program.files.items() if not _steers_pytest(name, self.module)}
        tests = {"conftest.py", *(path.name for path in self.paths)}
        message = take_over_message(
            *(".verdicts", ".reports", ".guard", ".pytest_file"),
            teachers=list(self.sources()),
            secret=[name for name in self.sources() if name in tests or name not in own],
            plugins=_plugins(),
            paths=[path.name for path in self.paths],
            cells=self.cells,
            module=self.module,
            seed=digest([subject.seed, "pytest"]),  # the work can read this one
            tested=sorted(self.tested),
            lenient=lenient,
            cell_cpu=cell_limit(subject.cpu),
        )
        child = stack.enter_context(Child(replace(program, files=own | self.beside), subject.sandbox))
        try:
            return child, LISTING.validate_python(
                child.request(message, *load_limits(program, subject.cpu, subject.elapsed))
            )
        except ValidationError:
            raise Stopped("tampering", UNREADABLE_MESSAGE) from None


def _steers_pytest(name: str, module: str) -> bool:
    """Whether a file of the student's would change how the tests run, or which work they find."""
    return Path(name).name == "conftest.py" or name in (*SETTINGS_FILES, "__init__.py", f"{module}.py")


def _until_stopped(child: Child, subject: Subject, tests: list[Verdict]) -> Iterator[Verdict]:
    for test, following in zip(tests, [*(each.key for each in tests[1:]), None], strict=False):
        try:
            reply = VERDICT.validate_python(
                child.request([test.key, following], subject.cpu, subject.elapsed)
            )
        except (Stopped, ValidationError) as stop:
            message = str(stop) if isinstance(stop, Stopped) else UNREADABLE_MESSAGE
            yield replace(test, share=0, message=message, doubts=tuple(child.notes))
            return
        yield replace(reply, key=test.key, doubts=tuple(child.notes))


@cache
def _plugins() -> list[str]:
    """The options that load the pytest plug-ins that the teacher has installed, such as pytest-mock."""
    names = sorted({point.name for point in entry_points(group="pytest11")})
    return [f"-p{name}" for name in names if not name.startswith(UNWANTED_PLUGINS)]

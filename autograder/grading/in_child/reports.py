"""The pytest plug-in that turns reports into verdicts, for hidden graders and pytest files alike.

It also follows what teachers' tests bring from elsewhere: unittest's `load_tests`, and the decorators of
gradescope-utils.
"""

import inspect
import os
import re
import unittest
from collections import Counter
from collections.abc import Collection, Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from autograder.grading.in_child.verdicts import WHOLE_TEST, Verdict

POINTS_MARK = "points(cell, weight): the test cell that a grader gives marks for"
SETTINGS_FILES = ("pytest.toml", "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
MOST_SUBTESTS = 3  # that a message tells of
WRONG = "The result was wrong."


class Reader:
    """A subclass says what a failure tells the student, and which tests to run."""

    def __init__(self, paths: list[Path], cells: Collection[str], work: Collection[str] = ()) -> None:
        """`cells` are the notebook's test cells. Tests from the modules named in `work` are the student's."""
        self.paths, self.cells, self.work = paths, cells, work
        self.tests: dict[str, tuple[pytest.Item, Verdict]] = {}
        self.error: BaseException | None = None  # what kept the tests from being collected
        self._explained = ""  # the exception behind the report that is being made
        self._failures: list[str] = []  # of the test that is running
        self._skipped: list[str] = []

    def explain(self, error: BaseException) -> str:
        raise NotImplementedError

    def run_tests(self) -> None:
        raise NotImplementedError

    def main(self, *options: str) -> object:
        """Start pytest, with the settings that lie beside the tests."""
        folder = self.paths[0].parent
        settings = next((folder / name for name in SETTINGS_FILES if (folder / name).exists()), os.devnull)
        places = "-c", str(settings), f"--confcutdir={folder}"
        return pytest.main([*places, "--capture=no", *options, str(folder)], plugins=[self])

    def run(self, key: str, following: str | None) -> Verdict:
        """Run a test. The fixtures that the `following` one shares with it are kept."""
        item, verdict = self.tests[key]
        self._failures, self._skipped = [], []
        function = _function_of(item)
        vars(function).pop("__score__", None)
        next_item = self.tests[following][0] if following else None
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=next_item)
        more = len(self._failures) - MOST_SUBTESTS
        message = "\n".join(self._failures[:MOST_SUBTESTS] + ([f"... and {more} more"] if more > 0 else []))
        share = 0.0 if self._failures or WHOLE_TEST in self._skipped else 1.0
        if (score := getattr(function, "__score__", None)) is not None and verdict.weight:
            share = min(1.0, max(0.0, float(score) / function.__weight__))
            message = f"This test gave {share:.0%} of its points.\n{message}".strip()
        if hasattr(function, "__hide_errors__") or getattr(function, "__visibility__", "") == "hidden":
            message = getattr(function, "__hide_errors__", WRONG)
        message = message if share < 1 else ""
        return replace(verdict, share=share, message=message, skipped=tuple(self._skipped))

    @pytest.hookimpl(wrapper=True)
    def pytest_load_initial_conftests(
        self, early_config: pytest.Config, parser: pytest.Parser, args: list[str]
    ) -> Generator[None, object, object]:
        early_config.addinivalue_line("markers", POINTS_MARK)
        try:
            result = yield
        except BaseException as error:
            self.note(error)
            raise
        # The teacher's `addopts` may be for a plug-in that is not loaded, such as --cov.
        unknown = parser.parse_known_and_unknown_args(args)[1]
        args[:] = [each for each in args if each not in unknown or not each.startswith("-")]
        return result

    def pytest_configure(self, config: pytest.Config) -> None:
        config.option.maxfail, config.option.usepdb = 0, False
        config.option.tbstyle = "native"  # nobody reads pytest's own tracebacks, and the usual kind is slow

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool:
        """The paths are given here, since on the command line `[` would start a test's parameters."""
        files = [_Module.from_parent(session, path=path.absolute()) for path in self.paths]
        session.items = [item for file in files for item in session.genitems(file)]
        session.config.hook.pytest_collection_modifyitems(
            session=session, config=session.config, items=session.items
        )
        session.config.hook.pytest_collection_finish(session=session)
        session.testscollected = len(session.items)
        return True

    def pytest_exception_interact(self, call: pytest.CallInfo[object]) -> None:
        if call.when == "collect" and call.excinfo:
            self.note(call.excinfo.value)

    def note(self, error: BaseException) -> None:
        """Keep the first error, without pytest's wrapping, which quotes the tests."""
        if type(error).__module__.startswith("_pytest") and error.__cause__:
            error = error.__cause__
        self.error = self.error or error

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if not self.error:
            self.tests = {verdict.key: (item, verdict) for item, verdict in self._listed(session.items)}
            self.run_tests()
        return True

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, object]:
        report = yield  # which moves a unittest's exception into `call`
        self._explained = self.explain(call.excinfo.value) if call.excinfo and not report.skipped else ""
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        case = WHOLE_TEST
        if isinstance(report, pytest.SubtestReport):
            case = str(report.head_line).removeprefix(report.location[2]).strip() or "(a subtest)"
        if report.failed and case:
            self._failures.append(f"In the case {case}: {self._explained}")
        elif report.failed and not self._failures:
            self._failures.append(self._explained or WRONG)
        elif report.skipped:
            self._skipped.append(re.sub(" at 0x[0-9a-f]+", "", case))

    def _listed(self, items: list[pytest.Item]) -> Iterator[tuple[pytest.Item, Verdict]]:
        """Cases are numbered, since their ids may be made from the work's values."""
        counts = Counter[str]()
        weighted = {item.path for item in items if hasattr(_function_of(item), "__weight__")}
        for item in items:
            owner = getattr(item, "cls", None) or getattr(item, "function", None)
            if getattr(owner, "__module__", None) in self.work:  # `import *` brings the student's own tests
                continue
            name = f"{item.path.name}::{item.nodeid.partition('::')[2].partition('[')[0]}"
            counts[name] += 1
            cell, weight = self._place(item)
            if item.path in weighted:  # as on Gradescope, where a test without @weight is worth nothing
                weight *= getattr(_function_of(item), "__weight__", 0)
            yield item, Verdict(f"{name} {counts[name]}", _label_of(item), cell, weight)

    def _place(self, item: pytest.Item) -> tuple[str, float]:
        """The cell and weight in a test's `points` mark. It needs none if there is only one test cell."""
        mark = item.get_closest_marker("points")
        match mark and [*mark.args, *(mark.kwargs[key] for key in ("cell", "weight") if key in mark.kwargs)]:
            case None if len(self.cells) == 1:
                return min(self.cells), 1
            case [str(cell)]:
                return cell, 1
            case [str(cell), int(weight) | float(weight)] if weight > 0:
                return cell, weight
        return "", 1


def _function_of(item: pytest.Item) -> Any:
    function = getattr(item, "function", item)
    return getattr(function, "__func__", function)


def _label_of(item: pytest.Item) -> str:
    """The first paragraph of a test's docstring, or else its name in words, and then its parameters."""
    name, bracket, parameters = item.name.partition("[")
    docstring = inspect.cleandoc(_function_of(item).__doc__ or "")
    spaced = re.sub(r"(?<=[a-z0-9])[A-Z]", lambda capital: " " + capital[0].lower(), name)
    words = " ".join(re.sub("^[Tt]est", "", spaced).replace("_", " ").split()) or name
    label = " ".join(docstring.split("\n\n")[0].split()) or words[0].upper() + words[1:]
    return f"{label} {bracket}{parameters:.100}".strip()


class _Module(pytest.Module):
    def collect(self) -> list[Any]:
        """If the file has `load_tests`, that says which of unittest's cases there are."""
        found = list(super().collect())
        if not hasattr(self.obj, "load_tests"):
            return found
        loader = unittest.TestLoader()
        classes = [each for each in found if _is_test_case(getattr(each, "obj", None))]
        usual = unittest.TestSuite(loader.loadTestsFromTestCase(each.obj) for each in classes)  # type: ignore[union-attr]
        cases = _flattened(self.obj.load_tests(loader, usual, None))
        return [each for each in found if each not in classes] + [
            _Case.from_parent(self, name=case.id().rpartition(".")[2], case=case) for case in cases
        ]


def _is_test_case(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, unittest.TestCase)


def _flattened(suite: Any) -> list[unittest.TestCase]:
    return [case for each in suite for case in _flattened(each)] if hasattr(suite, "__iter__") else [suite]


class _Case(pytest.Item):
    """One of unittest's cases, run by unittest."""

    def __init__(self, *, case: unittest.TestCase, **fields: Any) -> None:
        super().__init__(**fields)
        self._case, self.function = case, getattr(case, case._testMethodName)
        for owner in type(case), self.function:
            self.own_markers += getattr(owner, "pytestmark", [])

    def runtest(self) -> None:
        errors: list[BaseException] = []

        class Result(unittest.TestResult):
            def addError(self, test: object, err: Any) -> None:  # noqa: N802
                errors.append(err[1])

            addFailure = addError  # noqa: N815

            def addSubTest(self, test: object, subtest: object, err: Any) -> None:  # noqa: N802
                errors.extend([err[1]] if err else [])

        result = unittest.TestSuite([self._case]).run(Result())
        if errors:
            raise errors[0]
        if result.unexpectedSuccesses:
            pytest.fail("This test was expected to fail.")
        if result.skipped or result.expectedFailures:
            pytest.skip()


def message_of(error: BaseException) -> str:
    with suppress(Exception):  # the work may define __str__
        return str(error).strip()
    return ""

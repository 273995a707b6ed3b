"""The child's side of a teacher's pytest file: collects the tests, and runs those that it is told to."""

import builtins
import os
import re
import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import pytest
from _pytest.assertion import rewrite

from autograder.grading.in_child.guard import Guard
from autograder.grading.in_child.reports import WRONG, Reader, message_of
from pegboard.running import seeding
from pegboard.running.runner import Runner

OPTIONS = [
    *("--tb=no", "--color=no", "--rootdir=.", "--assert=rewrite", "-o", "verbosity_assertions=1"),
    *("-o", "truncation_limit_lines=0", "-o", "truncation_limit_chars=0"),
    *(f"-pno:{name}" for name in ("faulthandler", "junitxml", "pastebin")),
]
LONGEST_FAILURE = 2000
NOISE = {  # what a student can't use in a message of pytest's or unittest's, and what replaces it
    r" at 0x[0-9a-f]+": "",  # which would differ from run to run
    r"\n +\+ +(where|and) +<function [^>]*> = .*": "",
    r"<function ([^>]*)>": r"\1",
    r"(?s)\n +Full diff:.*": "",
    r",? *[Uu]se '?-v.*| Set self.maxDiff.*": "",
    r"\n *(?=\n|$)": "",
}


def run(
    host: Runner, teachers: list[str], secret: list[str], plugins: list[str], **settings: Any
) -> NoReturn:
    """Serve the parent until it ends this process. If the tests can't be collected, raise the cause.

    `teachers` names the teacher's files, of which students never had the `secret` ones.
    """
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    host.hidden_files = {os.path.abspath(name) for name in teachers}
    guard = Guard(host, list(map(os.path.abspath, secret)))
    modules = [path for path in Path().rglob("*.py") if os.path.abspath(path) not in host.hidden_files]
    for source in *host.order["notebook"], *(path.read_text("utf-8", "replace") for path in modules):
        guard.look_at_source(source)
    sys.dont_write_bytecode = True  # or pytest caches guarded plug-ins, which can't run without the guard
    rewrite_asserts = rewrite.rewrite_asserts

    def rewrite_and_guard(tree: Any, *arguments: Any) -> None:
        rewrite_asserts(tree, *arguments)  # first, so that pytest's messages show nothing of the guard
        guard.visit(tree)

    rewrite.rewrite_asserts = rewrite_and_guard  # type: ignore[assignment]
    session = Session(host, guard, **settings)
    status = session.main(*OPTIONS, *plugins)
    raise session.error or RuntimeError(f"pytest ended with {status!r}")


class Undefined:
    """Stands for a name that the work lacks, so that the tests of its other names can still be collected."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __call__(self, *_: object, **__: object) -> NoReturn:
        raise NameError(f"name {self._name!r} is not defined", name=self._name)

    def __repr__(self) -> str:
        return f"<{self._name}, which your code does not define>"


class WorkLoader(SourceFileLoader):
    """Finds the work's module, and has the host run it."""

    def __init__(self, host: Runner, module: str, cell_cpu: float) -> None:
        super().__init__(module, str(host.file))
        self._host, self._cell_cpu = host, cell_cpu

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return spec_from_file_location(name, self.path, loader=self) if name == self.name else None

    def exec_module(self, module: ModuleType) -> None:
        self._host.run_in(module, self._cell_cpu)


class Session(Reader):
    """Takes its orders from the parent."""

    def __init__(
        self,
        host: Runner,
        guard: Guard,
        paths: list[str],
        cells: list[str],
        module: str,  # the name under which the tests import the work
        seed: str,
        tested: list[str],  # the names that the tests take from the module
        lenient: bool,  # then they may import one of those even if the module lacks it
        cell_cpu: float,
    ) -> None:
        super().__init__([Path(each).absolute() for each in paths], cells, (module, "__main__"))
        self.host, self.guard, self.module, self.seed = host, guard, module, seed
        self.tested, self.lenient, self.cell_cpu = tested, lenient, cell_cpu

    @pytest.hookimpl(wrapper=True, specname="pytest_load_initial_conftests")
    def pytest_load_the_work(self) -> Generator[None, object, object]:
        # The module is put in place only now, so that pytest does not load it for a library of that name.
        host = self.host
        host.file = host.file.replace(host.file.with_name(f"{self.module}.py"))
        sys.modules.pop(self.module, None)
        sys.meta_path.insert(0, WorkLoader(host, self.module, self.cell_cpu))
        seeding.reseed(self.seed)
        with self._lenient_imports():
            return (yield)

    @pytest.hookimpl(wrapper=True, specname="pytest_collection")
    def pytest_collect_leniently(self) -> Generator[None, object, object]:
        with self._lenient_imports():
            return (yield)

    def run_tests(self) -> None:
        self.guard.look_for_changes()
        self.host.send("done", [asdict(verdict) for _, verdict in self.tests.values()])
        while True:
            key, following = self.host.receive()
            if not self.host.order["notebook"]:  # there the student's own seeding stands, as in Jupyter
                seeding.reseed(f"{self.seed} {key}")
            try:
                verdict = self.run(key, following)
            except BaseException as error:  # KeyboardInterrupt, or pytest.exit()
                self.note(error)
                return
            if self.host.order["notebook"] and (pyplot := sys.modules.get("matplotlib.pyplot")):
                pyplot.close("all")  # as at the end of a cell
            self.guard.end_test(verdict.name, verdict.share > 0)
            if not following:
                self.guard.look_for_changes()
            self.host.send("done", asdict(verdict))

    @contextmanager
    def _lenient_imports(self) -> Iterator[None]:
        real_import, namespaces = builtins.__import__, []

        def lenient_import(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> Any:
            module = real_import(name, globals, locals, fromlist, level)
            if name == self.module:
                namespaces.extend([vars(module), globals or {}])
                for each in set(fromlist or ()).intersection(self.tested):
                    vars(module).setdefault(each, Undefined(each))
            return module

        if self.lenient:
            vars(builtins)["__import__"] = lenient_import
        try:
            yield
        finally:
            vars(builtins)["__import__"] = real_import
            for namespace in namespaces:
                for name in [name for name, value in namespace.items() if type(value) is Undefined]:
                    del namespace[name]

    def explain(self, error: BaseException) -> str:
        """What went wrong, with values but with no line of the tests."""
        if isinstance(error, pytest.FixtureLookupError):
            return f"There is no fixture {error.argname!r}."
        if self.host.own_frames(error):
            text = self.host.explain(error)
        elif isinstance(error, NameError | AttributeError) and self._lacks(error):
            text = self.host.lacks(str(error.name))
        elif isinstance(error, AssertionError | pytest.fail.Exception):
            text = message_of(error) or WRONG
        else:
            text = f"The test stopped with {type(error).__name__}: {message_of(error)}"
        for noise, replacement in NOISE.items():
            text = re.sub(noise, replacement, text)
        return text if len(text) <= LONGEST_FAILURE else text[:LONGEST_FAILURE] + " ..."

    def _lacks(self, error: NameError | AttributeError) -> bool:
        if isinstance(error, NameError):
            return error.name in self.tested
        return error.name is not None and error.obj is sys.modules.get(self.module, self)

"""The `student` fixture. docs/graders.md is its manual."""

from contextlib import ExitStack
from itertools import count
from typing import Any, NoReturn

from autograder.grading.student.connection import Process, Usage
from autograder.grading.student.console import Console
from autograder.grading.student.remote import is_remote
from autograder.grading.student.showing import shown_call
from autograder.grading.subjects import Answers, Part, SubjectFor
from pegboard.checks.expectations import CheckFailed
from pegboard.checks.subject import Subject
from pegboard.running.calls import Name, itself
from pegboard.running.child import Stopped


class Student(ExitStack):
    """The student's work. Within one test it keeps its state, and each test gets it freshly loaded."""

    def __init__(self, subject_for: SubjectFor) -> None:
        super().__init__()
        self._subject_for = subject_for
        self._named: dict[str, Named] = {}
        self._processes: dict[Part, Process] = {}
        self._unloadable: dict[Part, Stopped] = {}
        self._console: Console | None = None
        self.begin_test()

    def __call__(self, name: str) -> "Named":
        """The student's function, class or variable of this name."""
        if name not in self._named:
            self._named[name] = self.enter_context(Named(self._subject(name), self))
        return self._named[name]

    def console(self, function: Any, /, *arguments: object, **keywords: object) -> Console:
        """Start a function that prints or reads input. Give its name, or a method of the student's object."""
        self._stop_console()
        if is_remote(function):
            process, label = function._handle_.process, function._handle_.label
        else:
            process, label = self.process_for(str(function)), str(function)
        target = function if is_remote(function) else Name(label)
        request = process.request(target, arguments, keywords, has_keyboard=True)
        self._console = Console(process, shown_call(label, arguments, keywords), *request)
        return self._console

    def script(self, cell: str | None = None) -> Console:
        """Start the answer cell with this id as a program, or else all the answer cells as one."""
        self._stop_console()
        process = self._process(Answers(cell, as_script=True))
        message = process.loading("run_script", str(next(self._runs)))
        self._console = Console(process, "your program", message, is_loading=process.is_notebook)
        return self._console

    @property
    def was_called(self) -> bool:
        """Whether a test has called the work or started a console, other than through `plain_call`."""
        return bool(self._processes)

    def begin_test(self) -> None:
        self._stop_console()
        self.usage = Usage()
        self._loaded: set[Process] = set()
        self._runs = count()

    def process_for(self, name: str) -> Process:
        """All the answers share a process, so that one's objects can be passed to another.

        If they can't all be loaded, the name gets a process with only its own cell and what that needs.
        """
        program = self(name).program
        parts: list[Part] = (
            [Answers()] if program.notebook else [Answers(), name] if program.from_cells else [name]
        )
        for part in parts:
            if part not in self._unloadable:
                process = self._process(part)
                try:
                    if process not in self._loaded:
                        process.load()
                        self._loaded.add(process)
                    return process
                except Stopped as stop:
                    self._unloadable[part] = stop
        raise CheckFailed(f"Your work could not be loaded.\n{self._unloadable[parts[-1]]}")

    def _process(self, part: Part) -> Process:
        if part not in self._processes or not self._processes[part].child.alive:
            self._processes[part] = Process(self._subject(part), lambda: self.usage)
            self.enter_context(self._processes[part].child)
        return self._processes[part]

    def _subject(self, part: Part) -> Subject:
        try:
            return self._subject_for(part)
        except ValueError as error:
            raise CheckFailed(f"Your work could not be loaded: {error}.") from None

    def _stop_console(self) -> None:
        if self._console:
            self._console.stop()


class Named(Subject):
    """One function, class or variable of the student's."""

    def __init__(self, subject: Subject, student: Student) -> None:
        super().__init__(subject.program, subject.seed, subject.sandbox, subject.cpu, subject.elapsed)
        self._student, self._name = student, subject.program.name

    def __call__(self, /, *arguments: object, **keywords: object) -> Any:
        shown = shown_call(self._name, arguments, keywords)
        return self._student.process_for(self._name).call(Name(self._name), arguments, keywords, shown)

    @property
    def value(self) -> Any:
        """A variable's value, or the function or class itself."""
        return self._student.process_for(self._name).call(itself, [Name(self._name)], {}, self._name)

    def __getattribute__(self, name: str) -> Any:
        return self.value.__doc__ if name == "__doc__" else super().__getattribute__(name)

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(
            f"student({self._name!r}) has no `{name}`. For the work's own attribute, write `.value.{name}`. "
            "To play a game by the course's rules, write `.game(NAME)`."
        )

    def __bool__(self) -> bool:
        return bool(self.value)

    def show(self, *arguments: Any, **keywords: object) -> str:
        is_typed = keywords or self._student.was_called
        return shown_call(self._name, arguments, keywords) if is_typed else super().show(*arguments)

"""Has a confined child run each hand-in on small calls, and write the questions for each of its authors."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from autograder.grading.confinement import require_confinement
from autograder.grading.in_child import take_over_message
from autograder.grading.workers import Workers
from autograder.quiz.child.messages import FAILED, FEWEST_QUESTIONS, QUESTIONS, Call, Question
from autograder.quiz.programs import Code, Lesson, code_in
from autograder.quiz.small_calls import small_calls
from autograder.quiz.tested_calls import tested_calls
from pegboard.running.child import STARTUP_SECONDS, Child, Stopped
from pegboard.running.program import Program

# The modules of child/, each after those that it imports.
MODULES = ["messages", "literals", "excerpts", "rewriting", "cases", "reruns"]
MODULES += ["changes", "statements", "wording", "questions", "choosing", "serving"]
SERVER = [f"autograder.quiz.child.{name}" for name in MODULES]

MOST_CALLS = 30  # that are kept of each function
FIRST_CALLS = 14  # that one student's work gets, over all functions. If those are too few, it gets every one.
MOST_TICKS = 600  # rounds and calls that the model answer may take over a call

Calls = dict[str, dict[str, list[Call]]]  # by notebook, and by the name of the function
ANSWER = TypeAdapter(list[Question])


class Quiz(NamedTuple):
    questions: list[Question]
    problem: str = ""  # why there are none
    is_our_fault: bool = False  # then the work may be fine, and the command should be run again


class Work(NamedTuple):
    folder: Path
    authors: tuple[str, ...]


class Job(NamedTuple):
    lesson: Lesson
    calls: Calls
    work: Work


def quizzes(lesson: Lesson, works: list[Work]) -> dict[str, Quiz]:
    """By the id of each author."""
    require_confinement(lesson.course, lesson.assignment)
    calls, found = calls_for(lesson), dict[str, Quiz]()
    with Workers(lesson.course.settings.grading.workers) as workers:
        for job, made in workers.each(quizzes_on, [Job(lesson, calls, work) for work in works], "Questions"):
            if isinstance(made, BaseException):
                made = dict.fromkeys(
                    job.work.authors, Quiz([], f"The run broke off, so try again: {made}", True)
                )
            found |= made
    return found


def calls_for(lesson: Lesson) -> Calls:
    """Small calls like those of the tests. The model answer makes each without an error, and soon."""
    rng = Random(lesson.course.seed_for(f"quiz {lesson.assignment}"))
    calls: Calls = {notebook: defaultdict(list) for notebook in lesson.model_answers}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for notebook in calls:
            (folder / f"{notebook}.ipynb").write_text(
                json.dumps(lesson.with_model_answers(notebook)), "utf-8"
            )
        for notebook in calls:
            for call in small_calls(tested_calls(lesson, notebook, folder), rng):
                calls[notebook][call.name].append(call)
        code = code_in(folder, lesson, calls)
    with _Runner(code, lesson) as model:
        for notebook, by_name in calls.items():
            for name, tried in by_name.items():
                outcomes = zip(tried, model.run(notebook, name, tried, "model"), strict=False)
                fit = [
                    call._replace(outcome=outcome)
                    for call, (outcome, ticks) in outcomes
                    if call.secret or (outcome != FAILED and ticks <= MOST_TICKS)
                ]
                by_name[name] = fit[:MOST_CALLS]
    return {
        notebook: {name: each for name, each in by_name.items() if each}
        for notebook, by_name in calls.items()
    }


def quizzes_on(job: Job) -> dict[str, Quiz]:
    lesson, calls, (folder, authors) = job
    try:
        code = code_in(folder, lesson, calls)
    except ValueError as error:
        return dict.fromkeys(authors, Quiz([], f"The work could not be loaded: {error}."))
    if not code.sources:
        return dict.fromkeys(authors, Quiz([], "No notebook with code was found in the hand-in."))
    found: dict[str, Quiz] = {}
    with _Runner(code, lesson) as runner:
        for author in authors:
            seed = lesson.course.seed_for(f"quiz {lesson.assignment} {author}")
            taken = [question for quiz in found.values() for question in quiz.questions]
            found[author] = _quiz(runner, calls, seed, taken)
    return found


def _quiz(runner: "_Runner", calls: Calls, seed: str, taken: list[Question]) -> Quiz:
    rng = Random(seed)
    each_gets = max(2, FIRST_CALLS // max(1, sum(map(len, calls.values()))))
    for count in each_gets, MOST_CALLS:
        chosen = {
            (notebook, name): rng.sample(each, min(count, len(each)))
            for notebook in runner.notebooks
            for name, each in calls[notebook].items()
        }
        questions, outcomes = runner.ask(chosen, seed, taken)
        if len(questions) == QUESTIONS:
            break
    if len(questions) >= FEWEST_QUESTIONS:
        return Quiz(questions)
    if runner.stop:
        why = f"It is too broken to run: {runner.stop}"
    elif 2 * outcomes.count(FAILED) > len(outcomes):
        why = "It is unfinished or too broken: most calls of it fail."
    elif not any(calls.values()):
        why = "The tests make no call whose arguments are small, plain values."
    else:
        why = "It is too short, or too little of it can be followed by hand."
    return Quiz(
        [], f"The work gives {len(questions)} of the {FEWEST_QUESTIONS} questions that it takes. {why}"
    )


class _Runner(ExitStack):
    """The child of one hand-in. What ends the child is left out, and a new child does the rest."""

    def __init__(self, code: Code, lesson: Lesson) -> None:
        super().__init__()
        self._code, self._lesson = code, lesson
        self._child: Child | None = None
        self._left_out: set[object] = set()
        self.notebooks = list(code.sources)
        self.stop = ""  # why a child ended, if one did

    def run(self, notebook: str, name: str, calls: list[Call], seed: str) -> list[Any]:
        """The outcome and the ticks of each call, or nothing if they end the child."""
        self._start()
        if notebook in self._left_out or (notebook, name) in self._left_out:
            return []
        return self._request((notebook, name), "run", notebook, calls, seed) or []

    def ask(
        self, calls: Mapping[tuple[str, str], list[Call]], seed: str, taken: list[Question]
    ) -> tuple[list[Question], list[str]]:
        """The questions on these calls, and the calls' outcomes."""
        while True:
            stops = len(self._left_out)
            self._start()
            outcomes = [each[0] for key, some in calls.items() for each in self.run(*key, some, seed)]
            if len(self._left_out) == stops:
                break
        try:
            return ANSWER.validate_python(self._request(seed, "ask", seed, taken)), outcomes
        except ValidationError:
            return [], outcomes

    def _start(self) -> None:
        code, lesson = self._code, self._lesson
        while self._child is None:
            self._child = self.enter_context(Child(Program("", "", code.files), lesson.sandbox))
            for message in (
                take_over_message(*SERVER),
                ["set_up", code.lines, lesson.given_lines, code.modules],
            ):
                self._child.request(message, STARTUP_SECONDS, STARTUP_SECONDS)
            for notebook, sources in code.sources.items():
                if self._child and notebook not in self._left_out:
                    self._request(notebook, "load", notebook, *sources)

    def _request(self, part: object, *message: object) -> Any:
        """If it ends the child, that `part` of the work is left out from now on."""
        assert self._child
        limits = self._lesson.course.settings.grading
        try:
            return self._child.request(message, limits.cpu, limits.elapsed)
        except Stopped as stop:
            self.stop = str(stop).partition("\n")[0].replace("Your code", "the code")
            self._left_out.add(part)
            self._child.close()
            self._child = None
            return None

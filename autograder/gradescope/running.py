"""What run_autograder starts: python -m autograder.gradescope.running /autograder [--model-answer]

Gradescope gives 0 to a hand-in whose autograder passes the limit on time or memory. So a worker process
does the grading, and this one ends it just before either limit. results.json is valid at every moment.
"""

import json
import multiprocessing
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path

import psutil

from autograder.course import stored
from autograder.course.settings import Gradescope, Settings
from autograder.gradescope.causes import Cause
from autograder.gradescope.findings import findings_in
from autograder.gradescope.packed import PackedCourse
from autograder.gradescope.results import CUT_OFF, Findings, results_json
from autograder.notebooks.released import released_notebooks
from pegboard.checks.report import printable
from pegboard.running.processes import bytes_together, kill, resident_bytes, with_descendants

TICK = 0.05  # seconds between looks at the clock and the memory
TIME_SHARE = 0.9  # of the service's limit; the rest is for starting and for handing the results over
SPARE_MB = 128  # for Gradescope's own programs, and for what the code can take between two looks
KIT_MB = 256  # for this process and the worker


def memory_needed(settings: Settings) -> int:
    """With this much, runaway code meets the course's own limit first, as on the instructor's machine."""
    return settings.grading.memory_mb + KIT_MB + SPARE_MB


def grade_submission(course: PackedCourse, submission: Path, out: Path) -> None:
    released = released_notebooks(course, course.manifest.assignment)
    started = time.monotonic()
    for findings in _supervised(course, submission, with_practice=True):
        results = results_json(findings, released, course.settings.gradescope.before_due)
        results["execution_time"] = round(time.monotonic() - started)
        stored.write_whole(out, json.dumps(results, indent=1).encode())
    for cause in findings.causes(released):
        print(f"NEEDS ATTENTION: {printable(cause.for_staff)}")


def check_model_answer(course: PackedCourse) -> list[str]:
    """What goes wrong with the model answer here, that did not on the instructor's machine."""
    model = course.root / "solutions" / course.manifest.assignment
    *_, findings = _supervised(course, model, with_practice=False)
    if cause := findings.stopped or findings.refusal:
        return [cause.for_staff]
    faults = []
    for name, scores in course.manifest.model_scores.items():
        result = findings.notebooks[name]
        if result.problem:
            faults.append(f"{name}.ipynb: {result.problem}")
        elif result.scores != scores:
            faults.append(f"{name}.ipynb gets {result.scores}, in place of {scores}")
            faults += [f"{each.label} {each.message}" for each in result.outcomes if not each.passed]
    return faults


def _supervised(course: PackedCourse, submission: Path, with_practice: bool) -> Iterator[Findings]:
    """The worker's findings as they come. All but the last say that grading was cut off."""
    findings = Findings()
    yield replace(findings, stopped=CUT_OFF)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        context = multiprocessing.get_context("fork")  # so the two share the memory that the kit takes
        receiver, sender = context.Pipe(duplex=False)
        steps = findings_in(course, submission, Path(scratch), with_practice)
        worker = context.Process(target=_work, args=(steps, sender))
        worker.start()
        sender.close()
        limit_passed = _limits(course.settings.gradescope)
        try:
            while not (stopped := limit_passed()):
                if receiver.poll(TICK):
                    message = receiver.recv()
                    if not isinstance(message, Findings):
                        stopped = message
                        break
                    findings = message
                    yield replace(findings, stopped=CUT_OFF)
        except (EOFError, OSError):
            stopped = CUT_OFF
        finally:
            for process in psutil.Process().children(recursive=True):
                kill(process)
            worker.join()
        yield replace(findings, stopped=stopped)


def _work(steps: Iterator[Findings], sender: Connection) -> None:
    """Send each step's findings, and then None, or else why there will be no more."""
    with suppress(OSError):  # if the kernel runs out of memory first, it ends this process or a child of it
        Path("/proc/self/oom_score_adj").write_text("1000", encoding="ascii")
    try:
        for findings in steps:
            sender.send(findings)
        sender.send(None)
    except Exception as error:
        traceback.print_exc()
        sender.send(Cause.of(f"the autograder itself failed. {type(error).__name__}: {error}"))


def _limits(service: Gradescope) -> Callable[[], Cause | None]:
    """A function that says which of the service's limits is about to be passed, if one is."""
    deadline = time.monotonic() + TIME_SHARE * 60 * service.minutes
    most_bytes = (service.memory_mb - SPARE_MB) * 2**20

    def limit_passed() -> Cause | None:
        if time.monotonic() > deadline:
            return Cause.of(
                f"grading would take more than the {service.minutes:g} minutes that it has here, as it can "
                "when code hangs. To allow more, raise the timeout on Gradescope and gradescope.minutes"
            )
        family = with_descendants(psutil.Process()) or []
        if sum(map(resident_bytes, family)) > most_bytes and bytes_together(family) > most_bytes:
            return Cause.of(
                f"grading would need more than the {service.memory_mb} MB of memory that it has here. "
                "To allow more, raise the memory on Gradescope and gradescope.memory_mb"
            )
        return None

    return limit_passed


def main(home: Path, model_answer: bool) -> str | None:
    course = PackedCourse(home / "source/course")
    if not model_answer:
        (home / "results").mkdir(exist_ok=True)
        grade_submission(course, home / "submission", home / "results/results.json")
    elif faults := check_model_answer(course):
        cure = (
            "If a package is missing, add it to gradescope.packages in course.toml, and write the zip again."
        )
        return "\n".join(["The model answer does not get its marks here.", *faults, cure])
    else:
        print("The model answer gets the same marks here as on the instructor's machine.")
    return None


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), model_answer="--model-answer" in sys.argv[2:]))

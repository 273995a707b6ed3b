"""`pegboard verify`: tries an assignment before students get it, and remembers that it passed."""

from collections import defaultdict
from textwrap import indent

from autograder.authoring.building import require_built
from autograder.authoring.stated_points import IGNORE_TAG, wrong_points
from autograder.commands.opening import opened
from autograder.course import Course, UserError, stored
from autograder.course.digests import digest
from autograder.grading.ordinary.settings import nbgrader_settings
from autograder.grading.results import ResultCache
from autograder.grading.workers import Workers
from autograder.notebooks.cells import Cell, grade_id, is_test, role
from autograder.notebooks.released import read_lesson, released_notebooks
from autograder.notebooks.rubrics import carries_points
from pegboard.checks.report import printable

VERIFIED = "verified.json"


def verify(course: Course, assignment: str | None = None) -> tuple[str, bool]:
    """Verify one assignment, or all. Return the report, and whether they all passed."""
    chosen = [assignment.rstrip("/")] if assignment else course.assignments()
    if not chosen:
        raise UserError("this course has no assignments. To start one, run `pegboard new ASSIGNMENT`.")
    require_built(course, chosen)
    versions = {name: _version(course, name) for name in chosen}  # taken first, as the teacher may edit on
    problems = _run_trials(course, chosen)
    reports, passed = [], {}
    for name in chosen:
        lessons = {stem: book["cells"] for stem, book in released_notebooks(course, name).items()}
        wrong = {
            stem: problems[name, stem]
            + _unused_hidden_tests(course, name, stem)
            + _text_problems(lessons[stem])
            for stem in lessons
        }
        if any(wrong.values()):
            reports.append(_failure_report(name, wrong))
        else:
            reports.append(_success_report(course, name, lessons))
            passed[name] = versions[name]
    others = {name: version for name, version in _verified(course).items() if name not in chosen}
    stored.save(course.state / VERIFIED, {"assignments": others | passed})
    return printable("\n".join(reports)), len(passed) == len(chosen)


def warning_unless_verified(course: Course, assignment: str) -> str | None:
    known = _verified(course).get(assignment)
    try:
        if known and known == _version(course, assignment):
            return None
    except UserError:  # the seed is lost, which a handout can do without
        known = None
    when = " since it, its settings or the kit changed" if known else ""
    return f"Warning: {assignment} has not passed `pegboard verify {assignment}`{when}."


def _run_trials(course: Course, assignments: list[str]) -> dict[tuple[str, str], list[str]]:
    """What went wrong, by assignment and notebook."""
    from autograder.commands.trial_runs import KINDS, Trial, problems_in  # `handout` is quicker without it

    trials = []
    for name in assignments:
        settings = None
        if not course.graders(name).is_dir():
            with opened(course, name):  # which enters its cells in the gradebook, where nbgrader looks
                settings = nbgrader_settings(course, name)
        for notebook in course.released(name):
            trials += [Trial(course, name, notebook, kind, settings) for kind in KINDS]
    with Workers(course.settings.grading.workers) as workers:
        endings = dict(workers.each(problems_in, trials, "Verifying"))
    problems = defaultdict[tuple[str, str], list[str]](list)
    for trial in trials:
        ending = endings[trial]
        found = [f"The run broke off: {ending}"] if isinstance(ending, BaseException) else ending
        problems[trial.assignment, trial.name] += found
    return problems


def _verified(course: Course) -> dict[str, str]:
    """The version in which each assignment last passed. A damaged file only means verifying again."""
    try:
        return dict(stored.load(course.state / VERIFIED).get("assignments", {}))
    except (ValueError, TypeError):
        return {}


def _version(course: Course, assignment: str) -> str:
    """A digest of all that its marks depend on."""
    cache = ResultCache(course, assignment)
    return digest([cache.inputs, cache.kit])


def _unused_hidden_tests(course: Course, assignment: str, name: str) -> list[str]:
    """A folder of graders gives all the marks, so hidden tests in the notebook would only seem to count."""
    if not course.graders(assignment).is_dir():
        return []
    master = read_lesson(course.root / "source" / assignment / f"{name}.ipynb")
    return [
        f"The hidden tests in the cell {grade_id(cell)} are never run. "
        f"Move them to the grader in autograder/graders/{assignment}/."
        for cell in master["cells"]
        if is_test(cell) and "BEGIN HIDDEN TESTS" in cell["source"]
    ]


def _text_problems(cells: list[Cell]) -> list[str]:
    problems = list(wrong_points(cells))
    if problems:
        problems[-1] += f"\nIf such a number is not about marks, tag its cell {IGNORE_TAG}."
    return problems


def _failure_report(assignment: str, problems: dict[str, list[str]]) -> str:
    lines = [f"{assignment}: FAILED"]
    for name, found in problems.items():
        if found:
            lines.append(f"  source/{assignment}/{name}.ipynb")
            lines += ["  - " + indent(problem, " " * 6).lstrip() for problem in dict.fromkeys(found)]
    return "\n".join(lines)


def _success_report(course: Course, assignment: str, lessons: dict[str, list[Cell]]) -> str:
    """It says what grades the assignment, since a misnamed file or folder changes that unnoticed."""
    cells = [cell for each in lessons.values() for cell in each if carries_points(cell)]
    automatic = sum(role(cell)["points"] for cell in cells if is_test(cell))
    by_hand = sum(role(cell)["points"] for cell in cells if not is_test(cell))
    files = [path.name for name in lessons for path in course.grader_files(assignment, name)]
    sentences = [f"{assignment}: passed."]
    if automatic:
        graders = ", ".join(files) or "its own test cells"
        sentences.append(
            f"From {graders}, the model answer gets {automatic:g} of {automatic:g} and the blank 0."
        )
    else:
        sentences.append("It has no automatic points.")
    if by_hand:
        sentences.append(f"A person gives {by_hand:g}.")
    return " ".join(sentences)

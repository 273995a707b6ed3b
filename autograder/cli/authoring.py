"""Commands that turn source/ into what students get."""

import sys
from pathlib import Path

import click

from autograder.cli.running import PATH, Report, Step, assignment_argument, dry_run_option
from autograder.course import Course

step = Step(help="Write and hand out lessons")
out_option = click.option("--out", type=PATH, required=True, metavar="ZIP")
early_option = click.option(
    "--early", is_flag=True, help="Even if it gives answers to an assignment that is still open."
)


@step.command()
@assignment_argument
@click.option(
    "--grader",
    type=click.Choice(["hidden", "pytest", "cells"]),
    default="hidden",
    help="A hidden grader (the default), a plain pytest file, or nbgrader's hidden tests in the cells.",
)
def new(assignment: str, grader: str) -> Report:
    """Start an assignment of your own from a small one that works, with its grader."""
    from autograder.commands.setting_up import new_assignment

    files = new_assignment(Course.here(), assignment, grader)
    listing = "\n  ".join([f"Made and built {assignment}. To make it your own, edit:", *files])
    return f"{listing}\nThen run `pegboard build` and `pegboard verify {assignment}`.", True


@step.command()
@click.option("--check", is_flag=True, help="Change nothing, and fail if a generated file has drifted.")
@dry_run_option
def build(check: bool) -> Report:
    """Generate assignments/ and solutions/ from source/, and enter the assignments in the gradebook."""
    from autograder.commands.setting_up import build_course

    stale = build_course(Course.here(), check)
    if not stale:
        return "assignments/ and solutions/ are up to date.", True
    heading = "Out of date (run `pegboard build`):" if check else "Updated:"
    return "\n  ".join([heading, *stale]), not check


@step.command()
@click.argument("assignment", required=False)
def verify(assignment: str | None) -> Report:
    """Check that the model answer gets every automatic point, the blank none, and that the text agrees."""
    from autograder.commands.verify import verify

    return verify(Course.here(), assignment)


@step.command()
@assignment_argument
@out_option
@early_option
def handout(assignment: str, out: Path, early: bool) -> Report:
    """Write a zip with what a student needs for one assignment. Warns if that has not passed `verify`."""
    from autograder.authoring.handout import write_handout

    write_handout(_ready_for_students(assignment), assignment, out, early)
    return f"Wrote {out}", True


@step.command()
@assignment_argument
@out_option
@early_option
def gradescope(assignment: str, out: Path, early: bool) -> Report:
    """Write an autograder for one assignment, ready to upload to Gradescope."""
    from autograder.gradescope.archive import write_autograder

    return write_autograder(_ready_for_students(assignment), assignment, out, early), True


def _ready_for_students(assignment: str) -> Course:
    """The course, if the assignment is built. One that has not passed `verify` gets a warning."""
    from autograder.authoring.building import require_built
    from autograder.commands.verify import warning_unless_verified

    course = Course.here()
    require_built(course, [assignment])
    if warning := warning_unless_verified(course, assignment):
        print(warning, file=sys.stderr)
    return course

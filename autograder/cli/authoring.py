"""Commands that turn source/ into what students get."""

import sys
from pathlib import Path

from autograder.cli.declaring import ASSIGNMENT, DRY_RUN, Ending, Group, Options, argument
from autograder.course import Course

group = Group()
OUT = argument("--out", type=Path, required=True, metavar="ZIP")
EARLY = argument(
    "--early", action="store_true", help="even if it gives answers to an assignment that is still open"
)


@group.command(
    ASSIGNMENT,
    argument(
        "--grader",
        choices=("hidden", "pytest", "cells"),
        default="hidden",
        help="a hidden grader (the default), a plain pytest file, or nbgrader's hidden tests in the cells",
    ),
)
def new(options: Options) -> Ending:
    """Start an assignment of your own from a small one that works, with its grader."""
    from autograder.commands.setting_up import new_assignment

    files = new_assignment(Course.here(), options.assignment, options.grader)
    listing = "\n  ".join([f"Made and built {options.assignment}. To make it your own, edit:", *files])
    return f"{listing}\nThen run `pegboard build` and `pegboard verify {options.assignment}`.", True


@group.command(
    argument("--check", action="store_true", help="change nothing, and fail if a generated file has drifted"),
    DRY_RUN,
)
def build(options: Options) -> Ending:
    """Generate assignments/ and solutions/ from source/, and enter the assignments in the gradebook."""
    from autograder.commands.setting_up import build_course

    stale = build_course(Course.here(), options.check)
    if not stale:
        return "assignments/ and solutions/ are up to date.", True
    heading = "Out of date (run `pegboard build`):" if options.check else "Updated:"
    return "\n  ".join([heading, *stale]), not options.check


@group.command(argument("assignment", metavar="ASSIGNMENT", nargs="?", help="default: all"))
def verify(options: Options) -> Ending:
    """Check that the model answer gets every automatic point, the blank none, and that the text agrees."""
    from autograder.commands.verify import verify

    return verify(Course.here(), options.assignment)


@group.command(ASSIGNMENT, OUT, EARLY)
def handout(options: Options) -> Ending:
    """Write a zip with what a student needs for one assignment. Warns if that has not passed `verify`."""
    from autograder.authoring.handout import write_handout

    write_handout(_ready_for_students(options.assignment), options.assignment, options.out, options.early)
    return f"Wrote {options.out}", True


@group.command(ASSIGNMENT, OUT, EARLY)
def gradescope(options: Options) -> Ending:
    """Write an autograder for one assignment, ready to upload to Gradescope."""
    from autograder.gradescope.archive import write_autograder

    return write_autograder(
        _ready_for_students(options.assignment), options.assignment, options.out, options.early
    ), True


def _ready_for_students(assignment: str) -> Course:
    """The course, if the assignment is built. One that has not passed `verify` gets a warning."""
    from autograder.authoring.building import require_built
    from autograder.commands.verify import warning_unless_verified

    course = Course.here()
    require_built(course, [assignment])
    if warning := warning_unless_verified(course, assignment):
        print(warning, file=sys.stderr)
    return course

"""Commands that grade hand-ins and show where the class stands."""

from autograder.cli.declaring import ASSIGNMENT, DRY_RUN, Ending, Group, Options, argument
from autograder.course import Course

group = Group()


@group.command(
    ASSIGNMENT,
    argument("--student", metavar="ID", help="grade this hand-in again, and show its failing checks in full"),
    argument("--force", action="store_true", help="grade unchanged hand-ins too"),
    DRY_RUN,
)
def grade(options: Options) -> Ending:
    """Grade the hand-ins on every core, and write their feedback. Fails if anyone needs attention."""
    from autograder.commands.grade import grade

    return grade(Course.here(), options.assignment, options.student, options.force)


@group.command(
    argument("assignment", metavar="ASSIGNMENT", nargs="?", help="default: all that have hand-ins"),
    argument(
        "--student", metavar="ID", help="show each hand-in of this student or team, and why it counts or not"
    ),
    DRY_RUN,
)
def status(options: Options) -> Ending:
    """Show the class at a glance, or one student's hand-ins. Fails if anyone needs attention."""
    from autograder.commands.status import status

    return status(Course.here(), options.assignment, options.student)

"""Commands that record a decision about a hand-in or a student, and that look back on those."""

from pathlib import Path

from autograder.cli.declaring import ASSIGNMENT, DRY_RUN, Ending, Group, Options, argument
from autograder.course import Course, UserError

WHOSE = "a student's id, or a team's id or name"
OWNER = argument("id", metavar="ID", help=WHOSE)
STUDENT = argument("id", metavar="ID", help="a student's id")
HAND_IN = argument(
    "--hand-in", type=int, metavar="N", help="another one, by its number in `pegboard status --student`"
)

group = Group()


@group.command(
    ASSIGNMENT,
    argument("id", metavar="ID", nargs="?", help=WHOSE),
    argument("files", type=Path, metavar="FILE", nargs="*", help="notebooks, or files that they use"),
    argument("--folder", type=Path, metavar="DIR", help="correct many at once, from a subfolder for each"),
    HAND_IN,
    DRY_RUN,
)
def correct(options: Options) -> Ending:
    """Replace files of a student's or a team's hand-in. Its time stands."""
    from autograder.commands.decisions import correct, correct_many

    if options.folder and not (options.id or options.hand_in):
        return correct_many(Course.here(), options.assignment, options.folder), True
    if options.folder or not options.files:
        raise UserError("give either an ID and its files, or --folder DIR")
    return correct(Course.here(), options.assignment, options.id, options.files, options.hand_in), True


@group.command(
    ASSIGNMENT,
    OWNER,
    HAND_IN,
    argument("time", metavar="TIME", nargs="+", help="such as 2027-02-01T23:59, in the course's time zone"),
    DRY_RUN,
)
def retime(options: Options) -> Ending:
    """Set the time of a student's or a team's last hand-in."""
    from autograder.commands.decisions import retime

    return retime(
        Course.here(), options.assignment, options.id, " ".join(options.time), options.hand_in
    ), True


@group.command(
    ASSIGNMENT,
    OWNER,
    HAND_IN,
    argument("--undo", action="store_true", help="bring back a hand-in that was set aside"),
    DRY_RUN,
)
def withdraw(options: Options) -> Ending:
    """Set a student's or a team's last hand-in aside, so that it does not count."""
    from autograder.commands.decisions import withdraw

    return withdraw(Course.here(), options.assignment, options.id, options.hand_in, options.undo), True


@group.command(
    ASSIGNMENT,
    argument("id", metavar="ID", nargs="?", help=WHOSE),
    argument("--all", action="store_true", help="for the whole class"),
    DRY_RUN,
)
def confirm(options: Options) -> Ending:
    """Accept what is held back: a mark by hand for changed work, a returned mark that falls, or an edit."""
    from autograder.commands.decisions import confirm

    if options.all == bool(options.id):
        raise UserError("give either an ID or --all")
    return confirm(Course.here(), options.assignment, options.id), True


@group.command(
    ASSIGNMENT, STUDENT, argument("--undo", action="store_true", help="take the excuse back"), DRY_RUN
)
def excuse(options: Options) -> Ending:
    """Excuse a student from an assignment, so that they get no mark for it."""
    from autograder.commands.students import excuse

    return excuse(Course.here(), options.assignment, options.id, options.undo), True


@group.command(STUDENT, argument("--undo", action="store_true", help="bring the student back"), DRY_RUN)
def drop(options: Options) -> Ending:
    """Take a student who has left out of all lists and exports. Their work is kept."""
    from autograder.commands.students import drop

    return drop(Course.here(), options.id, options.undo), True


@group.command(
    ASSIGNMENT,
    STUDENT,
    argument("--points", type=float, required=True, metavar="N", help="as in --points=-3; 0 takes it back"),
    argument("--why", default="", metavar="TEXT", help="for the student's feedback page"),
    DRY_RUN,
)
def adjust(options: Options) -> Ending:
    """Add points to one student's mark, or take some off, even within a team."""
    from autograder.commands.students import adjust

    return adjust(Course.here(), options.assignment, options.id, options.points, options.why), True


@group.command(
    argument("assignment", metavar="ASSIGNMENT", nargs="?", help="default: all, in summary"),
    argument("--student", metavar="ID", help="only what concerns this student or team"),
)
def log(options: Options) -> Ending:
    """List the commands so far, with their times and the marks that they moved."""
    from autograder.commands.history import log

    return log(Course.here(), options.assignment, options.student), True


@group.command(DRY_RUN)
def undo(options: Options) -> Ending:
    """Take back the last command that recorded anything. Run again, it goes one further back."""
    from autograder.commands.history import undo

    return undo(Course.here()), True


@group.command(DRY_RUN)
def recover(options: Options) -> Ending:
    """After a partial restore or a clash in syncing, go on from the record and list what it lacks."""
    from autograder.commands.recover import recover

    return recover(Course.here()), True

"""The commands for work that may not be the student's own: likeness, and a quiz on their code."""

from pathlib import Path

from autograder.cli.declaring import ASSIGNMENT, Ending, Group, Options, argument
from autograder.course import Course

group = Group()


@group.command(
    ASSIGNMENT,
    argument(
        "--out", type=Path, required=True, metavar="DIR", help="where to write pairs.csv and pairs.html"
    ),
    argument(
        "--against",
        type=Path,
        metavar="PATH",
        help="an earlier term's course folder, or a folder or zip of work",
    ),
)
def similar(options: Options) -> Ending:
    """List the answers that are much like each other or the model answer. No mark changes."""
    from autograder.commands.similar import similar

    return similar(Course.here(), options.assignment, options.out, options.against), True


@group.command(
    ASSIGNMENT,
    argument("--out", type=Path, required=True, metavar="DIR", help="where to write the sheets and the key"),
    argument("--by", metavar="COLUMN", help="sort the sheets by a roster's column, such as section"),
    argument("--sample", type=int, metavar="N", help="only N students, picked at random, as for orals"),
)
def quiz(options: Options) -> Ending:
    """Write a five-minute paper quiz for each student, on the code that they handed in."""
    from autograder.commands.quiz import write_quiz

    return write_quiz(Course.here(), options.assignment, options.out, options.by, options.sample)

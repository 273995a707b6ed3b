"""Commands for the staff who mark by hand, and for looking at the class as a whole."""

from pathlib import Path

from autograder.cli.declaring import (
    ASSIGNMENT,
    DRY_RUN,
    ENCODING,
    Ending,
    Group,
    Options,
    argument,
    at_most_one_of,
)
from autograder.course import Course

group = Group()


@group.command(
    ASSIGNMENT,
    argument("--out", type=Path, required=True, metavar="DIR", help="the folder for the packets"),
    at_most_one_of(
        argument("--split", type=int, default=1, metavar="N", help="share the hand-ins among N markers"),
        argument(
            "--by", metavar="COLUMN", help="a packet for each value of a roster's column, such as section"
        ),
    ),
    argument("--hide-names", action="store_true", help="keep students' names and ids out of the files"),
    argument("--all", action="store_true", help="include the answers that a person has marked already"),
)
def packets(options: Options) -> Ending:
    """Write an HTML file for each marker, with the answers that need a person."""
    from autograder.commands.packets import write_packets

    return write_packets(
        Course.here(),
        options.assignment,
        options.out,
        options.split,
        options.by,
        options.hide_names,
        options.all,
    )


@group.command(
    ASSIGNMENT,
    argument(
        "files",
        type=Path,
        metavar="FILE",
        nargs="+",
        help="a packet's CSV file, or a CSV or .xlsx file with the columns id, cell, points and comment",
    ),
    argument("--overwrite", action="store_true", help="take the rows that would be flagged or passed over"),
    ENCODING,
    DRY_RUN,
)
def import_marks(options: Options) -> Ending:
    """Record marks by hand from files. A bad row changes nothing. Fails if any row is flagged."""
    from autograder.commands.import_marks import import_marks

    return import_marks(Course.here(), options.assignment, options.files, options.overwrite, options.encoding)


@group.command(
    ASSIGNMENT, argument("--out", type=Path, required=True, metavar="FILE", help="the page, an HTML file")
)
def report(options: Options) -> Ending:
    """Write a page on what the class got wrong, which names no student."""
    from autograder.commands.report import write_report

    return write_report(Course.here(), options.assignment, options.out), True

"""Commands that show what the class has understood. They change no mark."""

from pathlib import Path

import click

from autograder.cli.running import PATH, Report, Step, assignment_argument
from autograder.course import Course

step = Step(help="See what the class has understood")


@step.command()
@assignment_argument
@click.option("--out", type=PATH, required=True, metavar="FILE", help="The page, an HTML file.")
def report(assignment: str, out: Path) -> Report:
    """Write a page on what the class got wrong, which names no student."""
    from autograder.commands.report import write_report

    return write_report(Course.here(), assignment, out), True


@step.command()
@assignment_argument
@click.option("--out", type=PATH, required=True, metavar="DIR", help="Where to write the sheets and the key.")
@click.option("--by", metavar="COLUMN", help="Sort the sheets by a roster's column, such as section.")
@click.option("--sample", type=int, metavar="N", help="Only N students, picked at random, as for orals.")
def quiz(assignment: str, out: Path, by: str | None, sample: int | None) -> Report:
    """Write a five-minute paper quiz for each student, on the code that they handed in."""
    from autograder.commands.quiz import write_quiz

    return write_quiz(Course.here(), assignment, out, by, sample)


@step.command()
@assignment_argument
@click.option(
    "--out", type=PATH, required=True, metavar="DIR", help="Where to write pairs.csv and pairs.html."
)
@click.option("--against", type=PATH, help="An earlier term's course folder, or a folder or zip of work.")
def similar(assignment: str, out: Path, against: Path | None) -> Report:
    """List the answers that are much like each other or the model answer."""
    from autograder.commands.similar import similar

    return similar(Course.here(), assignment, out, against), True

"""Commands that look back on the others, and repair what went wrong."""

import click

from autograder.cli.running import Report, Step, dry_run_option
from autograder.course import Course

step = Step(help="Look back")


@step.command()
@click.argument("assignment", required=False)
@click.option("--student", metavar="ID", help="Only what concerns this student or team.")
def log(assignment: str | None, student: str | None) -> Report:
    """List the commands so far, with their times and the marks that they moved."""
    from autograder.commands.history import log

    return log(Course.here(), assignment, student), True


@step.command()
@dry_run_option
def undo() -> Report:
    """Take back the last command that recorded anything. Run again, it goes one further back."""
    from autograder.commands.history import undo

    return undo(Course.here()), True


@step.command()
@dry_run_option
def recover() -> Report:
    """After a partial restore or a clash in syncing, go on from the record and list what it lacks."""
    from autograder.commands.recover import recover

    return recover(Course.here()), True

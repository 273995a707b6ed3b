"""Commands that record a decision about a hand-in or a student."""

from pathlib import Path

import click

from autograder.cli.running import PATH, Report, Step, assignment_argument, dry_run_option
from autograder.course import Course

step = Step(help="Decide a case (ID is a student's id, or a team's id or name)")
id_argument = click.argument("name", metavar="ID")
hand_in_option = click.option(
    "--hand-in", type=int, metavar="N", help="Another one, by its number in `pegboard status --student`."
)
undo_option = click.option("--undo", is_flag=True, help="Do the reverse.")


@step.command()
@assignment_argument
@click.argument("name", metavar="[ID]", required=False)
@click.argument("files", metavar="[FILE]...", type=PATH, nargs=-1)
@click.option("--folder", type=PATH, metavar="DIR", help="Correct many at once, from a subfolder for each.")
@hand_in_option
@dry_run_option
def correct(
    assignment: str, name: str | None, files: tuple[Path, ...], folder: Path | None, hand_in: int | None
) -> Report:
    """Replace a hand-in's notebooks, or files that they use. Its time stands."""
    from autograder.commands.decisions import correct, correct_many

    if folder and not (name or hand_in):
        return correct_many(Course.here(), assignment, folder), True
    if folder or not (name and files):
        raise click.UsageError("Give either an ID and its files, or --folder DIR.")
    return correct(Course.here(), assignment, name, list(files), hand_in), True


@step.command()
@assignment_argument
@id_argument
@click.argument("time", nargs=-1, required=True)
@hand_in_option
@dry_run_option
def retime(assignment: str, name: str, time: tuple[str, ...], hand_in: int | None) -> Report:
    """Set the time of the last hand-in, as in 2027-02-01T23:59."""
    from autograder.commands.decisions import retime

    return retime(Course.here(), assignment, name, " ".join(time), hand_in), True


@step.command()
@assignment_argument
@id_argument
@hand_in_option
@undo_option
@dry_run_option
def withdraw(assignment: str, name: str, hand_in: int | None, undo: bool) -> Report:
    """Set the last hand-in aside, so that it does not count."""
    from autograder.commands.decisions import withdraw

    return withdraw(Course.here(), assignment, name, hand_in, undo), True


@step.command()
@assignment_argument
@click.argument("name", metavar="[ID]", required=False)
@click.option("--all", "everyone", is_flag=True, help="For the whole class.")
@dry_run_option
def confirm(assignment: str, name: str | None, everyone: bool) -> Report:
    """Accept what is held back: a mark by hand for changed work, a returned mark that falls, or an edit."""
    from autograder.commands.decisions import confirm

    if everyone == bool(name):
        raise click.UsageError("Give either an ID or --all.")
    return confirm(Course.here(), assignment, name), True


@step.command()
@assignment_argument
@id_argument
@undo_option
@dry_run_option
def excuse(assignment: str, name: str, undo: bool) -> Report:
    """Excuse a student from an assignment, so that they get no mark for it."""
    from autograder.commands.students import excuse

    return excuse(Course.here(), assignment, name, undo), True


@step.command()
@assignment_argument
@id_argument
@click.option("--points", type=float, required=True, metavar="N", help="As in --points=-3. 0 takes it back.")
@click.option("--why", default="", metavar="TEXT", help="For the student's feedback page.")
@dry_run_option
def adjust(assignment: str, name: str, points: float, why: str) -> Report:
    """Add points to one student's mark, or take some off, even within a team."""
    from autograder.commands.students import adjust

    return adjust(Course.here(), assignment, name, points, why), True


@step.command()
@id_argument
@undo_option
@dry_run_option
def drop(name: str, undo: bool) -> Report:
    """Take a student who has left out of all lists and exports. Their work is kept."""
    from autograder.commands.students import drop

    return drop(Course.here(), name, undo), True

"""Commands that make a course, fill its roster, upgrade it and check its machine."""

from pathlib import Path

import click

from autograder.cli.running import (
    PATH,
    Report,
    Step,
    at_most_one,
    column_option,
    dry_run_option,
    encoding_option,
)
from autograder.course import Course
from autograder.lms.columns import named_columns

step = Step(help="Set up a course")


@step.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--only", multiple=True, metavar="ASSIGNMENT...", help="Only these of the kit's assignments.")
@click.option("--empty", is_flag=True, help="None of the kit's assignments.")
@click.option(
    "--from",
    "old",
    type=PATH,
    metavar="OLD",
    help="A new term of this course, with a new seed and no students.",
)
def init(folder: Path, only: tuple[str, ...], empty: bool, old: Path | None) -> Report:
    """Make a new course with its own seed, in a new or empty folder."""
    from autograder.commands.setting_up import new_course, new_term

    at_most_one(only=only, empty=empty, **{"from": old})
    lines = [f"Made a course in {folder}. Back up course/state/seed there: marks depend on it."]
    if old:
        lines += new_term(folder, old)
    elif empty:
        new_course(folder, only=[])
        lines.append("It has no assignments yet. To start one, run `pegboard new ASSIGNMENT` there.")
    else:
        new_course(folder, only=only or None)
    return "\n".join(lines), True


@step.command()
@click.argument("folder", metavar="[DIR]", type=PATH, default=Path("demo"))
def demo(folder: Path) -> Report:
    """Run a whole term for a made-up class, in a course of its own."""
    from autograder.demo.term import run_term

    return run_term(folder), True


@step.command()
def doctor() -> Report:
    """Try confinement, Jupyter's kernel, the seed, the store and free space, and say how to mend each."""
    from autograder.commands.doctor import doctor

    return doctor(Course.here())


@step.command()
@click.argument("file", type=PATH, required=False)
@click.option("--canvas", is_flag=True, help="Take them from Canvas, in place of a file.")
@column_option
@click.option("--no-team", multiple=True, metavar="TEXT", help="What the file has for 'in no team'.")
@click.option("--assignment", help="The teams are for this assignment alone.")
@encoding_option
@dry_run_option
def roster(
    file: Path | None,
    canvas: bool,
    column: tuple[str, ...],
    no_team: tuple[str, ...],
    assignment: str | None,
    encoding: str | None,
) -> Report:
    """Import students and teams from a CSV file, an Excel workbook or Canvas."""
    if file and not canvas:
        from autograder.commands.roster import import_roster

        return import_roster(Course.here(), file, named_columns(column), no_team, assignment, encoding), True
    if file or not canvas or column or no_team or encoding:
        raise click.UsageError("Give either a FILE with its options, or --canvas.")
    from autograder.commands.canvas import fetching

    return fetching.import_roster(Course.here(), assignment), True


@step.command()
@click.option("--check", is_flag=True, help="Change nothing, and fail if there is something to bring in.")
@click.option(
    "--graded", multiple=True, metavar="NAME...", help="Upgrade these even though students have them."
)
@click.option(
    "--take",
    multiple=True,
    metavar="NAME...",
    help="Take these even though you changed them or left them out.",
)
@dry_run_option
def upgrade(check: bool, graded: tuple[str, ...], take: tuple[str, ...]) -> Report:
    """Bring in the kit's newer lessons and graders, except where you changed them or students have them."""
    from autograder.commands.upgrade import upgrade

    return upgrade(Course.here(), graded, take, check)


@step.command()
@click.option("--new", is_flag=True, help="Make a new seed, after which all work must be graded again.")
@dry_run_option
def seed(new: bool) -> Report:
    """Check the course's seed, or make a new one."""
    from autograder.commands.setting_up import check_seed, replace_seed

    return replace_seed(Course.here()) if new else check_seed(Course.here()), True

"""Commands that take work from the LMS to its marks, and those back."""

from pathlib import Path

import click

from autograder.cli.running import (
    PATH,
    Report,
    Step,
    assignment_argument,
    at_most_one,
    column_option,
    dry_run_option,
    encoding_option,
)
from autograder.course import Course
from autograder.lms.columns import named_columns
from autograder.lms.systems import export_formats

step = Step(help="Collect, grade, mark and return")


@step.command()
@assignment_argument
@click.argument("path", type=PATH, required=False)
@click.option("--canvas", is_flag=True, help="Take the work from Canvas, in place of a download.")
@click.option(
    "--times", type=PATH, metavar="CSV", help="Columns id and time, where the download has no times."
)
@column_option
@click.option("--on-time", is_flag=True, help="The work that has no time was not late.")
@encoding_option
@dry_run_option
def collect(
    assignment: str,
    path: Path | None,
    canvas: bool,
    times: Path | None,
    column: tuple[str, ...],
    on_time: bool,
    encoding: str | None,
) -> Report:
    """Take in an LMS's download, or a folder with a subfolder for each student."""
    if path and not canvas:
        from autograder.commands.collect import collect

        return collect(Course.here(), assignment, path, times, named_columns(column), on_time, encoding)
    if path or not canvas or times or column or on_time or encoding:
        raise click.UsageError("Give either a PATH with its options, or --canvas.")
    from autograder.commands.canvas import fetching

    return fetching.collect(Course.here(), assignment)


@step.command()
@assignment_argument
@click.option(
    "--student", metavar="ID", help="Grade this hand-in again, and show its failing checks in full."
)
@click.option("--force", is_flag=True, help="Grade unchanged hand-ins too.")
@dry_run_option
def grade(assignment: str, student: str | None, force: bool) -> Report:
    """Grade the hand-ins on every core, and write their feedback. Fails if anyone needs attention."""
    from autograder.commands.grade import grade

    return grade(Course.here(), assignment, student, force)


@step.command()
@click.argument("assignment", required=False)
@click.option(
    "--student", metavar="ID", help="Show each hand-in of this student or team, and why it counts or not."
)
@dry_run_option
def status(assignment: str | None, student: str | None) -> Report:
    """Show the class at a glance, or one student's hand-ins. Fails if anyone needs attention."""
    from autograder.commands.status import status

    return status(Course.here(), assignment, student)


@step.command()
@assignment_argument
@click.option("--out", type=PATH, required=True, metavar="DIR", help="The folder for the packets.")
@click.option("--split", default=1, metavar="N", help="Share the hand-ins among N markers.")
@click.option("--by", metavar="COLUMN", help="A packet for each value of a roster's column, such as section.")
@click.option("--hide-names", is_flag=True, help="Keep students' names and ids out of the files.")
@click.option(
    "--all", "marked_too", is_flag=True, help="Include the answers that a person has marked already."
)
def packets(
    assignment: str, out: Path, split: int, by: str | None, hide_names: bool, marked_too: bool
) -> Report:
    """Write an HTML file for each marker, with the answers that need a person."""
    from autograder.commands.packets import write_packets

    at_most_one(split=split != 1, by=by)
    return write_packets(Course.here(), assignment, out, split, by, hide_names, marked_too)


@step.command()
@assignment_argument
@click.argument("files", metavar="FILE...", type=PATH, nargs=-1, required=True)
@click.option("--overwrite", is_flag=True, help="Take the rows that would be flagged or passed over.")
@encoding_option
@dry_run_option
def import_marks(assignment: str, files: tuple[Path, ...], overwrite: bool, encoding: str | None) -> Report:
    """Record marks by hand from files. A bad row changes nothing. Fails if any row is flagged.

    Each FILE is a packet's, or a CSV or .xlsx file with the columns id, cell, points and comment.
    """
    from autograder.commands.import_marks import import_marks

    return import_marks(Course.here(), assignment, list(files), overwrite, encoding)


@step.command()
@click.option("--out", type=PATH, metavar="CSV")
@click.option("--format", "form", type=click.Choice(export_formats()), default="plain")
@click.option(
    "--into", type=PATH, metavar="FILE", help="Fill in a copy of this worksheet or gradebook export."
)
@column_option
@click.option("--assignment", help="Only this one (default: all that have hand-ins).")
@click.option("--feedback", type=PATH, metavar="ZIP", help="Also write one assignment's feedback pages.")
@click.option("--partial", is_flag=True, help="Also return the marks that still wait for a marker.")
@click.option("--changed", is_flag=True, help="Only those that changed since they were last returned.")
@click.option("--canvas", is_flag=True, help="Post the marks and pages to Canvas, in place of a file.")
@click.option("--overwrite", is_flag=True, help="With --canvas, replace marks that were changed there.")
@encoding_option
@dry_run_option
def export(
    out: Path | None,
    form: str,
    into: Path | None,
    column: tuple[str, ...],
    assignment: str | None,
    feedback: Path | None,
    partial: bool,
    changed: bool,
    canvas: bool,
    overwrite: bool,
    encoding: str | None,
) -> Report:
    """Write the marks as a CSV file, or post them to Canvas. Fails if a hand-in's mark is left out."""
    if out and not (canvas or overwrite):
        from autograder.commands.export import export

        return export(
            Course.here(),
            out,
            form,
            assignment,
            feedback,
            into,
            named_columns(column),
            partial,
            changed,
            encoding,
        )
    if not (canvas and assignment) or out or into or column or feedback or encoding:
        raise click.UsageError("Give either --out with its options, or --canvas with --assignment.")
    from autograder.commands.canvas.posting import post_marks

    return post_marks(Course.here(), assignment, partial, overwrite)

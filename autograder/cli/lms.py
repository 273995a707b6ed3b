"""Commands that read an LMS's files, or write files for it."""

from pathlib import Path

from autograder.cli.declaring import (
    ASSIGNMENT,
    DRY_RUN,
    ENCODING,
    Ending,
    Group,
    Options,
    argument,
    column_option,
)
from autograder.course import Course, UserError
from autograder.lms.columns import named_columns
from autograder.lms.systems import export_formats

CANVAS = argument("--canvas", action="store_true", help="use Canvas's API in place of a file")

group = Group()


@group.command(
    argument("file", type=Path, metavar="FILE", nargs="?"),
    CANVAS,
    column_option("team=Groupe"),
    argument(
        "--no-team", action="append", default=[], metavar="TEXT", help="what the file has for 'in no team'"
    ),
    argument("--assignment", help="the teams are for this assignment alone"),
    ENCODING,
    DRY_RUN,
)
def roster(options: Options) -> Ending:
    """Import students and teams from a CSV file or an Excel workbook."""
    if _uses_canvas(options, options.file, "FILE", "column", "no_team", "assignment", "encoding"):
        from autograder.commands.canvas import fetching

        return fetching.import_roster(Course.here()), True
    from autograder.commands.roster import import_roster

    return import_roster(
        Course.here(),
        options.file,
        named_columns(options.column),
        options.no_team,
        options.assignment,
        options.encoding,
    ), True


@group.command(
    ASSIGNMENT,
    argument("path", type=Path, metavar="PATH", nargs="?", help="a zip or a folder"),
    CANVAS,
    argument(
        "--times", type=Path, metavar="CSV", help="columns id and time, where the download has no times"
    ),
    column_option("time=Remis"),
    argument("--on-time", action="store_true", help="the work that has no time was not late"),
    ENCODING,
    DRY_RUN,
)
def collect(options: Options) -> Ending:
    """Take in an LMS's download, or a folder with a subfolder for each student."""
    if _uses_canvas(options, options.path, "PATH", "times", "column", "on_time", "encoding"):
        from autograder.commands.canvas import fetching

        return fetching.collect(Course.here(), options.assignment)
    from autograder.commands.collect import collect

    return collect(
        Course.here(),
        options.assignment,
        options.path,
        options.times,
        named_columns(options.column),
        options.on_time,
        options.encoding,
    )


@group.command(
    argument("--out", type=Path, metavar="CSV"),
    CANVAS,
    argument("--overwrite", action="store_true", help="with --canvas, replace marks that were changed there"),
    argument("--format", choices=export_formats(), default="plain"),
    argument(
        "--into", type=Path, metavar="FILE", help="fill in a copy of this worksheet or gradebook export"
    ),
    column_option("mark=Note"),
    argument("--assignment", help="only this one (default: all that have hand-ins)"),
    argument("--feedback", type=Path, metavar="ZIP", help="also write one assignment's feedback pages"),
    argument("--partial", action="store_true", help="also return the marks that still wait for a marker"),
    argument("--changed", action="store_true", help="only those that changed since they were last returned"),
    ENCODING,
    DRY_RUN,
)
def export(options: Options) -> Ending:
    """Write the marks as a CSV file for an LMS. Fails if a hand-in's mark is not in it."""
    if _uses_canvas(options, options.out, "--out", "into", "column", "feedback", "encoding"):
        from autograder.commands.canvas.posting import post_marks

        if not options.assignment:
            raise UserError("say which marks to post, with --assignment")
        return post_marks(Course.here(), options.assignment, options.partial, options.overwrite)
    from autograder.commands.export import export

    return export(
        Course.here(),
        options.out,
        options.format,
        options.assignment,
        options.feedback,
        options.into,
        named_columns(options.column),
        options.partial,
        options.changed,
        options.encoding,
    )


def _uses_canvas(options: Options, file: Path | None, called: str, *only_for_files: str) -> bool:
    if options.canvas == bool(file):
        raise UserError(f"give either {called} or --canvas")
    for name in only_for_files:
        if options.canvas and getattr(options, name):
            raise UserError(f"--{name.replace('_', '-')} is for files, and does not go with --canvas")
    return options.canvas

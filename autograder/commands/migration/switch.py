"""Changes a course over to a new record, in steps that can each be killed and repeated.

The record is built in the scratch folder, and the old stores are copied to a backup. One rename then puts
the record in place. Only after that are the old stores removed, and the file `format` says that all is done.
"""

import shutil
from pathlib import Path

from autograder.authoring.ignored_files import renew_gitignore
from autograder.commands.edits import Say
from autograder.commands.migration.conversion import convert
from autograder.commands.migration.format_1 import STORES, VIEWS, OldCourse
from autograder.commands.migration.format_2 import MIGRATION, copy_record
from autograder.course import Course, UserError
from autograder.course.words import some
from autograder.record.store import FORMAT, Record, format_of
from autograder.reports.views import gradebook, gradebook_names
from autograder.reports.views.folders import replacing

# These files in the record's folder say what is still to be done.
OLD_STORES_REMAIN, OLD_VIEWS_REMAIN = "old-stores-remain", "old-views-remain"


def is_needed(course: Course) -> bool:
    return _has_no_record(course) or _is_format_2(course)


def check_old_stores(course: Course) -> None:
    """Refuse a gradebook of format 1 that is damaged or lost."""
    if _has_no_record(course):
        OldCourse.read(course)


def migrate_if_needed(course: Course, say: Say) -> None:
    """Give a course a record of today's format. Afterwards it `awaits_views`."""
    if _has_no_record(course):
        _switch_from_format_1(course, say)
    elif _is_format_2(course):
        _switch_from_format_2(course, say)
    if (course.record / OLD_STORES_REMAIN).exists():
        (course.record / OLD_VIEWS_REMAIN).touch()
        _remove_old_stores(course)
        (course.record / OLD_STORES_REMAIN).unlink()
    if awaits_views(course) and course.gradebook.exists():
        _adopt_gradebook(course, Record(course.record))


def awaits_views(course: Course) -> bool:
    return (course.record / OLD_VIEWS_REMAIN).exists()


def finish(course: Course, record: Record) -> None:
    """Call it when the views have been written. The marks that they show are old ones, and have not moved."""
    with record.log() as log:
        log.forget_moves()
    (course.state / "format").write_text(f"{FORMAT}\n", encoding="ascii")
    (course.record / OLD_VIEWS_REMAIN).unlink()


def _has_no_record(course: Course) -> bool:
    return not ((course.state / "format").exists() or course.record.exists())


def _is_format_2(course: Course) -> bool:
    return (course.record / "facts.db").exists() and format_of(course.record / "facts.db") == 2


def _switch_from_format_1(course: Course, say: Say) -> None:
    old, record = OldCourse.read(course), Record.create(course.scratch / "record")
    with record.transaction("the migration from format 1"):
        held = convert(old, record)
    paths = [course.state / name for name in (*STORES, *VIEWS, course.gradebook.name)]
    if len(record.facts) or any(path.exists() for path in paths[:-1]):
        _back_up(course, 1, paths, held, say)
    (record.folder / OLD_STORES_REMAIN).touch()
    record.folder.rename(course.record)


def _switch_from_format_2(course: Course, say: Say) -> None:
    record, held, cut_off = copy_record(course, course.scratch / "facts.db")
    if course.gradebook.exists():
        with gradebook.connected(course.gradebook, writing=False) as book:
            count = book.written("record").get(record.id, 0)
        if count > max((each.last for each in record.entries if each.text != MIGRATION), default=0):
            raise UserError(
                f"{course.record}/facts.db is older than the gradebook: "
                "restore all of course/state/ from one backup"
            )
    _back_up(course, 2, [course.record / "facts.db", course.gradebook], held, say)
    if cut_off:
        say(
            f"An extension now moves the cutoff by as much. The work of {some(cut_off)} stays past the old "
            "cutoff. To let it count, give it its time again with `pegboard retime`."
        )
    (course.record / OLD_VIEWS_REMAIN).touch()
    record.path.replace(course.record / "facts.db")


def _back_up(course: Course, number: int, paths: list[Path], held: int, say: Say) -> None:
    with replacing(course, course.state / f"backup-format-{number}") as backup:
        for path in paths:
            if path.is_dir():
                shutil.copytree(path, backup / path.name, symlinks=True)
            elif path.exists():
                shutil.copy2(path, backup)
    verdict = f"{held} results would differ: see `pegboard status`" if held else "Every mark is the same"
    say(
        f"This course is migrated to format {FORMAT}. {verdict}. The old files "
        f"are in course/state/backup-format-{number}/."
    )
    if advice := renew_gitignore(course):
        say(advice)


def _adopt_gradebook(course: Course, record: Record) -> None:
    """Note that it shows the new record, so that what markers have entered in it since is taken."""
    with gradebook.connected(course.gradebook) as book:
        if book.written("state").get(record.id) or record.id not in book.written("record"):
            return
        book.note_record(record)
        for name in course.assignments():
            book.note("refreshed", name, len(record.facts))
        # The earlier release took no extension from nbgrader, so those that are there now are not edits.
        gradebook_names.take_extensions(book)


def _remove_old_stores(course: Course) -> None:
    for path in [
        *(course.state / name for name in (*STORES, *VIEWS)),
        *course.state.glob(".collecting-*"),
        *course.state.glob(".placing-*"),
    ]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    if course.gradebook.exists():
        with gradebook.connected(course.gradebook) as book:
            book.run("DELETE FROM grade")
            book.run("DELETE FROM comment")
            book.run(gradebook.OUR_TABLE)
            book.note("record", Record(course.record).id, 0)
            for name, *details in book.run(f"SELECT {gradebook_names.COLUMNS} FROM student"):
                book.note("student", name, [each or None for each in details])
            for name, due in book.run("SELECT name, duedate FROM assignment"):
                book.note("due", name, due)

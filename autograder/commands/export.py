"""`pegboard export`: the marks as a CSV file, and the feedback as a zip."""

from pathlib import Path

from autograder.commands.lookups import about_lost_assignments, check_deadlines
from autograder.commands.opening import OpenCourse, opened
from autograder.course import Course, UserError, stored
from autograder.course.digests import file_digest
from autograder.course.words import counted
from autograder.lms.columns import Named
from autograder.lms.listings import read_listing
from autograder.lms.systems import systems
from autograder.lms.tables import write_table
from autograder.marks.outcome import PartyOutcome, by_student, need_attention
from autograder.marks.parties import students
from autograder.marks.returning import as_cleared, as_returned, is_news, is_worth_recording, sent_to_lms
from autograder.record.facts import Returned, Way
from autograder.record.index import Facts
from autograder.reports.exports import plain_table, zip_feedback
from autograder.reports.lms_marks import Column, MarksTable, filled_marks_table, naming, new_marks_table
from pegboard.checks.report import printable

WRITTEN = "exported.json"  # in course/state/: the digests of the files that this command has written


def export(
    course: Course,
    out: Path,
    form: str,
    only: str | None,
    feedback: Path | None,
    into: Path | None = None,
    columns: Named | None = None,
    partial: bool = False,
    changed: bool = False,
    encoding: str | None = None,
) -> tuple[str, bool]:
    """Return the report, and whether every hand-in has its mark.

    `into` is a table from the LMS, of which `out` becomes a copy with the marks filled in. Only final marks
    are returned, unless `partial`. With `changed`, only those that differ from what was last returned are.
    """
    _check_options(course, out, form, only, feedback, into, columns)
    table = read_listing(into, columns, encoding) if into else None
    is_for_lms = bool(table) or form != "plain"
    ways: list[Way] = ["file"] if is_for_lms else []
    ways += ["feedback"] if feedback else []
    with opened(course) as session:
        facts, outcomes = session.facts, outcomes_to_export(session, only, one_for=feedback or into)
        sent = {name: to_return(found, partial) for name, found in outcomes.items()}
        listed = students(facts)
        if changed:
            listed = {each for column in sent.values() for each in _changed(facts, column, ways or ["file"])}
            sent = {
                name: {each: column[each] for each in column.keys() & listed} for name, column in sent.items()
            }
        first, out_of = next(iter(outcomes)), {name: session.assignment(name).out_of for name in outcomes}
        if table:
            marks = filled_marks_table(table, facts, first, sent[first], out_of[first])
        elif is_for_lms:
            marks = new_marks_table(systems()[form], facts, sent, out_of)
        else:
            marks = MarksTable(plain_table(facts, outcomes, listed), sorted(listed), [])
        drafts = {out: course.scratch / "marks.csv"}
        write_table(drafts[out], marks.rows, delimiter=marks.delimiter)
        returned = [
            as_returned(column[each], each, "file")
            for column in sent.values()
            for each in marks.students
            if is_for_lms
        ]
        gone = {name: gone_since_sent(facts, name, found) for name, found in outcomes.items() if is_for_lms}
        for name, own in gone.items():
            returned += _left_to_the_teacher(name, own, {} if marks.takes_excuses else sent[name])
        where = f"into the column {marks.column} of {out}" if table else f"to {out}"
        lines = [f"Wrote the marks of {counted(len(marks.students), 'student')} {where}", *marks.notes]
        if feedback:
            pages = [each for each in sent[first] if course.folder("feedback", each, first).is_dir()]
            drafts[feedback] = course.scratch / "feedback.zip"
            zip_feedback(course, first, outcomes[first], set(pages), drafts[feedback])
            returned += [as_returned(sent[first][each], each, "feedback") for each in pages]
            lines[0] += f", and the feedback of {len(pages)} to {feedback}"
        if changed and not listed:
            lines = ["Nothing has changed since it was last returned, so no file is written."]
        else:
            _deliver(course, drafts)
        with session.command(f"pegboard export {out.name}"):
            for fact in [each for each in returned if is_worth_recording(facts, each)]:
                session.record.add(fact)
    failures = session.unwritten_pages[first] if feedback else []
    for name, found in outcomes.items():
        lines += about_the_rest(name, found, is_returned=bool(ways), partial=partial)
        lines += naming(
            f"{name}: clear these in the LMS, which was sent a mark or an excuse that they no longer have",
            gone.get(name, set()),
        )
    is_withheld = any(is_anyone_withheld(found, partial or not ways) for found in outcomes.values())
    return printable("\n".join(lines + failures)), marks.is_complete and not failures and not is_withheld


def to_return(outcomes: list[PartyOutcome], partial: bool) -> Column:
    """The outcomes that may go out: the final and the excused, and with `partial` any that has a mark."""
    return {
        student: own
        for student, own in by_student(outcomes).items()
        if own.is_final or own.status == "excused" or (partial and own.mark is not None)
    }


def is_anyone_withheld(outcomes: list[PartyOutcome], partial: bool) -> bool:
    """Whether someone has handed in, and yet has no mark that may go out."""
    sent = to_return(outcomes, partial)
    return any(
        own.status != "missing" and student not in sent for student, own in by_student(outcomes).items()
    )


def gone_since_sent(facts: Facts, assignment: str, outcomes: list[PartyOutcome]) -> set[str]:
    """The students who have no mark now, although an LMS has been sent one or told that they are excused."""
    missing = [student for student, own in by_student(outcomes).items() if own.status == "missing"]
    return {student for student in missing if sent_to_lms(facts, assignment, student)}


def _left_to_the_teacher(assignment: str, gone: set[str], column: Column) -> list[Returned]:
    """What no row can say, so that the teacher is told to enter it: a mark that is gone, or an excuse."""
    excused = [as_returned(own, student, "file") for student, own in column.items() if own.mark is None]
    return excused + [as_cleared(assignment, student) for student in sorted(gone)]


def _changed(facts: Facts, column: Column, ways: list[Way]) -> set[str]:
    """The students for whom something new would go out in any of these ways. The excused have no page."""
    return {
        student
        for student, own in column.items()
        for way in ways
        if (way == "file" or own.mark is not None) and is_news(facts, as_returned(own, student, way))
    }


def about_the_rest(name: str, outcomes: list[PartyOutcome], is_returned: bool, partial: bool) -> list[str]:
    """Names those whose marks are missing, held or not final."""
    found = by_student(outcomes)
    waiting = {student for student, own in found.items() if own.mark is not None and not own.is_final}
    if is_returned and not partial:
        lines = naming(
            f"{name}: not returned, as they wait for a marker (--partial sends them as they stand)", waiting
        )
    else:
        lines = (
            [f"{name}: {len(waiting)} marks are not final, as parts still wait for a marker."]
            if waiting
            else []
        )
    missing = {student for student, own in found.items() if own.status == "missing" and is_returned}
    lines += naming(f"{name}: left out, as they have no mark", missing)
    return lines + naming(
        f"{name}: no mark, as they need attention (see `pegboard status`)", set(need_attention(outcomes))
    )


def outcomes_to_export(
    session: OpenCourse, only: str | None, one_for: Path | None = None
) -> dict[str, list[PartyOutcome]]:
    names = [name for name in session.begun() if only in (None, name)]
    if not names:
        raise UserError(
            "\n".join(
                ["there are no hand-ins, so there are no marks to export", *about_lost_assignments(session)]
            )
        )
    if one_for and len(names) > 1:
        raise UserError(f"{one_for.name} is for one assignment at a time: choose one with --assignment")
    outcomes = {name: session.current(name) for name in names}
    for name in names:
        check_deadlines(session, name)
    return outcomes


def _check_options(
    course: Course,
    out: Path,
    form: str,
    only: str | None,
    feedback: Path | None,
    into: Path | None,
    columns: Named | None,
) -> None:
    if out.suffix.lower() == ".xlsx":
        raise UserError(f"the marks are written as CSV: call the file {out.with_suffix('.csv').name}")
    if columns and not into:
        raise UserError("--column names a column of your LMS's table: give that with --into")
    if into and out.exists() and out.samefile(into):
        raise UserError(f"{into.name} would lose the rows that have no mark: give --out another name")
    if not into and form != "plain" and (why := systems()[form].needs_its_own_table):
        raise UserError(f"{why}. Download its gradebook, and have that filled in with --into FILE")
    if feedback and feedback.resolve() == out.resolve():
        raise UserError("--out and --feedback name the same file")
    ours = stored.load(course.state / WRITTEN).get("digests", [])
    for path in filter(None, [out, feedback]):
        if path.is_dir() or not path.parent.is_dir():
            raise UserError(f"{path} is a folder" if path.is_dir() else f"there is no folder {path.parent}")
        if path.is_file() and path.stat().st_size and file_digest(path) not in ours:
            raise UserError(
                f"{path} is there already, and is not an export that nobody has changed since. "
                "It may hold someone's marks: choose another name, or delete it first"
            )
    if only:
        course.check_assignment(only)


def _deliver(course: Course, drafts: dict[Path, Path]) -> None:
    """Copy each draft to where the user wants it, and note that a later export may overwrite it."""
    known = stored.load(course.state / WRITTEN).get("digests", [])
    stored.save(course.state / WRITTEN, {"digests": sorted({*known, *map(file_digest, drafts.values())})})
    for path, draft in drafts.items():
        if not course.is_dry_run:
            path.write_bytes(draft.read_bytes())

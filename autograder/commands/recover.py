"""`pegboard recover`: goes on from the record as it is, after a partial restore or a clash in syncing."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from autograder.commands.opening import opened
from autograder.course import Course, UserError
from autograder.lms.archives import free_name
from autograder.lms.tables import write_table
from autograder.marks.by_hand import FIELDS
from autograder.marks.moves import marks_in_words
from autograder.marks.outcome import QUIZ, PartyOutcome
from autograder.marks.personal import WHOLE
from autograder.record.facts import Marked, Scored
from autograder.record.store import Record
from autograder.reports.views import gradebook, states
from autograder.reports.views.gradebook_edits import changed_marks, last_written
from pegboard.checks.report import printable

Place = tuple[str, str, str, str | None, str]  # a mark's assignment, party, notebook, version and cell


def recover(course: Course) -> str:
    """Set aside all that may be from another state. Nothing is deleted."""
    with course.locked():
        record, copies = Record(course.record), states.other_copies(course)
        lacking, commands = dict[Place, dict[str, object]](), []
        known = {(*_place(each), each.field, each.value) for each in record.facts.every(Marked).values()}
        for path in [*copies, *([course.gradebook] if course.gradebook.exists() else [])]:
            with suppress(UserError):  # a copy that can't be read is still set aside
                if path.parent == course.record:
                    other = Record(course.record, path)
                    commands += [
                        f"  {each.recorded}  {each.text}"
                        for each in other.entries
                        if each.is_command and each not in record.entries
                    ]
                    marks = list(other.facts.every(Marked).values())
                    lacking |= _lacking_scores(course, record, other)
                else:
                    marks = _marks_in_gradebook(path)
                last_given = {(_place(each), each.field): each.value for each in marks}
                for (place, field), value in last_given.items():
                    if value is not None and (*place, field, value) not in known:
                        # A row is imported whole, so it also gets the points or the comment that go with it.
                        lacking[place] = {each: last_given.get((place, each)) for each in FIELDS}
        kept = free_name(course.state / "set-aside")
        kept.mkdir()
        tables = _write_tables(kept, lacking)
        for path in [*copies, course.gradebook, course.state / "submitted", course.state / states.MARKERS]:
            if path.exists():
                path.rename(kept / path.name)
        course.scratch.mkdir(exist_ok=True)
        gradebook.create(course, record)
    with opened(course) as session:
        session.write_views_anew()
        old = kept / course.gradebook.name
        differences = _differences(old, session.outcomes) if old.exists() else []
    last = record.entries[-1] if record.entries else None
    lines = [
        f"The course goes on from its record, whose last entry is {last.text}, of {last.recorded}."
        if last
        else "The record is empty.",
        "The gradebook and submitted/ are made again, and the old ones "
        f"are in {kept.relative_to(course.root)}/.",
        "Collect again any download that came after that, and repeat any other command.",
    ]
    lines += ["A conflicted copy has these commands, which the record lacks:", *commands] if commands else []
    lines += ["These marks have moved:", *differences] if differences else []
    for assignment, path in tables.items():
        lines.append(
            "The record lacks some marks by hand. To bring them back: "
            f"pegboard import-marks {assignment} '{path.relative_to(course.root)}'"
        )
    lines += (
        ["That lists the rows for which the record has another mark. --overwrite takes those too."]
        if tables
        else []
    )
    return printable("\n".join(lines))


def _lacking_scores(course: Course, record: Record, other: Record) -> dict[Place, dict[str, object]]:
    """The points for quizzes and orals that only the `other` copy has."""
    known = set(record.facts.every(Scored).values())
    last = {(each.assignment, each.student): each for each in other.facts.every(Scored).values()}
    lacking: dict[Place, dict[str, object]] = {}
    for (assignment, student), fact in last.items():
        if fact.points is not None and fact not in known:
            cell = WHOLE if assignment in course.without_lesson() else QUIZ
            lacking[assignment, student, "", None, cell] = {"points": fact.points, "comment": fact.comment}
    return lacking


def _differences(old_gradebook: Path, outcomes: dict[str, list[PartyOutcome]]) -> list[str]:
    """The record's log can't say which marks have moved, so they are compared with the old gradebook's."""
    lines = []
    with suppress(UserError), gradebook.connected(old_gradebook, writing=False) as book:  # it may be damaged
        for assignment, before in sorted(book.written("marks").items()):
            now = marks_in_words(outcomes.get(assignment, []))
            for student in sorted(before.keys() | now.keys()):
                if (old := before.get(student, "missing")) != (new := now.get(student, "missing")):
                    lines.append(f"  {assignment}  {student}  {old} -> {new}")
    return lines


def _marks_in_gradebook(path: Path) -> list[Marked]:
    """Those that the kit wrote there, and then those that were entered since."""
    with gradebook.connected(path, writing=False) as book:
        written = [
            Marked(
                assignment=row.assignment,
                party=row.party,
                handin=row.handin,
                notebook=row.notebook,
                version=row.version,
                cell=name,
                field=field,
                value=getattr(cell, field),
            )
            for row in last_written(book).values()
            for name, cell in row.cells.items()
            for field in FIELDS
            if not cell.needs_review
        ]
        return written + changed_marks(book)


def _write_tables(folder: Path, marks: dict[Place, dict[str, object]]) -> dict[str, Path]:
    """One for each assignment. Extra credit is only listed: it has to be entered in Formgrader."""
    rows = defaultdict[str, list[list[object]]](list)
    for (assignment, party, notebook, version, cell), given in marks.items():
        label = f"v{version[:12]}" if version else ""
        rows[assignment].append(
            [
                party,
                cell,
                given.get("points"),
                given.get("comment"),
                label,
                notebook,
                given.get("extra_credit"),
            ]
        )
    paths = {assignment: folder / f"{assignment}-marks.csv" for assignment in rows}
    for assignment, path in paths.items():
        write_table(
            path,
            [["id", "cell", "points", "comment", "version", "notebook", "extra credit"], *rows[assignment]],
        )
    return paths


def _place(mark: Marked) -> Place:
    return mark.assignment, mark.party, mark.notebook, mark.version, mark.cell

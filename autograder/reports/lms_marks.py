"""Makes the table of marks for an LMS to import, and says who has no row in it and why."""

from dataclasses import dataclass

from autograder.lms.gradebooks import Mark, filled_in, new_table
from autograder.lms.student import Student
from autograder.lms.system import Lms
from autograder.lms.systems import writer_of
from autograder.lms.tables import Table
from autograder.marks.outcome import PartyOutcome
from autograder.marks.parties import students
from autograder.record.index import Facts

Column = dict[str, PartyOutcome]  # by student, their own outcome for one assignment, if that is to be sent


@dataclass
class MarksTable:
    rows: list[list[object]]
    students: list[str]  # whose marks are in it
    notes: list[str]
    is_complete: bool = True  # whether every mark that was to be sent is in it
    takes_excuses: bool = False  # whether the LMS has a word for an excused student
    delimiter: str = ","
    column: str = ""  # the heading of the one that was filled in


def new_marks_table(
    lms: Lms, facts: Facts, columns: dict[str, Column], out_of: dict[str, float]
) -> MarksTable:
    marks = {name: _marks(lms, column) for name, column in columns.items()}
    with_any = {student for column in marks.values() for student in column}
    with_all = with_any.intersection(*marks.values())
    # Once there is a roster, whoever is not on it is unknown to the LMS too, as an anonymous sender is.
    unknown = with_all - facts.students.keys() if facts.has_roster else set()
    written = sorted(with_all - unknown)
    rows = {
        facts.students.get(each, Student(each)): [column[each] for column in marks.values()]
        for each in written
    }
    notes = naming(
        "Left out, as they lack one of the marks and a blank cell would erase what the LMS has. "
        "Export each assignment by itself, with --assignment",
        with_any - with_all,
    )
    notes += naming("Left out, as they are not on the roster", unknown)
    for name, column in columns.items():
        notes += _about_marks(lms, name, column, out_of[name])
    return MarksTable(
        new_table(lms, rows, out_of), written, notes, with_any == with_all and not unknown, bool(lms.excused)
    )


def filled_marks_table(
    table: Table, facts: Facts, assignment: str, column: Column, out_of: float
) -> MarksTable:
    lms = writer_of(table)
    marks = _marks(lms, column)
    directory = facts.people.directory({}, {}, also=students(facts) | facts.dropped)
    filled = filled_in(table, directory, assignment, out_of, marks)
    without_row = marks.keys() - set(filled.written) - filled.refused.keys()
    notes = [f"Left out, as they are {reason}: {student}" for student, reason in filled.refused.items()]
    notes += naming("Left out, as their rows fit no student, or not only one", set(filled.strangers))
    notes += naming(f"These students have a mark, but no row of their own in {table.name}", without_row)
    notes += naming(f"{table.name} had another mark for", set(filled.changed))
    notes += [*_about_marks(lms, assignment, column, out_of), *table.how_it_was_read]
    return MarksTable(
        filled.rows,
        filled.written,
        notes,
        not without_row,
        bool(lms and lms.excused),
        table.delimiter,
        filled.heading,
    )


def _marks(lms: Lms | None, column: Column) -> dict[str, Mark]:
    excused = lms.excused if lms else None
    marks = {student: excused if own.mark is None else float(own.mark) for student, own in column.items()}
    return {student: mark for student, mark in marks.items() if mark is not None}


def _about_marks(lms: Lms | None, assignment: str, column: Column, out_of: float) -> list[str]:
    over = {student for student, own in column.items() if (own.mark or 0) > out_of}
    notes = naming(
        f"{assignment}: an LMS may skip or cap these students' marks, which are over {out_of:g}", over
    )
    if not (lms and lms.excused):
        excused = {student for student, own in column.items() if own.status == "excused"}
        notes += naming(f"{assignment}: left out, as they are excused. Tell the LMS so yourself", excused)
    if lms and lms.about_import and any(own.has_lesson for own in column.values()):
        late = {student for student, own in column.items() if own.mark is not None and own.lateness.words}
        notes += naming(f"{assignment}: {lms.about_import}", late) or [f"{assignment}: {lms.about_import}."]
    return notes


def naming(what: str, names: set[str]) -> list[str]:
    return [f"{what}: {', '.join(sorted(names))}"] if names else []

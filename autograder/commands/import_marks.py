"""`pegboard import-marks`: records the marks in packets' files, or in tables that people typed."""

from itertools import combinations
from pathlib import Path

from autograder.commands.opening import OpenCourse, opened
from autograder.course import Course, UserError
from autograder.lms.mark_sheets import Sheet, read_sheet
from autograder.marks.importing import Import, disagree, plan_import
from autograder.marks.outcome import PartyOutcome, by_student
from autograder.marks.rules import outcomes
from autograder.reports.anonymity import pseudonym
from pegboard.checks.report import printable


def import_marks(
    course: Course, assignment: str, files: list[Path], overwrite: bool = False, encoding: str | None = None
) -> tuple[str, bool]:
    """Return the report, and whether every row was taken. One bad row in any file changes nothing."""
    course.check_assignment(assignment)
    sheets = [read_sheet(path, encoding) for path in files]
    lines, flagged = [], False
    with opened(course, assignment) as session:
        plans = [_plan(session, assignment, sheet, overwrite) for sheet in sheets]
        bad = [line for sheet, plan in zip(sheets, plans, strict=True) for line in _by_line(sheet, plan.bad)]
        if bad := bad + _disagreements(sheets, plans):
            raise UserError("\n".join(["nothing was changed. Mend these rows, and import again:", *bad]))
        with session.command(f"pegboard import-marks {assignment} {' '.join(each.name for each in sheets)}"):
            for sheet in sheets:
                # It has to see what the files before this one have given.
                plan = plans[0] if sheet is sheets[0] else _plan(session, assignment, sheet, overwrite)
                for fact in plan.facts:
                    session.record.add(fact)
                lines += _in_words(sheet, plan)
                flagged |= bool(plan.flagged)
        after = session.current(assignment)
    if flagged:
        lines.append(
            f"Flagged rows were not recorded. For changed work, run `pegboard packets {assignment}` again. "
            "To replace another person's mark, import the file with --overwrite."
        )
    waiting = sum(any(cell.is_unmarked or cell.needs_review for cell in each.cells) for each in after)
    if quizzes := sum(own.waits_for_quiz for own in by_student(after).values()):
        lines.append(f"Students who still wait for the quiz's mark: {quizzes}")
    lines.append(f"Hand-ins that still wait for a mark: {waiting}")
    failures = session.unwritten_pages[assignment]
    return printable("\n".join(lines + failures)), not flagged and not failures


def _plan(session: OpenCourse, name: str, sheet: Sheet, overwrite: bool) -> Import:
    assignment = session.assignment(name)
    found = outcomes(session.facts, assignment, session.results(name).get)
    parties: dict[str, PartyOutcome] = {each.name: each for each in found if each.is_team}
    for each in found:
        for known_as in {old for own in (each.id, *each.members) for old in session.facts.ids_of(own)}:
            parties[known_as] = parties[pseudonym(session.record, name, known_as)] = each
    dropped = {old for each in session.facts.dropped for old in session.facts.ids_of(each)}
    dropped |= {pseudonym(session.record, name, each) for each in dropped}
    return plan_import(session.facts, assignment, parties, sheet, overwrite, dropped)


def _disagreements(sheets: list[Sheet], plans: list[Import]) -> list[str]:
    return [
        f"  {second.name}, line {row.line}: {row.about}: "
        f"{first.name}, line {one.rows[key].line} gives another mark"
        for (first, one), (second, other) in combinations(zip(sheets, plans, strict=True), 2)
        for key, row in other.rows.items()
        if key in one.rows and disagree(one.rows[key], row)
    ]


def _in_words(sheet: Sheet, plan: Import) -> list[str]:
    lines = [
        f"{sheet.name}: {plan.changed} recorded, {plan.unchanged} unchanged, {len(plan.flagged)} flagged"
    ]
    if not sheet.has_comments:
        lines.append(f"  {sheet.name} has no column called comment, so only its points were read")
    lines += sheet.notes
    return lines + _by_line(sheet, plan.notes) + _by_line(sheet, plan.flagged, "flagged: ")


def _by_line(sheet: Sheet, sentences: dict[int, str], label: str = "") -> list[str]:
    return [f"  {label}{sheet.name}, line {line}: {sentences[line]}" for line in sorted(sentences)]

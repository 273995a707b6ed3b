"""`pegboard quiz`: a paper quiz for each student, on the code that they handed in."""

from collections import defaultdict
from pathlib import Path
from random import Random

from autograder.commands.lookups import roster_column
from autograder.commands.opening import opened
from autograder.course import Course, UserError
from autograder.quiz.making import Work, quizzes
from autograder.quiz.pages import FILES, Sheet, as_text, write_pages
from autograder.quiz.programs import Lesson
from pegboard.checks.report import printable


def write_quiz(
    course: Course, assignment: str, out: Path, by: str | None = None, sample: int | None = None
) -> tuple[str, bool]:
    """Return the report, and whether every hand-in could be run."""
    lesson = Lesson(course, assignment)
    if not lesson.model_answers:
        raise UserError(f"{assignment} has no answer cell in Python, so there is nothing to ask about")
    if sample is not None and sample < 1:
        raise UserError("--sample takes the number of students, which is at least 1")
    if out.is_file():
        raise UserError(f"{out} is a file: --out names a folder, which gets {', '.join(FILES)}")
    with opened(course, assignment) as session:
        facts, folders = session.facts, course.folders("submitted", assignment)
        parties = session.outcomes[assignment]
        works = [Work(folders[each.id], each.members) for each in parties if each.id in folders]
        if not works:
            raise UserError(f"there are no hand-ins for {assignment}: run `pegboard collect` first")
        groups = roster_column(facts, assignment, by) if by else {}
        authors = sorted(author for work in works for author in work.authors)
        missing = sorted({member for each in parties for member in each.members}.difference(authors))
        if sample:
            rng = Random(course.seed_for(f"quiz sample {assignment}"))
            authors, missing = rng.sample(authors, len(authors))[:sample], []
        made = quizzes(lesson, [work for work in works if set(work.authors) & set(authors)])
    places = {student: place for place, student in enumerate(facts.students)}
    authors.sort(
        key=lambda each: (not groups.get(each), groups.get(each, ""), places.get(each, len(places)), each)
    )
    names = {each: student.name for each, student in facts.students.items()}
    sheets = [
        Sheet(each, names.get(each, each), groups.get(each, ""), made[each].questions)
        for each in authors
        if made[each].questions
    ]
    left_out = {each: made[each].problem for each in authors if made[each].problem}
    write_pages(out, assignment, sheets, left_out | dict.fromkeys(missing, "No hand-in counts."))

    lines = [f"Sheets: {len(sheets)}. Print {out / FILES[0]}, and mark with {out / FILES[1]}."]
    lines += [f"No sheet for {student}: {why}" for student, why in left_out.items()]
    lines += [f"No sheet, as no hand-in of theirs counts: {', '.join(missing)}."] if missing else []
    alike = defaultdict(list)
    for sheet in sheets:
        alike[frozenset(map(as_text, sheet.questions))].append(sheet.student)
    for students in (each for each in alike.values() if len(each) > 1):
        lines.append(f"The same questions, as their code allows few others: {', '.join(students)}.")
    return printable("\n".join(lines)), not any(made[each].is_our_fault for each in authors)

"""What to call each finalist in front of the class. A student's id is never shown."""

from autograder.course import Course
from autograder.marks.parties import students
from autograder.tournament.entries import Entrant
from autograder.tournament.roll import facts_of


def public_names(course: Course, finalists: list[Entrant]) -> dict[str, str]:
    """By the entry's name. One that is named after a student's id gets the student's name, or a number.

    That number is its place among these finalists. The entry's own number would lead to its rank.
    """
    facts = facts_of(course)
    known = dict.fromkeys(students(facts), "")
    known |= {each.id: f"{each.first_name} {each.last_name}".strip() for each in facts.students.values()}
    names: dict[str, str] = {}
    for place, each in enumerate(finalists, start=1):
        name = public_name(each.name, place, known)
        names[each.name] = f"{name} ({place})" if name in names.values() else name  # a namesake
    return names


def public_name(entry: str, number: int, known: dict[str, str]) -> str:
    """`known` gives each student's name, or none, by id."""
    names = {student.casefold(): name for student, name in known.items()}
    shown = names.get(entry.casefold(), entry)
    if not shown or any(_holds(shown.casefold(), student) for student in names):
        return f"Player {number}"
    return shown


def _holds(text: str, student: str) -> bool:
    """As "s1024_player" holds the id s1024. An id such as 7 or anna may be an ordinary word of a name."""
    if text == student:
        return True
    looks_like_id = len(student) >= 4 and not student.isalpha()
    return looks_like_id and student in text

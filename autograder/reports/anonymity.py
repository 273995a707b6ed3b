"""Keeps students' names out of a page."""

import re
from collections.abc import Container, Iterable

from autograder.course.digests import digest
from autograder.lms.student import Student
from autograder.marks.outcome import PartyOutcome
from autograder.record.index import Facts
from autograder.record.store import Record

SHORTEST = 5  # characters. A shorter id, such as 0012, is too likely to be part of an answer.

PYTHONS_WORDS = ("Did", "Maybe", "Perhaps", "Missing")  # that start a sentence in its errors


def pseudonym(record: Record, assignment: str, party: str) -> str:
    """It differs between assignments, and can't be traced to its party without the course's record."""
    return f"anon-{digest([record.id, assignment, party])[:8]}"


def without_strangers(text: str, known_words: Container[str]) -> str:
    """Takes out what may name someone on no roster: an email address, or an unknown capitalised word."""

    def replacement(word: re.Match[str]) -> str:
        is_known = word[0].lower() in known_words or word[0] in PYTHONS_WORDS
        return "NAME" if word[0].istitle() and not is_known else word[0]

    return re.sub(r"\b[^\W\d_]{2,}\b", replacement, re.sub(r"[\w.+-]{1,64}@[\w-]+(\.[\w-]+)+", "EMAIL", text))


def identifiers(facts: Facts, party: PartyOutcome, short_too: bool = False) -> set[str]:
    """What would give the party away. A short id, or one name by itself, may also be a word of an answer."""
    students = [facts.students.get(member, Student(member)) for member in party.members]
    found = {party.id, party.name}
    for student in students:
        found |= {student.id, student.full_name, student.email, student.login, student.alias}
    if not short_too:
        return {each for each in found if len(each) >= SHORTEST}
    found |= {word for student in students for word in student.full_name.split()}
    return {each for each in found if len(each) > (2 if each.isdigit() else 1)}


def without_names(text: str, names: Iterable[str], ordinary_words: Container[str] = ()) -> str:
    """One of the `ordinary_words` stays where it is in lower case, so "will" stays and "Will" goes."""

    def replacement(found: re.Match[str]) -> str:
        return found[0] if found[0].islower() and found[0] in ordinary_words else "NAME"

    folded = text.casefold()
    for name in sorted(names, key=len, reverse=True):
        if name.casefold() in folded:
            text = re.sub(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", replacement, text, flags=re.IGNORECASE)
    return text

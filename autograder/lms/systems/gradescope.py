"""Gradescope. Its export has a folder for each submission, and one file that says who sent each, and when."""

import re
from pathlib import Path, PurePosixPath
from typing import Any

from autograder.course import UserError, check_name
from autograder.lms.columns import Row, key_of, value, with_details
from autograder.lms.dates import stamped_time
from autograder.lms.directory import Directory, Sender, the_one
from autograder.lms.listings import split_name
from autograder.lms.student import Student, made_up_id
from autograder.lms.system import Label, Lms, Origin
from autograder.lms.tables import Table

INDEX = "submission_metadata.yml"
FOLDER = re.compile(r"(assignment_\d+_export/)?submission_\d{4,}/.+")
NEEDS_ATTENTION = "needs attention"  # the status that the kit's autograder leaves in a result's extra_data


def read_index(path: Path) -> dict[str, list[Origin]]:
    import yaml  # slow to load

    try:
        with path.open("rb") as file:
            # This loader makes only lists, dicts and strings, so an id keeps its leading zeros.
            parts = re.split(rb"(?m)^\.\.\.\s*$", file.read())  # some exports end each submission so
            loaded = [yaml.load(part, yaml.CBaseLoader) for part in parts if part.strip()] or [None]
        return {name: _origins(name, details) for part in loaded for name, details in part.items()}
    except yaml.YAMLError as error:
        cause = " ".join(str(error).split())
    except (AttributeError, TypeError):
        cause = "it is not a list of submissions"
    raise UserError(f"{INDEX} can't be read: {cause:.200}. Export the submissions again")


def _origins(name: str, details: dict[str, Any]) -> list[Origin]:
    written = details.get(":created_at", "")
    time = stamped_time(written)
    others = [stamped_time(each.get(":created_at", "")) for each in details.get(":history") or []]
    results = details.get(":results") or {}
    extra_data = results.get("extra_data") if isinstance(results, dict) else None
    students = [_student(each) for each in details.get(":submitters") or []]
    return [
        Origin(
            "gradescope",
            student.email or student.id,
            PurePosixPath(PurePosixPath(details.get(":original_filename") or name).name),
            time=time,
            unreadable_time=None if time else written,
            only_latest=":history" not in details or not all(others),
            other_attempts=tuple(filter(None, others)),
            student=student,
            group=name if len(students) > 1 else None,
            unmarked=isinstance(extra_data, dict) and extra_data.get("status") == NEEDS_ATTENTION,
        )
        for student in students
    ]


def _student(submitter: dict[str, str]) -> Student:
    name, email, number = (submitter.get(key, "").strip() for key in (":name", ":email", ":sid"))
    return Student(number or email or made_up_id(name), *split_name(name), email)


def origin(path: PurePosixPath, directory: Directory) -> None:
    """A folder's name alone does not say whose it is."""
    if FOLDER.fullmatch(str(path)) and not directory.going_by(path.parts[0]):
        raise UserError(f"only Gradescope's {INDEX} says whose it is: collect one whole export at a time")


def sender(label: Label, directory: Directory) -> Sender:
    student = label.student
    assert student
    if not directory.students:
        return Sender(check_name(student.id, "a student's id"))
    by_id, by_email = directory.going_by(student.id), directory.going_by(student.email)
    if by_id and by_email and by_id.isdisjoint(by_email):
        raise UserError(
            f"{student.name} has the id of {min(by_id)} and the email of {min(by_email)}: "
            "mend that in Gradescope's roster or in yours"
        )
    return the_one(directory.matching(student), f"{student.name} ({label.text})")


def wrote(table: Table) -> bool:
    return "sid" in table.columns and "email" in table.columns


def row(cells: Row) -> Row | None:
    """The grades files also list staff, and submissions that nobody has been matched with."""
    is_unmatched = cells.get("submissionid") and not (cells["sid"] or cells["email"])
    if is_unmatched or cells.get("role", "").casefold() in ("instructor", "ta", "reader"):
        return None
    # A column of marks is named after its assignment, which may be called Team or Time.
    details = {key: text for key, text in cells.items() if key_of(f"{key} Max Points") not in cells}
    if "submissiontime" in cells:
        details = with_details(details, time=re.sub(r" (?=[+-]\d{4}$)", "", cells["submissiontime"]))
    number = value({"id": cells["sid"]}, "id")
    return with_details(details, id=value(details, "id") or number)


LMS = Lms(
    "gradescope",
    index=INDEX,
    read_index=read_index,
    origin=origin,
    sender=sender,
    id_headings=("sid",),
    wrote=wrote,
    row=row,
)

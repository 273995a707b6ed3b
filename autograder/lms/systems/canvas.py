"""Canvas. A file is named `NAME_[LATE_]USER_UPLOAD_FILE`, where USER and UPLOAD are Canvas's own numbers."""

import re
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from autograder.course import UserError, check_name
from autograder.lms.archives import free_name
from autograder.lms.columns import Row, chosen, value, with_details
from autograder.lms.directory import Directory, Sender, the_one
from autograder.lms.student import Student, name_words
from autograder.lms.system import Label, Lms, MarkColumn, Origin
from autograder.lms.tables import Table
from autograder.notebooks.files import files_in
from autograder.notebooks.reading import read_work

ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<user>[A-Za-z0-9]{5})_(?:(?P<upload>\d+)_)?(?P<file>.+)")
QUIZ = re.compile(r"(?P<name>[\w-]*?)(?P<user>\d+)_question_\d+_(?P<upload>\d+)_(?P<file>.+)")
AFTER_NAME = re.compile(
    r"_(?P<late>LATE_|late_)?(?P<user>[1-9]\d*)_(?:(?P<upload>[1-9]\d*)_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
# What Canvas adds to a file's name if the student has uploaded one of that name before, for any assignment.
REPEAT = re.compile(r"-(\d+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.\w+)?$)")
ADVICE = ": import Canvas's gradebook export, or add a column lms_id"
LATE_POLICY = (
    "Canvas takes its own late policy off any score that is imported. If course.toml has a late penalty, "
    "switch that policy off first, or late work is charged twice"
)


def origin(path: PurePosixPath, directory: Directory) -> Origin | None:
    if len(path.parts) > 1:
        return None
    text = path.name
    if (found := ANONYMOUS.fullmatch(text)) and not directory.numbered(found["user"]):
        return replace(_origin(found, ""), anonymous=True)
    if found := QUIZ.fullmatch(text):
        # The user's number is glued to their name, which may itself end in a digit.
        name, digits = found["name"], found["user"]
        cuts = [cut for cut in range(len(digits)) if _is_called(name + digits[:cut], digits[cut:], directory)]
        label = digits[min(cuts, default=0) :]
        return Origin(
            "canvas", label, PurePosixPath(found["file"]), upload=int(found["upload"]), only_latest=True
        )
    readings = [
        _origin(found, text[: cut.start()])
        for cut in re.finditer("_", text)
        if (found := AFTER_NAME.fullmatch(text, cut.start()))
        and not re.search(r"_(\d+_|LATE$|late$)|[ .]", text[: cut.start()])
    ]
    return _likeliest(readings, directory) if readings else None


def _origin(found: re.Match[str], name: str) -> Origin:
    prefix = found.string[: found.start("file")] if found["upload"] else ""
    inside, upload = PurePosixPath(found["file"]), int(found["upload"] or 0)
    late = bool(found["late"])
    return Origin(
        "canvas",
        found["user"],
        inside,
        name,
        prefix,
        upload=upload,
        late=late,
        not_late=not late,
        only_latest=True,
    )


def _likeliest(readings: list[Origin], directory: Directory) -> Origin:
    """The 7 of `team_7_101_9001_x` belongs to the name, and that of `one_101_9001_7_x` to the file."""
    if len(readings) == 1:
        return readings[0]
    by_name = [
        each
        for each in readings
        if directory.team_spelt(each.name, _spelling) or _is_called(each.name, each.label, directory)
    ]
    # Canvas's numbers are large, and larger for files than for users. A group's or a homework's is small.
    plausible = [each for each in readings if each.upload > int(each.label) > 99]
    by_number = [each for each in plausible if _users(each.label, directory) or not directory.students]
    for fits in by_name, by_number:
        if len(fits) == 1:
            return fits[0]
    numbers = " or ".join(each.label for each in readings)
    raise UserError(
        f"Canvas's number for its sender may be {numbers}, and the roster doesn't say which{ADVICE}"
    )


def _spelling(name: str) -> str:
    return re.sub(r"\W", "", re.sub(r"_(\d+)_", r"\1", name)).lower()


def _is_called(name: str, user: str, directory: Directory) -> bool:
    """Whether the student with this number has this name, which Canvas writes with the last name first."""
    students = [directory.students[each] for each in _users(user, directory)]
    own = name_words(re.sub("[_-]", "", name))
    return any(
        own and name_words(_spelling(each.last_name + each.first_name).replace("_", "")) == own
        for each in students
    )


def _users(number: str, directory: Directory) -> set[str]:
    """A roster that has no column for Canvas's numbers may have them as its ids."""
    student = directory.students.get(number)
    return directory.numbered(number) or ({number} if student and not student.lms_id else set())


def sender(label: Label, directory: Directory) -> Sender:
    if label.anonymous:
        return the_one(directory.ever_aliased(label.text) or {f"anon-{label.text}"}, label.text)
    if not directory.students:
        return Sender(check_name(label.text, "a student's id"))
    fits = _users(label.text, directory)
    team = directory.team_spelt(label.name, _spelling) if label.name else None
    if not team or _is_called(label.name, label.text, directory):
        return the_one(fits, label.text, ADVICE)
    if fits and fits.isdisjoint(directory.teams[team.name]):
        raise UserError(
            f"Canvas has {min(fits)} in {team.name}, but the roster does not: import the teams again"
        )
    return team


def restore_names(folder: Path, uploaded: list[Path]) -> None:
    """Give `helpers-1.py` the name `helpers.py` again, unless the code asks for it by its numbered name.

    `uploaded` has the earliest first, so the latest file of a name gets it. Notebooks need no special name.
    """
    texts = []
    for path in files_in(folder):
        if path.suffix.lower() in (".ipynb", ".py"):
            with suppress(ValueError):
                texts += [cell["source"] for cell in read_work(path).cells]
    text = "\n".join(texts)
    for path in uploaded:
        original = path.with_name(REPEAT.sub("", path.name, count=1) or path.name)
        if original == path or path.suffix.lower() == ".ipynb" or not path.exists():
            continue
        # Code may build the name, as in f"table-{size}.json".
        is_asked_for = path.name in text or re.search(rf"""{re.escape(original.stem)}-[{{%*?'"]""", text)
        if is_asked_for and (original.exists() or original.name not in text):
            continue
        if is_asked_for:
            (shutil.copytree if path.is_dir() else shutil.copyfile)(path, original)
        elif original not in uploaded[uploaded.index(path) :]:
            if original.exists():
                original.rename(free_name(original))
            path.rename(original)


def wrote(table: Table) -> bool:
    """In another language, it is known by the rows of settings above the first student."""
    if "sisloginid" in table.columns or "sisuserid" in table.columns:
        return True
    first = table.row(min(table.lines)) if table.lines else {}
    return first.get(chosen("lms_id")) == "" and not value(first, "id")


def row(cells: Row) -> Row | None:
    """ID is Canvas's own number, and serves as the id only where the school's is missing."""
    cells = with_details(cells, lms_id=cells.get("id") or value(cells, "lms_id"))
    schools = value({key: text for key, text in cells.items() if key != "id"}, "id")
    login, name = value(cells, "login"), value(cells, "name")
    found = schools or login or value(cells, "email") or value(cells, "lms_id")
    if not found or is_test_student(name, login, schools):
        return None  # Points Possible, Manual Posting and the like have no ids
    return with_details(cells, id=found)


def is_test_student(name: str, login: str, sis_id: str) -> bool:
    """The made-up student of Canvas's Student View. Its name is translated, but its login has a form."""
    is_called_so = name.lower() in ("student, test", "test student")
    return not sis_id and (is_called_so or bool(re.fullmatch("[0-9a-f]{40}", login)))


def student_columns(student: Student) -> dict[str, str]:
    has_schools_id = student.last_name and student.id not in (student.lms_id, student.login)
    return {
        "Student": ", ".join(filter(None, (student.last_name, student.first_name))),
        "ID": student.lms_id or ("" if student.last_name else student.id),
        "SIS User ID": student.id if has_schools_id else "",
        "SIS Login ID": student.login,
        "Section": "",
    }


def finish_table(table: list[list[object]], out_of: dict[str, float]) -> None:
    table.insert(1, ["Points Possible", "", "", "", "", *out_of.values()])


def mark_columns(table: Table) -> list[MarkColumn]:
    """The row Points Possible is the one that has a name but no ids."""
    place_of_id = table.columns.get("id", table.columns.get(chosen("lms_id"), 0))
    points = next((each for each in table.lines.values() if each[0].strip() and not each[place_of_id]), None)
    return [
        MarkColumn(place, found[1], points[place] if points else "")
        for place, heading in enumerate(table.headings)
        if (found := re.fullmatch(r"(.+) \(\d+\)", heading.strip()))
    ]


def refuses_mark(_: Row, cell: str) -> str | None:
    return {"EX": "excused in Canvas", "N/A": "not given this assignment in Canvas"}.get(cell.strip().upper())


LMS = Lms(
    "canvas",
    origin=origin,
    has_loose_names=True,
    sender=sender,
    restore_names=restore_names,
    wrote=wrote,
    row=row,
    student_columns=student_columns,
    finish_table=finish_table,
    mark_columns=mark_columns,
    refuses_mark=refuses_mark,
    excused="EX",
    about_import=LATE_POLICY,
    renames_feedback=True,
)

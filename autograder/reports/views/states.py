"""Notices when course/state/ holds parts of two different states of the record.

That comes of a backup that was restored in part, or of two machines that sync one folder. To go on from
either part could lose the other's marks, so the kit stops.
"""

from pathlib import Path

from autograder.course import Course, UserError
from autograder.record.store import Record

# An empty file in here is named after the record's state. Copying an older backup over the folder, or syncing
# it with another machine's, leaves that file beside the other one.
MARKERS = "last-state"
CURE = (
    "If you have the newer course/state/, put it back whole. Otherwise stop JupyterLab and run "
    "`pegboard recover`, which goes on from the record as it is, and lists the marks that it lacks."
)


def check(course: Course, record: Record) -> None:
    for path in other_copies(course):
        raise UserError(
            f"{path.relative_to(course.root)} looks like a conflicted copy, "
            "from syncing, and may hold marks that "
            f"this course lacks. If it is a backup of yours, move it out of course/state/. {CURE}"
        )
    for path in markers(course):
        check_state(record, path.name, "course/state/")


def check_state(record: Record, state: str, view: str) -> None:
    """Refuse a view that was written from a state which the record has never had."""
    if state and not record.has_had(state):
        raise UserError(
            f"{view} was written from a newer record than {record.path}, or from another machine's. "
            f"So the record may lack hand-ins and marks. {CURE}"
        )


def note(course: Course, record: Record) -> None:
    """Call it when facts have been saved."""
    latest = course.state / MARKERS / record.state
    if not latest.exists():
        latest.parent.mkdir(exist_ok=True)
        latest.touch()
        for path in markers(course):
            if path != latest and record.has_had(path.name):
                path.unlink()


def markers(course: Course) -> list[Path]:
    return sorted(
        path for path in course.state.glob(f"{MARKERS}/[0-9]*-*") if len(path.name.partition("-")[2]) == 16
    )


def other_copies(course: Course) -> list[Path]:
    """Databases beside the record's and the gradebook, under names such as "facts (conflicted copy).db"."""
    return sorted([*course.record.glob("facts?*.db"), *course.state.glob("gradebook?*.db")])

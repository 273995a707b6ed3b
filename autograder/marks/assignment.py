"""What the rules need to know of an assignment."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from zoneinfo import ZoneInfo

from autograder.course.settings import Settings, Terms
from autograder.notebooks.cells import Notebook, grade_id, is_answer, role


@dataclass(frozen=True)
class Assignment:
    name: str
    # By notebook, then by cell: its points, or None for an answer that only takes a comment.
    points: dict[str, dict[str, float | None]]
    terms: Terms
    zone: ZoneInfo | None
    grace: timedelta = timedelta()
    slip_days: int = 0  # that each student has for the whole course
    earlier: tuple["Assignment", ...] = ()  # those that have first call on the slip days, in order

    @classmethod
    def of(
        cls,
        name: str,
        released: dict[str, Notebook],
        settings: Settings,
        earlier: Iterable["Assignment"] = (),
    ) -> "Assignment":
        points: dict[str, dict[str, float | None]] = {notebook: {} for notebook in released}
        for notebook, lesson in released.items():
            for cell in lesson["cells"]:
                if role(cell).get("grade") or role(cell).get("task"):
                    points[notebook][grade_id(cell)] = float(role(cell)["points"])
                elif is_answer(cell):
                    points[notebook][grade_id(cell)] = None
        course = settings.course
        grace = timedelta(minutes=course.grace_minutes)
        return cls(
            name, points, settings.terms(name), course.timezone, grace, course.slip_days, tuple(earlier)
        )

    @property
    def has_lesson(self) -> bool:
        """An oral or a paper exam has none, and so has no hand-ins either."""
        return self.terms.points is None

    @property
    def has_teams(self) -> bool:
        return self.terms.teams and self.has_lesson

    @property
    def lateness_costs(self) -> bool:
        return bool(self.terms.late_penalty or self.terms.cutoff)

    @property
    def out_of(self) -> float:
        return self.terms.points or sum(
            each or 0 for cells in self.points.values() for each in cells.values()
        )


def due_before(name: str, settings: Settings) -> list[str]:
    """The assignments that a student's slip days go to before they go to this one."""
    order = sorted(
        (terms.due, other)
        for other, terms in settings.assignments.items()
        if terms.due and terms.late_penalty
    )
    names = [other for _, other in order]
    return names[: names.index(name)] if settings.course.slip_days and name in names else []

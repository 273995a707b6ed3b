"""The settings in course.toml. A wrong one is named."""

import math
import re
import tomllib
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from autograder.course.errors import UserError
from autograder.course.games import Games
from pegboard.referee import Limits
from pegboard.rules import MOST_COLORS, MOST_PEGS, check_size
from pegboard.textfiles import read_text

MARKS_CELL = "tournament"  # the task cell that the tournament's final fills in
CANVAS_TOKEN = "CANVAS_TOKEN"  # the environment variable that holds it
LOOPBACK = ("localhost", "127.0.0.1", "::1")


def parse_time(value: object) -> datetime:
    """A date and a time of day. A bare date could mean its start or its end, so it is refused."""
    if isinstance(value, datetime):
        return value
    if isinstance(value, str) and re.match(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d", value):
        return datetime.fromisoformat(re.sub(r" ?(UTC|Z)$", "+00:00", value.strip()))
    raise UserError(f"write a date and a time, as in 2027-02-01T23:59:00, not {value}")


def in_utc(time: datetime, zone: ZoneInfo | None) -> datetime:
    """The moment that a time stands for. One without an offset is in the course's time zone."""
    if time.tzinfo is None:
        if zone is None:
            raise UserError(f"{time} needs an offset, or a timezone under [course] in course.toml")
        if time.replace(tzinfo=zone).utcoffset() != time.replace(tzinfo=zone, fold=1).utcoffset():
            raise UserError(f"the clocks of {zone} change at {time}: add an offset, such as -05:00")
        time = time.replace(tzinfo=zone)
    return time.astimezone(UTC)


def check_sizes(sizes: list[str]) -> list[str]:
    for size in sizes:
        if not re.fullmatch("[0-9]+x[0-9]+", size) or sizes.count(size) > 1:
            raise UserError(f'write each size once, as in "10x16", not {size!r}')
        check_size(*map(int, size.split("x")))
    return sizes


Time = Annotated[datetime, BeforeValidator(parse_time)]
Sizes = Annotated[list[str], Field(min_length=1), AfterValidator(check_sizes)]
Challenge = Literal["fixed", "scalability", "learning"]
BeforeDue = Literal["nothing", "points", "feedback"]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, strict=True)


class About(Section):
    id: str = Field(default="pegboard", pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$")
    timezone: ZoneInfo | None = None
    grace_minutes: float = Field(default=0, ge=0, le=24 * 60)
    slip_days: int = Field(default=0, ge=0)


class Grading(Section):
    cpu: float = Field(default=5, ge=1)
    elapsed: float = Field(default=30, ge=1)
    memory_mb: int = Field(default=1024, ge=128)
    workers: int = Field(default=0, ge=0)
    unconfined: list[str] | bool = []  # the assignments that may run unconfined; true: any that must

    @property
    def listed_as_unconfined(self) -> list[str]:
        return self.unconfined if isinstance(self.unconfined, list) else []


class Terms(Section):
    teams: bool = False
    due: Time | None = None
    late_penalty: float = Field(default=0, ge=0, le=100)
    cutoff: Time | None = None
    sections: dict[str, Time] = {}  # a section's own due time
    extensions: dict[str, Time] = {}  # a student's own due time
    points: float | None = Field(default=None, gt=0)  # of an assignment that has no lesson, such as an oral
    quiz: float = Field(default=0, ge=0, le=100)  # the percentage of the mark that depends on the quiz

    @property
    def has_deadline(self) -> bool:
        return bool(self.due or self.cutoff)

    def cutoff_for(self, due: datetime | None) -> datetime | None:
        """The cutoff of someone with this due time. A later due time moves the cutoff by as much."""
        if not (self.cutoff and due):
            return self.cutoff
        return self.cutoff + max(due - (self.due or self.cutoff), timedelta())

    def settle(self, zone: ZoneInfo | None) -> None:
        """Put every time in UTC, and see that they make sense together."""
        self.due, self.cutoff = (time and in_utc(time, zone) for time in (self.due, self.cutoff))
        self.sections = {section: in_utc(time, zone) for section, time in self.sections.items()}
        self.extensions = {student: in_utc(time, zone) for student, time in self.extensions.items()}
        if self.points and (self.has_deadline or self.quiz):
            raise UserError("an assignment with points has no hand-ins, so it takes no due time or quiz")
        if self.late_penalty and not self.due:
            raise UserError("late_penalty needs a due time")
        if self.sections and not self.has_deadline:
            raise UserError("sections needs a due time for the rest of the class")
        if self.due and self.cutoff and self.cutoff < self.due:
            raise UserError("cutoff is before due")
        for student, time in self.extensions.items():
            if time < min([self.due or self.cutoff or time, *self.sections.values()]):
                raise UserError(f"the extension for {student} ends before the assignment is due")


class GameLimits(Section):
    cpu: float = Field(default=Limits.cpu, ge=0)
    elapsed: float = Field(default=Limits.elapsed, gt=0)
    guesses: int = Field(default=Limits.guesses, gt=0)
    prepare: float = Field(default=Limits.prepare, gt=0)
    forfeit_after: int = Field(default=5, ge=1)

    def for_referee(self) -> Limits:
        return Limits(**self.model_dump(exclude={"forfeit_after"}))


class FixedSize(Section):
    pegs: int = Field(default=8, ge=1, le=MOST_PEGS)
    colors: int = Field(default=8, ge=1, le=MOST_COLORS)
    codes: int = Field(default=100, ge=1, le=100_000)


class Learning(FixedSize):
    codes: int = Field(default=25, ge=1, le=100_000)  # from each test chooser
    samples: int = Field(default=1000, ge=1, le=20_000)


class Scalability(Section):
    sizes: Sizes = ["10x10", "12x8", "10x16", "16x16", "30x12", "20x40", "50x50", "100x100"]
    codes: int = Field(default=5, ge=1, le=1000)
    to_pass: int = Field(default=4, ge=1)

    @model_validator(mode="after")
    def _can_be_passed(self) -> Self:
        if self.to_pass > self.codes:
            raise UserError("to_pass is more than codes")
        return self


class Live(Section):
    finalists: int = Field(default=6, ge=1)
    fixed_codes: int = Field(default=20, ge=1, le=100_000)
    sizes: Sizes = ["10x10", "20x40", "50x50", "100x100"]
    learning_codes: int = Field(default=5, ge=1, le=100_000)


class Tournament(Section):
    assignment: str = "06-project"
    challenges: list[Challenge] = Field(default=["fixed", "scalability", "learning"], min_length=1)
    guests: list[Literal["every_code", "first_consistent", "colors_first", "staff"]] = []
    dask: str = ""
    limits: GameLimits = GameLimits()
    fixed: FixedSize = FixedSize()
    scalability: Scalability = Scalability()
    learning: Learning = Learning()
    live: Live = Live()


class Gradescope(Section):
    before_due: BeforeDue = "nothing"
    minutes: float = Field(default=10, gt=0, le=40)
    memory_mb: int = Field(default=768, ge=384)
    packages: list[str] = []
    fixed_codes: int = Field(default=30, ge=1)
    learning_codes: int = Field(default=10, ge=1)  # from each test chooser


def check_canvas_address(url: str) -> str:
    """The token goes there, so it must be sent in private."""
    parts = urlsplit(url)
    is_private = parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in LOOPBACK)
    if not (is_private and parts.hostname) or parts.username or parts.path.strip("/") or parts.query:
        raise UserError('write only the site\'s address, with HTTPS, as in "https://canvas.example.edu"')
    return f"{parts.scheme}://{parts.netloc.lower()}"


class Canvas(Section):
    url: Annotated[str, AfterValidator(check_canvas_address)]
    course: int = Field(gt=0)
    assignments: dict[str, int] = {}  # Canvas's number for each


class Settings(Section):
    course: About = About()
    grading: Grading = Grading()
    games: Games = Games()
    assignments: dict[str, Terms] = {}
    tournament: Tournament = Tournament()
    gradescope: Gradescope = Gradescope()
    canvas: Canvas | None = None

    def terms(self, assignment: str) -> Terms:
        return self.assignments.get(assignment, Terms())

    def last_moment(self, assignment: str) -> datetime | None:
        """Until when anyone can hand in for marks, by the dates here. None if the assignment has no dates.

        Without a cutoff, that is when the slip days are spent and the penalty has reached the whole mark.
        """
        terms = self.terms(assignment)
        if not (usual := terms.due or terms.cutoff):
            return None
        due = max([usual, *terms.sections.values(), *terms.extensions.values()])
        days = self.course.slip_days + math.ceil(100 / terms.late_penalty) - 1 if terms.late_penalty else 0
        last = terms.cutoff_for(due) or due + timedelta(days=min(days, 3650))
        return last + timedelta(minutes=self.course.grace_minutes)

    @model_validator(mode="after")
    def _settle_deadlines(self) -> Self:
        for name, terms in self.assignments.items():
            try:
                terms.settle(self.course.timezone)
            except ValueError as error:
                raise UserError(f"assignments.{name}: {error}") from None
        return self


def read_settings(path: Path) -> Settings:
    try:
        return Settings.model_validate(tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path.name}: {error}") from None
    except ValidationError as error:
        lines = []
        for each in error.errors():
            what = "there is no such setting" if each["type"] == "extra_forbidden" else each["msg"]
            parts = path.name, ".".join(map(str, each["loc"])), what.removeprefix("Value error, ")
            lines.append(": ".join(filter(None, parts)))
        raise UserError("\n".join(lines)) from None

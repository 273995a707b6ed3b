"""Fixes an event's entries, codes and limits at its first play, in event.json."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path

from pydantic import field_validator

from autograder.course import Course
from autograder.course.digests import digest
from autograder.course.stored import Stored
from autograder.grading.confinement import require_confinement
from autograder.tournament import entries
from autograder.tournament.entries import Entrant
from autograder.tournament.marks import DRY_RUN, FINAL
from autograder.tournament.programme import Round, programme
from autograder.tournament.roll import Roll
from autograder.tournament.sides import Side
from pegboard import Limits
from pegboard.given import BASELINES, PROGRAMME


class FrozenEvent(Stored):
    """What event.json holds."""

    time: str
    digest: str  # of the entries
    entrants: list[Entrant]
    rounds: dict[str, list[Round]]  # of the "full" programme and the "live" one
    limits: Limits
    forfeit_after: int
    finalists: int
    lookalikes: list[str]
    sides: list[Side] = []  # as they were then, if marks or a waiting entry depend on that
    facts: int = 0  # how many the record had then

    @field_validator("entrants")
    @classmethod
    def _numbered(cls, entrants: list[Entrant]) -> list[Entrant]:
        return [replace(each, number=number) for number, each in enumerate(entrants, start=1)]

    @property
    def waiting(self) -> dict[str, str]:
        """Why each entry that waits for a person's decision can't be played yet."""
        return {each.name: each.doubt for each in self.entrants if each.doubt}


def freeze(
    course: Course, name: str, folder: str | Path | None, file: Path, say: Callable[[str], None]
) -> None:
    """An event that is frozen already only takes in the entries that were waiting for a person to decide."""
    if not file.exists():
        require_confinement(course, course.settings.tournament.assignment)
        _frozen_now(course, name, folder).write(file)
        return
    if (frozen := FrozenEvent.read(file)).waiting:
        frozen = _with_settled_entries(course, frozen)
        frozen.write(file)
    notice = f"{name} keeps its entries, sizes and limits as they were on {frozen.time}."
    with suppress(ValueError, OSError):  # the entries that it was made from may be gone
        if _contents(entries.entrants(course, folder)) != _contents(frozen.entrants):
            notice += " The entries have changed since: to play the new ones, use another name."
    say(notice)


def _frozen_now(course: Course, name: str, folder: str | Path | None) -> FrozenEvent:
    from autograder.tournament.lookalikes import lookalikes  # slow to load

    rules, entrants = course.settings.tournament, entries.entrants(course, folder)
    # With other entries come other codes, so a deleted event's codes are of no use to anyone.
    entries_digest = digest(repr(asdict(each)) for each in entrants if not each.guest)
    purpose = f"{name} {entries_digest}"
    roll = Roll.of(course) if name in (DRY_RUN, FINAL) or any(each.doubt for each in entrants) else None
    return FrozenEvent(
        time=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        digest=entries_digest,
        entrants=sorted(entrants, key=lambda each: (each.guest, course.seed_for(f"{purpose} {each.name}"))),
        rounds={part: programme(course, purpose, part == "live") for part in ("full", "live")},
        limits=rules.limits.for_referee(),
        forfeit_after=rules.limits.forfeit_after,
        finalists=rules.live.finalists,
        lookalikes=lookalikes(course, entrants),
        sides=roll.sides if roll else [],
        facts=len(roll.facts) if roll else 0,
    )


def _with_settled_entries(course: Course, frozen: FrozenEvent) -> FrozenEvent:
    from autograder.tournament.lookalikes import lookalikes

    sides = {side.name: side for side in frozen.sides}
    entrants = [
        entries.collected_by(course, sides[each.name], frozen.facts) if each.doubt else each
        for each in frozen.entrants
    ]
    return frozen.model_copy(update={"entrants": entrants, "lookalikes": lookalikes(course, entrants)})


def _contents(entrants: list[Entrant]) -> list[str]:
    """What the entries hold, whatever their teams are called now."""
    contents = []
    for program in [each.program for each in entrants if each.program and not each.guest]:
        own = [data for name, data in sorted(program.files.items()) if not _is_given(name)]
        contents.append(digest([program.source, *own]))
    return sorted(contents)


def _is_given(name: str) -> bool:
    return name in (BASELINES, PROGRAMME) or Path(name).match("test-*.txt")

"""Fixes an event's entries, codes and limits at its first play, in event.json."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from autograder.course import Course, stored
from autograder.course.digests import digest
from autograder.grading.confinement import require_confinement
from autograder.tournament import entries
from autograder.tournament.entries import Entrant
from autograder.tournament.marks import DRY_RUN, FINAL
from autograder.tournament.programme import programme
from autograder.tournament.roll import Roll
from autograder.tournament.sides import Side
from pegboard.given import BASELINES, PROGRAMME


def freeze(
    course: Course, name: str, folder: str | Path | None, file: Path, say: Callable[[str], None]
) -> None:
    """An event that is frozen already only takes in the entries that were waiting for a person to decide."""
    if not (frozen := stored.load(file)):
        require_confinement(course, course.settings.tournament.assignment)
        stored.save(file, _frozen_now(course, name, folder))
        return
    if any(data.get("doubt") for data in frozen["entrants"]):
        frozen = _with_settled_entries(course, frozen)
        stored.save(file, frozen)
    notice = f"{name} keeps its entries, sizes and limits as they were on {frozen['time']}."
    with suppress(ValueError, OSError):  # the entries that it was made from may be gone
        if _contents(entries.entrants(course, folder)) != _contents(entrants_in(frozen)):
            notice += " The entries have changed since: to play the new ones, use another name."
    say(notice)


def entrants_in(frozen: dict[str, Any]) -> list[Entrant]:
    return [Entrant.from_data(data, number) for number, data in enumerate(frozen["entrants"], start=1)]


def _frozen_now(course: Course, name: str, folder: str | Path | None) -> dict[str, Any]:
    from autograder.tournament.lookalikes import lookalikes  # slow to load

    rules, entrants = course.settings.tournament, entries.entrants(course, folder)
    # With other entries come other codes, so a deleted event's codes are of no use to anyone.
    entries_digest = digest(repr(each.to_data()) for each in entrants if not each.guest)
    purpose = f"{name} {entries_digest}"
    rounds = {part: programme(course, purpose, part == "live") for part in ("full", "live")}
    order = sorted(entrants, key=lambda each: (each.guest, course.seed_for(f"{purpose} {each.name}")))
    frozen = {
        "time": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        "digest": entries_digest,
        "entrants": [each.to_data() for each in order],
        "rounds": {part: [asdict(each) for each in found] for part, found in rounds.items()},
        "limits": asdict(rules.limits.for_referee()),
        "forfeit_after": rules.limits.forfeit_after,
        "finalists": rules.live.finalists,
        "lookalikes": lookalikes(course, entrants),
    }
    if name in (DRY_RUN, FINAL) or any(each.doubt for each in entrants):
        roll = Roll.of(course)
        frozen |= {"sides": [asdict(side) for side in roll.sides], "facts": len(roll.facts)}
    return frozen


def _with_settled_entries(course: Course, frozen: dict[str, Any]) -> dict[str, Any]:
    from autograder.tournament.lookalikes import lookalikes

    sides = {data["name"]: Side.from_data(data) for data in frozen["sides"]}
    entrants = [
        entries.collected_by(course, sides[each.name], frozen["facts"]) if each.doubt else each
        for each in entrants_in(frozen)
    ]
    return frozen | {
        "entrants": [each.to_data() for each in entrants],
        "lookalikes": lookalikes(course, entrants),
    }


def _contents(entrants: list[Entrant]) -> list[str]:
    """What the entries hold, whatever their teams are called now."""
    contents = []
    for program in [each.program for each in entrants if each.program and not each.guest]:
        own = [data for name, data in sorted(program.files.items()) if name not in (BASELINES, PROGRAMME)]
        contents.append(digest([program.source, *own]))
    return sorted(contents)

"""Puts one student's files together into the hand-in that counts."""

import json
import re
import shutil
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from autograder.grading import lateness
from autograder.grading.handins import Handin, files_in, look_through
from autograder.lms.archives import ONE_HANDIN, Allowance, check_size, free_name, unpack
from autograder.lms.download import File
from autograder.lms.layouts import RECEIPT
from autograder.settings import in_utc, parse_time

DEEPEST_ZIP = 3


class Times(NamedTuple):
    """A student's times in one download, as it gives them: some LMSs leave the zone out."""

    counted: datetime | None  # of the hand-in
    passed_over: list[datetime]  # of attempts that would count under other deadlines
    every: list[datetime]


def assemble(handin: Handin, files: list[File], folder: Path) -> Times:
    """Fill the folder with the last attempt before the cutoff.

    A notebook that this attempt lacks is taken from the last one before it that has it. The hand-in's time
    is that of the last attempt that gave any of the work.
    """
    course, own = handin.course, lateness.deadlines(handin.course, handin.assignment, handin.student)

    def too_late(attempt: list[File]) -> bool:
        return lateness.is_past_cutoff(own, lateness.moment(_time(handin, attempt), course))

    def lacking() -> list[str]:
        return [
            name for name, found in look_through(folder, course, handin.assignment).work.items() if not found
        ]

    attempts = _attempts(files)
    latest, *earlier = [each for each in attempts if not too_late(each)] or attempts
    _lay_out(latest, folder)
    counted = latest
    for number, attempt in enumerate(earlier, start=1):
        if names := lacking():
            _borrow(handin, attempt, names, folder, folder.with_name(f"{folder.name}-{number}"))
            if len(names) == len(course.released(handin.assignment)) and lacking() != names:
                counted = attempt
    for file in files:
        if not file.fate:
            file.settle(
                "ignored", "an attempt after the cutoff" if too_late([file]) else "another attempt counts"
            )
    _name_properly(handin, folder)
    before = attempts[attempts.index(counted) + 1 :]
    others = [each for each in attempts if each in before or (each is not counted and too_late(each))]
    return Times(
        _time(handin, counted),
        *([time for each in some if (time := _time(handin, each))] for some in (others, attempts)),
    )


def _attempts(files: list[File]) -> list[list[File]]:
    """The files of each attempt, the last first. Blackboard's receipt for a bare comment is no attempt."""
    by_time: dict[datetime | None, list[File]] = {}
    for file in sorted(
        _without_replaced_uploads(files), key=lambda file: str(file.origin.time), reverse=True
    ):
        by_time.setdefault(file.origin.time, []).append(file)
    attempts = list(by_time.values())
    return [each for each in attempts if any(str(file.origin.inside) != RECEIPT for file in each)] or attempts


def _time(handin: Handin, attempt: list[File]) -> datetime | None:
    """Only the instructor's own folders are trusted with a timestamp.txt: a student could upload one."""
    time, settings = attempt[0].origin.time, handin.course.settings
    for file in attempt:
        if file.origin.layout == "folder" and str(file.origin.inside) == "timestamp.txt":
            time = parse_time(file.path.read_text(encoding="utf-8-sig").strip())
    if time and not settings.course.timezone and settings.terms(handin.assignment).has_deadline:
        return in_utc(time, None)  # which refuses a time without an offset
    return time


def _without_replaced_uploads(files: list[File]) -> list[File]:
    """Canvas calls a second upload of lingo.ipynb lingo-1.ipynb."""
    latest = {}
    for file in sorted(files, key=lambda file: file.origin.upload):
        name = re.sub(r"-\d+(?=\.\w+$)", "", str(file.origin.inside)) if file.origin.upload else file.name
        latest[name] = file
    return list(latest.values())


def _lay_out(attempt: list[File], folder: Path) -> None:
    check_size("the hand-in", [file.path.stat().st_size for file in attempt], ONE_HANDIN)
    folder.mkdir(parents=True)
    for file in attempt:
        if str(file.origin.inside) == "timestamp.txt":
            trusted = file.origin.layout == "folder"
            file.settle("placed" if trusted else "ignored", "a time, not work")
            continue
        target = free_name(folder / file.origin.inside)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file.path, target)
        file.settle("placed", _unpack_all(target, folder) or str(target.relative_to(folder)))


def _unpack_all(path: Path, folder: Path, depth: int = 1) -> str:
    """Replace a zip by a folder of its files, and say what became of it. A refused one stays as it is."""
    if path.suffix.lower() != ".zip":
        return ""
    if depth > DEEPEST_ZIP:
        return f"left packed: zips are nested more than {DEEPEST_ZIP} deep"
    sizes = [each.stat().st_size for each in folder.rglob("*") if each.is_file()]
    left = Allowance(ONE_HANDIN.files - len(sizes), ONE_HANDIN.megabytes - sum(sizes) // 10**6)
    into = free_name(path.with_suffix(""))
    try:
        unpack(path, into, left)
    except ValueError as error:
        shutil.rmtree(into, ignore_errors=True)
        return f"left packed: {error}"
    path.unlink()
    refusals = [
        why for inner in files_in(into) if (why := _unpack_all(inner, folder, depth + 1)).startswith("left")
    ]
    return refusals[0] if refusals else f"unpacked into {into.relative_to(folder)}"


def _borrow(handin: Handin, attempt: list[File], lacking: list[str], folder: Path, scratch: Path) -> None:
    _lay_out(attempt, scratch)
    contents = look_through(scratch, handin.course, handin.assignment)
    wanted = {work.path for name in lacking for work in contents.work[name]}
    for path in wanted:
        target = free_name(folder / "earlier-attempt" / path.name)
        target.parent.mkdir(exist_ok=True)
        shutil.copyfile(path, target)
    for file in attempt:
        used = any(
            path.is_relative_to((scratch / file.origin.inside).with_suffix(""))
            or path == scratch / file.origin.inside
            for path in wanted
        )
        file.settle(*("placed", "from an earlier attempt, as the last one lacks it") if used else ("", ""))
    shutil.rmtree(scratch)


def _name_properly(handin: Handin, folder: Path) -> None:
    """nbgrader's own commands look for the released names, so work under another name gets a copy."""
    for name, found in look_through(folder, handin.course, handin.assignment).work.items():
        proper = folder / f"{name}.ipynb"
        if len(found) == 1 and not proper.exists():
            if found[0].path.suffix == ".ipynb":
                shutil.copyfile(found[0].path, proper)
            else:
                cells = [
                    {key: value for key, value in cell.items() if key != "id"} for cell in found[0].cells
                ]
                notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
                proper.write_text(json.dumps(notebook), encoding="utf-8")

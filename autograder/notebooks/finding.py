"""Finds each notebook's work among the files of a hand-in, by what they hold rather than by their names."""

import re
from dataclasses import dataclass
from pathlib import Path

from autograder.notebooks.cells import Notebook, answer_name, grade_id, is_answer
from autograder.notebooks.files import files_in
from autograder.notebooks.handed_out import HandedOut
from autograder.notebooks.reading import Work, read_work

READABLE = (".ipynb", ".py", ".json", ".txt", "")
HARMLESS = (".txt", ".md", ".png", ".jpg", ".jpeg", ".csv")  # files that are not somebody's lost work


@dataclass(frozen=True)
class Contents:
    work: dict[str, list[Work]]  # for each notebook, the files that may hold it
    unclaimed: dict[Path, str]  # files that may be lost work, each with what is wrong with it
    damaged: bool  # one of those is a notebook or a zip that can't be read

    def why_not_found(self, name: str) -> str:
        reasons = "; ".join(list(self.unclaimed.values())[:3])
        return f"{name}.ipynb was not found: {reasons}" if reasons else f"{name}.ipynb was not found"


def look_through(
    folder: Path, released: dict[str, Notebook], handed_out: HandedOut | None = None
) -> Contents:
    """A file that the kit handed out, for any assignment, is nobody's work."""
    handed_out = handed_out or HandedOut()
    readable: list[Work] = []
    unclaimed: dict[Path, str] = {}
    paths = [path for path in files_in(folder) if not handed_out.includes(path)]
    paths.sort(key=lambda path: (path.suffix.lower() != ".ipynb", len(path.parts)))
    for path in paths:
        if path.suffix.lower() not in HARMLESS:
            unclaimed[path] = f"{path.name} holds none of the work"
    for path in [path for path in paths if path.suffix.lower() in READABLE]:
        try:
            readable.append(read_work(path))
        except ValueError as error:
            unclaimed[path] = str(error)
    other_lessons = {each.path for each in readable if handed_out.is_another_lesson(each, released)}
    readable = [each for each in readable if each.path not in other_lessons]
    for path in unclaimed:
        if path.suffix.lower() not in READABLE:
            unclaimed[path] = f"{path.name} can't be read as a notebook"
    work = {name: [each for each in readable if holds(each, name, released)] for name in released}
    spare = [each for each in readable if not any(each in found for found in work.values())]
    for name in released:
        named = [each for each in spare if name.lower() in each.path.name.lower() and each.path in unclaimed]
        work[name] = _distinct(work[name] or named, folder / f"{name}.ipynb")
    claimed = {each.path for each in readable if each not in spare} | {
        each.path for found in work.values() for each in found
    }
    if claimed:  # by itself, another lesson's notebook means that the wrong file was sent
        claimed |= other_lessons
    unread = unclaimed.keys() - {each.path for each in readable} - other_lessons
    damaged = any(path.suffix.lower() in (".ipynb", ".zip") for path in unread)
    return Contents(work, {path: why for path, why in unclaimed.items() if path not in claimed}, damaged)


def looks_like_answer(source: str, name: str) -> bool:
    """By its text, so that an answer with a syntax error is found too."""
    return bool(
        name
        and name in source
        and re.search(rf"^\s*(class|def)\s+{name}\b|^{name}\s*=", source, re.MULTILINE)
    )


def holds(work: Work, name: str, released: dict[str, Notebook]) -> bool:
    """A file that is named after another notebook is not claimed for what that one has too."""
    titles = [each for each in released if each.lower() in work.path.name.lower()]
    titles = [each for each in titles if not any(each in other for other in titles if other != each)]
    answers = [cell for cell in released[name]["cells"] if is_answer(cell)]
    alike = [cell for each in titles if name not in titles for cell in released[each]["cells"]]
    ids = {*map(grade_id, answers)} - {*map(grade_id, alike)}
    if any(grade_id(cell) in ids for cell in work.cells):
        return True
    text, others_text = ("\n".join(cell["source"] for cell in cells) for cells in (work.cells, alike))
    return any(
        looks_like_answer(text, each) and not looks_like_answer(others_text, each)
        for each in map(answer_name, answers)
    )


def _distinct(found: list[Work], proper: Path) -> list[Work]:
    """One of each, the properly named one first. If that is only a copy, the original counts."""
    by_text: dict[tuple[str, ...], Work] = {}
    for work in sorted(found, key=lambda work: work.path != proper):
        text = tuple(cell["source"] for cell in work.cells)
        if text not in by_text or by_text[text].path == proper:
            by_text[text] = work
    return list(by_text.values())

"""Knows the files that a course has handed out, when they come back among a student's own."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from autograder.notebooks.cells import Cell, Notebook, grade_id
from autograder.notebooks.reading import Work
from autograder.notebooks.released import read_lesson
from pegboard.given import SEAL
from pegboard.variant import VARIANT


@dataclass(frozen=True)
class HandedOut:
    folder: Path | None = None  # the course's assignments/. Without it, only generated files are known.

    def includes(self, path: Path) -> bool:
        """Whether this is a script or module that came with a handout, as it came."""
        if path.suffix != ".py":
            return path.name == VARIANT
        text = _text(path)
        return text.startswith(SEAL.encode()) or text in self._scripts

    def is_another_lesson(self, work: Work, released: dict[str, Notebook]) -> bool:
        """Whether its cells are more like another assignment's notebook than any of the `released` ones."""
        ids = _ids(work.cells)
        own = max((_likeness(ids, _ids(lesson["cells"])) for lesson in released.values()), default=0)
        return (
            own < 1
            and work.path.stem not in released
            and any(_likeness(ids, other) > own for other in self._lessons)
        )

    @cached_property
    def _scripts(self) -> set[bytes]:
        return set(map(_text, self.folder.glob("*/**/*.py"))) - {b""} if self.folder else set()

    @cached_property
    def _lessons(self) -> list[set[str]]:
        return (
            [_ids(read_lesson(path)["cells"]) for path in self.folder.glob("*/*.ipynb")]
            if self.folder
            else []
        )


def _ids(cells: list[Cell]) -> set[str]:
    return set(map(grade_id, cells)) - {""}


def _likeness(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other) if one else 0


def _text(path: Path) -> bytes:
    return path.read_bytes().replace(b"\r\n", b"\n").strip()

"""Which cell of a notebook is the player. The dry run, the experiments and the tournament all ask here."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from pegboard.given import PROGRAMME, damaged, read_given
from pegboard.running.graded_code import IMPORTS, defines, readable, split_off_lesson

SEVERAL_PLAYERS = "Warning: more than one cell defines solve."
LOOKS_LIKE_PLAYER = re.compile(r"^\s*def\s+solve\b|^solve\s*=", re.MULTILINE)  # even with a syntax error


@dataclass(frozen=True)
class Cell:
    source: str
    is_code: bool
    id: str
    role: dict[str, Any]  # nbgrader's metadata

    @classmethod
    def of(cls, data: dict[str, Any]) -> Self:
        """From a cell as a notebook's file holds it."""
        role = (data.get("metadata") or {}).get("nbgrader") or {}
        return cls("".join(data["source"]), data["cell_type"] == "code", data.get("id", ""), dict(role))


@dataclass(frozen=True)
class Template:
    """What the assignment gave every team."""

    grade_id: str = ""  # of the answer cell for `solve`
    cell_id: str = ""
    stub: str = ""  # that cell as it was handed out
    other_stubs: Sequence[str] = ()  # of the notebook's other answer cells
    lesson: Sequence[str] = ()  # the code cells that are not answers
    files: dict[str, str] = field(default_factory=dict, repr=False)  # such as baselines.py

    @classmethod
    def inferred(cls, cells: Sequence[Cell]) -> Self:
        """As much as a notebook says about its own origin, for one that has been moved from its handout."""
        for cell in cells:
            if cell.role.get("solution") and LOOKS_LIKE_PLAYER.search(cell.source):
                return cls(cell.role.get("grade_id", ""), cell.id, cell.source if _is_untouched(cell) else "")
        return cls()

    @classmethod
    def beside(cls, notebook: Path) -> Self | None:
        """The template in the programme's file, if the notebook's folder has one."""
        path = notebook.with_name(PROGRAMME)
        if not path.is_file():
            return None
        try:
            return cls(**read_given(path)["template"])
        except (KeyError, TypeError) as error:
            raise damaged(path, error) from None


@dataclass(frozen=True)
class Selection:
    """The cells from which a player is made."""

    sources: list[str]  # the last is only for names that no other cell defines
    answer: int  # the index of the one with `solve`
    is_blank: bool  # the team has written no `solve`
    warning: str | None


def select_player(cells: Sequence[Cell], template: Template) -> Selection:
    """The answer cell plays if the team has written in it. Otherwise their last cell with a `solve` does."""
    stubs = {text.strip() for text in (template.stub, *template.other_stubs)}
    given = stubs | {text.strip() for text in template.lesson} | {""}
    copies = _copies_of_answer(cells, template)
    own = [index for index in reversed(range(len(cells))) if cells[index].source.strip() not in given]
    written = [index for index in own if index in copies]
    elsewhere = [index for index in own if index not in copies and cells[index].is_code]
    as_text = [index for index in own if index not in copies and not cells[index].is_code]
    working = [index for index in written + elsewhere + as_text if defines(cells[index].source, "solve")]
    attempts = [index for index in written + elsewhere if LOOKS_LIKE_PLAYER.search(cells[index].source)]
    stub = [index for index, cell in enumerate(cells) if cell.source.strip() == template.stub.strip() != ""]
    if not (candidates := working or attempts or written or stub):
        raise ValueError("no cell defines solve")
    answer = candidates[0]

    sources = [cell.source if cell.is_code and cell.source.strip() not in stubs else "" for cell in cells]
    # What the team's own cells define replaces the helpers of an unused stub, wherever those cells stand.
    fallback = template.stub if stub and answer not in stub + copies else ""
    lesson, sources[answer] = split_off_lesson(cells[answer].source, template.lesson)
    fallback = "\n".join([lesson, fallback])
    imports = [
        each.text for text in template.lesson for each in readable(text) if isinstance(each.node, IMPORTS)
    ]
    rivals = [index for index in attempts if cells[index].source != cells[answer].source]
    warning = None
    if rivals or (answer in own and answer not in copies and stub):
        warning = _warning(answer, answer in copies, rivals)
    return Selection([fallback, *sources, "\n".join(imports)], answer + 1, answer not in own, warning)


def _copies_of_answer(cells: Sequence[Cell], template: Template) -> list[int]:
    """The answer cell, by nbgrader's id or else by Jupyter's. A pasted copy keeps the first of these."""
    if not template.grade_id:
        return []
    by_role = [index for index, cell in enumerate(cells) if cell.role.get("grade_id") == template.grade_id]
    return by_role or [index for index, cell in enumerate(cells) if cell.id and cell.id == template.cell_id]


def _warning(answer: int, is_answer_cell: bool, rivals: list[int]) -> str:
    played = f"cell {answer + 1} from the top"
    if is_answer_cell:
        played = f"the answer cell ({played})"
    if not rivals:
        return f"The one in {played} plays, because the answer cell is as you got it."
    others = " and ".join(f"cell {index + 1}" for index in sorted(rivals))
    return f"The one in {played} plays, and not the one in {others}. Keep only the one that you mean."


def _is_untouched(cell: Cell) -> bool:
    """nbgrader stamps each cell that it releases with a checksum of its text and its role."""
    role = cell.role
    parts = [cell.source, "code", bool(role.get("grade")), True, False, role.get("grade_id")]
    if role.get("grade"):
        parts.append(float(role.get("points", 0)))
    text = "".join(map(str, parts)).encode(errors="replace")
    return hashlib.md5(text, usedforsecurity=False).hexdigest() == role.get("checksum")

"""Rewrites a lesson for the course's variant of its game.

The master in source/ has the default game. A Jinja template beside its grader, such as mastermind.jinja,
lists the passages that depend on the rules, each under a line `@@ CELL_ID`. It is filled in twice: the
default rules give the text to look for in that cell, and the course's rules the text to put there.
In the text to look for, `[...]` stands for any text. The rest of the lesson is left as its author wrote it.
"""

import re
import shutil
from pathlib import Path

import nbformat
from jinja2 import Environment, StrictUndefined, TemplateError

from autograder.authoring.variants import examples
from autograder.authoring.variants.rules import variant_of
from autograder.course import Course, UserError
from pegboard.games.specs import Spec
from pegboard.games.variants import specs_in
from pegboard.variant import VARIANT

GAP = "[...]"


def vary_masters(course: Course, folder: Path) -> dict[str, Path]:
    """Write into the folder a copy of each assignment that has a variant, and return where each is."""
    variant, varied = variant_of(course), {}
    for game, spec in specs_in(variant).items():
        default = specs_in(None)[game]
        if variant is None or spec is default:
            continue
        for assignment, template in _templates(course, game).items():
            if assignment not in varied:
                varied[assignment] = Path(
                    shutil.copytree(course.root / "source" / assignment, folder / assignment)
                )
                (folder / assignment / VARIANT).write_bytes(variant)
            _rewrite(course, folder / assignment / f"{game}.ipynb", template, default, spec)
    return varied


def passages(template: Path, spec: Spec, is_variant: bool) -> list[tuple[str, str]]:
    """Each passage under these rules, with the id of its cell."""
    environment = Environment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    try:
        text = environment.from_string(template.read_text(encoding="utf-8")).render(
            game=spec, is_variant=is_variant, examples=examples
        )
    except TemplateError as error:
        raise UserError(f"{template.name}: {error}") from None
    _, *parts = re.split(r"^@@ (\S+)$", text, flags=re.MULTILINE)
    return [(cell, passage.strip("\n")) for cell, passage in zip(parts[::2], parts[1::2], strict=True)]


def find_passage(passage: str, source: str) -> str | None:
    """The passage as a cell has it, with its gaps filled in."""
    found = re.search(".*?".join(map(re.escape, passage.split(GAP))), source, re.DOTALL)
    return found[0] if found else None


def _templates(course: Course, game: str) -> dict[str, Path]:
    """By assignment."""
    masters = [
        name for name in course.assignments() if (course.root / "source" / name / f"{game}.ipynb").exists()
    ]
    templates = {name: course.graders(name) / f"{game}.jinja" for name in masters}
    found = {name: path for name, path in templates.items() if path.is_file()}
    if masters and not found:
        raise UserError(
            f"course.toml: games.{game}: source/{masters[0]}/{game}.ipynb can't follow these settings, as "
            f"there is no {templates[masters[0]].relative_to(course.root)}. "
            "If an earlier release made this course, run `pegboard upgrade`."
        )
    if not found:
        raise UserError(
            f"course.toml: games.{game}: no assignment in source/ has a {game}.ipynb to follow it"
        )
    return found


def _rewrite(course: Course, path: Path, template: Path, default: Spec, spec: Spec) -> None:
    name = f"source/{path.parent.name}/{path.name}"
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise UserError(f"{name}: {error}") from None
    cells = {cell.get("id"): cell for cell in notebook.cells}
    before, after = passages(template, default, is_variant=False), passages(template, spec, is_variant=True)
    if [cell_id for cell_id, _ in before] != [cell_id for cell_id, _ in after]:
        raise UserError(f"{template.name}: a line that starts with @@ must not be inside a condition")
    for (cell_id, old), (_, new) in zip(before, after, strict=True):
        source = cells[cell_id].source if cell_id in cells else ""
        if old == new:
            continue
        if found := find_passage(old, source):
            cells[cell_id].source = source.replace(found, new)
        else:
            lines = old.replace(GAP, "\n").splitlines()
            lost = next((line for line in lines if line not in source), lines[0])
            raise UserError(
                f"{name}: [games.{path.stem}] in course.toml changes a passage of the cell {cell_id}, "
                f"but that passage has been edited. It had this line:\n    {lost}\n"
                f"Put it back, or make the same edit in {template.relative_to(course.root)}."
            )
    nbformat.write(notebook, path)

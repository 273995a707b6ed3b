"""Works out which other files of a hand-in a notebook uses. In doubt, a file counts as used."""

import re
from pathlib import Path

from autograder.notebooks.reading import Work
from pegboard.running.files import is_named


def used_files(works: list[Work], others: list[Path], folder: Path) -> list[Path]:
    """The files among `others` that the notebook names, or that a module which it imports names."""
    cells = [cell for work in works for cell in work.cells]
    prose = "\n".join(cell["source"] for cell in cells if cell["cell_type"] != "code")
    used = {path for path in others if path.suffix not in (".py", ".ipynb") and path.name in prose}
    for work in works:
        if work.path.name == "player.py":  # a tournament entry may load any file of its folder
            used |= {path for path in others if work.path.parent in path.parents and path.suffix != ".ipynb"}
    sources = ["\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")]
    homes = {folder, *(work.path.parent for work in works)}
    while sources:
        source = sources.pop()
        words = set(re.findall(r"\w+", source))
        for path in others:
            if path not in used and _is_named(path, homes, source, words):
                used.add(path)
                if path.suffix in (".py", ".ipynb"):
                    sources.append(path.read_text(encoding="utf-8", errors="replace"))
    return sorted(used)


def _is_named(path: Path, homes: set[Path], source: str, words: set[str]) -> bool:
    if path.name in source or is_named(path, source):
        return True
    if path.suffix == ".ipynb":
        return False
    return (path.parent not in homes and path.parent.name in words) or (
        path.suffix == ".py" and path.stem in words
    )

"""A version: one notebook's work, with the files that it uses."""

import json
import posixpath
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from autograder.course.digests import digest
from autograder.lms.system import RECEIPT
from autograder.notebooks.cells import Notebook
from autograder.notebooks.files import hashes_in
from autograder.notebooks.finding import look_through
from autograder.notebooks.handed_out import HandedOut
from autograder.notebooks.used_files import used_files

Files = dict[str, str]  # the content hash of each file, by its path in the hand-in


class Version(BaseModel):
    """A hand-in has one for each notebook of the assignment, even for a notebook that it lacks."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    notebook: str
    work: Files = {}  # the file that holds the notebook; several if the student sent drafts too
    others: Files = {}  # the files that it uses or, if there is no work, those that might be the work
    damaged: bool = False  # there is no work, and one of the other files is an unreadable notebook or zip
    untouched: bool = False  # the notebook is as it was handed out

    @property
    def files(self) -> Files:
        return self.others | self.work

    @property
    def home(self) -> str:
        """The folder of the hand-in in which the notebook lies."""
        return posixpath.dirname(min(self.work, default=""))

    @cached_property
    def id(self) -> str:
        """The same for the same work, whatever the notebook's file is called and wherever it lies."""
        return digest([json.dumps([self.notebook, sorted(self.work.values()), sorted(self._beside())])])

    def adds_nothing_to(self, earlier: "Version") -> bool:
        """Whether this is the earlier work again, perhaps without some of the files that it uses."""
        return set(self.work.values()) == set(earlier.work.values()) and self._beside() <= earlier._beside()

    def _beside(self) -> set[tuple[str, str]]:
        return {(path.removeprefix(f"{self.home}/"), content) for path, content in self.others.items()}


def versions_in(
    folder: Path, released: dict[str, Notebook], handed_out: HandedOut, uses_all: bool = False
) -> dict[str, Version]:
    """The version of each notebook that a folder of handed-in files holds.

    With `uses_all`, each notebook is taken to use every file that is not a notebook, named or not.
    """
    contents = look_through(folder, released, handed_out)
    hashes = {folder / name: content for name, content in hashes_in(folder).items()}

    def as_files(paths: list[Path]) -> Files:
        return {path.relative_to(folder).as_posix(): hashes[path] for path in sorted(paths)}

    versions = {}
    for name, found in contents.work.items():
        if found:
            work = as_files([each.path for each in found])
            rest = [path for path, content in hashes.items() if content not in work.values()]
            unnamed = [
                path for path in rest if uses_all and path.suffix != ".ipynb" and path != folder / RECEIPT
            ]
            others = as_files([*used_files(found, rest, folder), *unnamed])
            given = {cell["source"].strip() for cell in released[name]["cells"]} | {""}
            written = {cell["source"].strip() for each in found for cell in each.cells}
            untouched = written <= given and not any(each.cut_short for each in found)
            versions[name] = Version(notebook=name, work=work, others=others, untouched=untouched)
        else:
            others = as_files(list(contents.unclaimed))
            versions[name] = Version(notebook=name, others=others, damaged=contents.damaged)
    return versions

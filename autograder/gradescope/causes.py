"""Why a hand-in needs attention: in full for the staff, and as much as its author may be told."""

import re
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Self

from autograder.grading.marking import CUT_SHORT, GRADERS_FAILED, MOST_FILES, SUSPICIOUS
from autograder.grading.other_causes import THIS_PYTHON
from autograder.record.versions import Version

QUOTED = re.compile(r"'([^']{1,120})'|`([^`]{1,120})`")
NO_FAIR_RUN = (
    "{}.ipynb could not be given a fair run here. It may use a module or a file that was not handed in, "
    "a package that is not installed, the network, or a Python newer than {}.{}"
)


class Cause(NamedTuple):
    for_staff: str
    for_student: str

    @classmethod
    def of(cls, problem: str) -> Self:
        """A problem's first sentence is its cause. The rest is the cure, which is for the staff."""
        return cls(problem, problem.partition(". ")[0].removesuffix("."))


def cause_in_notebook(problem: str, version: Version, folder: Path) -> Cause:
    """`folder` holds the version's files.

    A problem that arose while the code ran may quote that code's errors, and code can put a hidden test into
    an error. So the student is told only a name that is in their own work already.
    """
    for told in GRADERS_FAILED, SUSPICIOUS:
        if problem.startswith(told):
            return Cause(problem, told)
    was_run = 0 < len(version.work) <= MOST_FILES
    if not was_run or problem in [CUT_SHORT.format(PurePosixPath(name).name) for name in version.work]:
        return Cause.of(problem)
    told = NO_FAIR_RUN.format(version.notebook, *THIS_PYTHON)
    if quoted := QUOTED.search(problem):
        name = quoted[1] or quoted[2]
        if any(name.encode(errors="replace") in (folder / each).read_bytes() for each in version.files):
            told += f". Look at where it uses `{name}`"
    return Cause(problem, told)

"""Finds causes of lost marks that lie with this machine, so that right work is never marked down for them.

Each function returns the cause in words for the instructor, or None.
"""

import ast
import json
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path

from autograder.grading.confinement import Method
from autograder.notebooks.files import files_in
from autograder.notebooks.reading import Work
from pegboard.running.graded_code import UNREADABLE, as_python, readable
from pegboard.running.watchdog import MOST_PRINTED
from pegboard.textfiles import read_text

PythonVersion = tuple[int, int]

THIS_PYTHON: PythonVersion = sys.version_info[:2]
LAZY_ANNOTATIONS = (3, 14)  # from then on, an annotation may name what is not defined yet
# For files that don't say which Python ran them: the additions to its library that students may well use.
ADDED_IN = {
    "itertools.batched": (3, 12),
    "math.sumprod": (3, 12),
    "random.binomialvariate": (3, 12),
    "typing.override": (3, 12),
    "copy.replace": (3, 13),
    "math.fma": (3, 13),
    "typing.ReadOnly": (3, 13),
    "typing.TypeIs": (3, 13),
    "warnings.deprecated": (3, 13),
    "functools.Placeholder": (3, 14),
    "heapq.heapify_max": (3, 14),
    "heapq.heappop_max": (3, 14),
    "heapq.heappush_max": (3, 14),
}
LACKING_NAME = (
    r"AttributeError: module '(?P<module>\w+)' has no attribute '(?P<name>\w+)'",
    r"ImportError: cannot import name '(?P<name>\w+)' from '(?P<module>\w+)'",
)
RUFF = "-m ruff check --isolated --no-cache --select=E9 --target-version=py311 --output-format=json -"


def missing_file(feedback: str, is_expected: Callable[[str], bool] = lambda name: False) -> str | None:
    """A module or a file that the student's own machine had, unless the lesson explains why it is missing."""
    for found in re.finditer(r"ModuleNotFoundError: No module named '([\w.]+)'", feedback):
        if not is_expected(found[1]):
            return f"the code imports '{found[1]}', which was not handed in and is not installed for grading"
    for found in re.finditer(r"FileNotFoundError: (?:.*: (?=['\"]))?(.+)", feedback):
        path = found[1].removesuffix(" not found.")
        if not is_expected(Path(path.strip("'\"")).name):
            return f"the code opens {path:.200}, which was not handed in, or is not named in full"
    return None


def is_mentioned(code: str, name: str) -> bool:
    """Whether code or an error names this module or file. A bare word counts only if imported or quoted."""
    word = re.escape(name)
    is_used = re.search(rf"""(?m)^\s*(import|from) +{word}\b|["'/]{word}["']""", code)
    return bool(is_used) or ("." in name and name in code)


def no_network(feedback: str) -> str | None:
    if re.search("Network is unreachable|failure in name resolution|Name or service not known", feedback):
        return (
            "the code needs the network. Put the data beside the lesson, "
            "or list the assignment under grading.unconfined in course.toml"
        )
    return None


def full_disk(feedback: str = "") -> str | None:
    """What the code prints goes to a file in the temporary folder. Without room there, every print fails."""
    cure = "Make room, or set TMPDIR to another folder, and grade again"
    try:
        with tempfile.TemporaryFile() as probe:
            probe.write(bytes(MOST_PRINTED))
    except OSError as error:
        return f"the temporary folder {tempfile.gettempdir()} has no room ({error.strerror}). {cure}"
    if re.search("No space left on device|Disk quota exceeded", feedback):
        return f"the code ran out of room in the temporary folder. {cure}"
    return None


def newer_python(work: Work, answers: Collection[int], feedback: str) -> str | None:
    """Syntax or a library function that this Python lacks. `answers` are the answer cells' indices."""
    needs = [need for source in _sources_in_use(work, answers) if (need := _newer_syntax(source))]
    needs += _newer_names(work, feedback)
    if not needs:
        return None
    version, what = max(needs)
    return (
        f"the code uses {what}, which may be right in Python {_written(version)}, but it was graded with "
        f"Python {_written(THIS_PYTHON)}. Grade with the newer Python, or change that line and use "
        "`pegboard correct`"
    )


def _sources_in_use(work: Work, answers: Collection[int]) -> Iterator[str]:
    """The answers, the cells that define something for another cell, and the student's modules."""
    code = {index: cell["source"] for index, cell in enumerate(work.cells) if cell["cell_type"] == "code"}
    words = {index: set(re.findall(r"\w+", source)) for index, source in code.items()}
    for index, source in code.items():
        defined = re.findall(r"^(?:(?:class|def|type) +(\w+)|(\w+) *[:=])", source, re.MULTILINE)
        names = {"".join(groups) for groups in defined}
        if index in answers or any(names & words[other] for other in code if other != index):
            yield source
    for path in files_in(work.path.parent):
        if path.suffix == ".py" and path != work.path:
            with suppress(ValueError):
                yield read_text(path)


def _newer_syntax(source: str) -> tuple[PythonVersion, str] | None:
    """Ruff's parser knows every version's syntax, and says in which version each form was added."""
    if readable(source):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            source = as_python(source)
    except UNREADABLE:
        return None
    ruff = subprocess.run([sys.executable, *RUFF.split()], input=source.encode(), capture_output=True)
    needs = []
    for error in json.loads(ruff.stdout):
        added = re.search(r"added in Python 3\.(\d+)", error["message"])
        if not added:
            return None  # it is wrong in every version
        line = source.split("\n")[error["location"]["row"] - 1].strip()
        needs.append(((3, int(added[1])), f"the syntax of `{line:.120}`"))
    return max((need for need in needs if need[0] > THIS_PYTHON), default=None)


def _newer_names(work: Work, feedback: str) -> list[tuple[PythonVersion, str]]:
    ran_with = work.python or THIS_PYTHON
    needs = []
    for pattern in LACKING_NAME:
        for found in re.finditer(pattern, feedback):
            if found["module"] in sys.stdlib_module_names:
                name = f"{found['module']}.{found['name']}"
                needs.append((ADDED_IN.get(name, ran_with), name))
    if ran_with >= LAZY_ANNOTATIONS > THIS_PYTHON:
        undefined = set(re.findall(r"NameError: name '(\w+)'", feedback))
        needs += [(ran_with, f"{name} in an annotation") for name in undefined & _annotated_with(work)]
    return [need for need in needs if need[0] > THIS_PYTHON]


def _annotated_with(work: Work) -> set[str]:
    statements = [each for cell in work.cells for each in readable(cell["source"])]
    nodes = [node for each in statements for node in ast.walk(each.node)]
    annotations = [getattr(node, field, None) for node in nodes for field in ("annotation", "returns")]
    return {name.id for each in annotations if each for name in ast.walk(each) if isinstance(name, ast.Name)}


def _written(version: PythonVersion) -> str:
    return f"{version[0]}.{version[1]}"


def refused_access(said: str, method: Method) -> str | None:
    """Only bubblewrap gives the code a /tmp and sockets of its own, so there the same code may be right."""
    # Landlock's first version refuses to move a file to another folder, as if that were on another disk.
    if method in (Method.LANDLOCK, Method.ACCOUNT) and re.search("PermissionError|cross-device link", said):
        return f"confinement by {method} refused the code a file or a socket: grade it under bubblewrap"
    return None

"""Which files a confined child may read: the system's programs, Python and `pegboard`."""

import site
import sys
import tempfile
from pathlib import Path

from autograder.course import ENGINE
from autograder.course.paths import DRY_RUN
from pegboard.running.child import LIBRARY

SYSTEM = [Path("/", name) for name in ("usr", "bin", "lib", "lib64")]
SYSTEM += [Path("/etc", name) for name in ("alternatives", "ld.so.cache", "fonts")]
PARTS_OF_PYTHON = ("bin", "lib", "lib64", "share")


def shown_paths() -> set[Path]:
    python = [Path(prefix, part) for prefix in (sys.prefix, sys.base_prefix) for part in PARTS_OF_PYTHON]
    python += [Path(sys.prefix, "pyvenv.cfg"), *_links_to(Path(sys.executable))]
    python += [Path(site.getusersitepackages())] if site.ENABLE_USER_SITE else []
    return {path for path in (*SYSTEM, *python, LIBRARY) if path.exists()}


def kernel_paths(program: Path, folder: Path) -> set[Path]:
    """What another kernel needs besides: its own folder, and the environment that its program is in."""
    prefixes = {each.parent.parent for each in (program, program.resolve()) if each.parent.name == "bin"}
    found = [
        prefix / part for prefix in prefixes - {Path.home()} for part in (*PARTS_OF_PYTHON, "pyvenv.cfg")
    ]
    found += [folder, program, *_links_to(program), Path("/etc/R")]  # Debian's R has its settings there
    shown = shown_paths() | {path for path in found if path.is_dir()}
    return {path for path in found if path.exists() and shown.isdisjoint(path.parents)}


def private_paths(root: Path) -> set[Path]:
    """What stays hidden even if it lies inside a shown folder, as the kit does when it comes from a wheel."""
    private = [root, root / "course/state", ENGINE, Path(tempfile.gettempdir())]
    private += [root.parents[2]] if root.name == DRY_RUN else []  # the course that this is a copy of
    private += [ENGINE.parent] if (ENGINE.parent / "source").is_dir() else []
    return {path.resolve() for path in private if path.exists()}


def _links_to(path: Path) -> list[Path]:
    """What a chain of links passes through, outside the folder where it starts."""
    steps = [path]
    while steps[-1].is_symlink():
        steps.append(steps[-1].parent / steps[-1].readlink())
    known = (*SYSTEM, Path(sys.prefix, "bin"), Path(sys.base_prefix, "bin"))
    return [step for step in steps if not any(map(step.is_relative_to, known))]

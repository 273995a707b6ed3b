"""Tries each way to confine a child, strongest first, and takes the first under which Python starts."""

import os
import shutil
import sys
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from autograder.course import Course, UserError
from autograder.grading.confinement import bubblewrap, fallbacks
from pegboard.running.child import Child, MachineFault, Sandbox
from pegboard.running.program import Program

NOT_CONFINED = (
    "Students' code is NOT confined. It still runs under the limits on time, memory and output, but it can "
    "use the network and read or change your files: solutions, graders, the seed, the gradebook and other "
    "students' work."
)
KITS_OWN_CODE = "PEGBOARD_TESTING"  # in the environment of the kit's tests, whose hand-ins are made up
ONLY_ON_LINUX = "Confinement needs Linux. Grade there, or in a throwaway account or virtual machine."


class Method(StrEnum):
    """From the weakest to the strongest."""

    NONE = "none"
    ACCOUNT = "another account"
    LANDLOCK = "Landlock"
    BUBBLEWRAP = "bubblewrap"

    def is_weaker_than(self, other: "Method") -> bool:
        order = list(Method)
        return order.index(self) < order.index(other)


class Confinement(NamedTuple):
    command: tuple[str, ...]  # goes before Python's own
    warning: str  # what the code can still do, why, and the cure; empty under bubblewrap
    method: Method


@cache
def confine(root: Path) -> Confinement:
    """The strongest confinement that works here for the children of this course."""
    if sys.platform != "linux":
        return Confinement((), f"{NOT_CONFINED} {ONLY_ON_LINUX}", Method.NONE)
    failed, causes = [], [bubblewrap.NOT_INSTALLED]
    if bwrap := shutil.which("bwrap"):
        for limit_scratch in True, False:
            candidate = Confinement(bubblewrap.command(bwrap, root, limit_scratch), "", Method.BUBBLEWRAP)
            error = _error_of(candidate.command)
            if error is None:
                return candidate
            failed.append(candidate)
            if "--size" not in error:
                break
        causes = [bubblewrap.explain(bwrap, error or "")]
    for method, command, gaps in _fallbacks(root):
        if failed and failed[-1].method == method:
            causes.pop()  # the same method in a simpler form: only its own failure is worth telling
        can_still = f"It can still: {'; '.join(gaps)}."
        warning = f"Students' code is confined by {method}, which is weaker than bubblewrap. {can_still}"
        candidate = Confinement(command, "\n".join([warning, *causes]), method)
        error = _error_of(command)
        if error is None:
            return candidate
        failed.append(candidate)
        causes.append(f"Confinement by {method} failed too ({error}).")
    if failed and _error_of(()) is not None:
        # No child starts at all, as when the disk is full. That may pass, and must not lift the confinement.
        return failed[0]
    return Confinement((), "\n".join([NOT_CONFINED, *causes]), Method.NONE)


def require_confinement(course: Course, assignment: str, obstacle: str | None = None) -> None:
    """Refuse to run students' code unconfined, unless course.toml allows that.

    `obstacle` is why this assignment can't be confined, even on a machine that can confine others.
    """
    confinement, limits = confine(course.root), course.settings.grading
    if limits.unconfined is True or assignment in limits.listed_as_unconfined:
        return
    if obstacle:
        cause = f"{assignment} can't be confined, since {obstacle}."
    elif confinement.method == Method.NONE and KITS_OWN_CODE not in os.environ:
        cause = f"this machine can't confine it. {confinement.warning.removeprefix(NOT_CONFINED).strip()}"
    else:
        return
    raise UserError(
        f"no student's code was run, because {cause}\nUnconfined, it could use the network, and read or "
        f'change all your files. To allow that, set grading.unconfined to ["{assignment}"] or true in '
        "course.toml."
    )


def _fallbacks(root: Path) -> Iterator[tuple[Method, tuple[str, ...], list[str]]]:
    if version := fallbacks.landlock_version():
        if os.geteuid() == 0:  # this needs a Python that every account may read
            command = fallbacks.landlock_command(root, version, with_account=True)
            yield Method.LANDLOCK, command, fallbacks.landlock_gaps(version, with_account=True)
        yield Method.LANDLOCK, fallbacks.landlock_command(root, version), fallbacks.landlock_gaps(version)
    if os.geteuid() == 0:
        yield Method.ACCOUNT, fallbacks.account_command(), fallbacks.account_gaps(root)


def _error_of(command: tuple[str, ...]) -> str | None:
    """The last line of the error, if a child can't be started with this command."""
    try:
        Child(Program("", ""), Sandbox(command)).close()
    except (MachineFault, OSError) as fault:
        return str(fault).strip().splitlines()[-1].removeprefix("Python could not be started: ")
    return None

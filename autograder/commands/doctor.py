"""`pegboard doctor`: tries each thing that grading needs of this machine, and says how to mend what fails."""

import shutil
import socket
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from textwrap import indent

from autograder.commands import migration
from autograder.commands.setting_up import check_seed
from autograder.course import Course, UserError
from autograder.course.digests import file_digest
from autograder.grading.confinement import Confinement, confine
from autograder.record.facts import Corrected, Received
from autograder.record.store import Record
from autograder.reports.views import gradebook, states
from pegboard.checks.expectations import CheckFailed
from pegboard.checks.report import printable
from pegboard.checks.subject import Subject
from pegboard.running.child import MachineFault, Sandbox
from pegboard.running.program import Program

LEAST_FREE_MB = 500
KERNEL_SECONDS = 60
NETWORK = "the network"
PROBE = f"""
import contextlib, socket

def probe(paths, port):
    reached = []
    for path in paths:
        with contextlib.suppress(OSError), open(path, "rb"):
            reached.append(path)
    with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port), 5):
        reached.append({NETWORK!r})
    return reached
"""


def doctor(course: Course) -> tuple[str, bool]:
    """Return the report, and whether all is well. Each check returns what it found, or raises the cure."""
    checks: dict[str, Callable[[Course], str]] = {
        "Confinement": check_confinement,
        "Kernel": check_kernel,
        "Seed": check_seed,
        "Store": check_store,
        "Free space": check_free_space,
    }
    lines, all_well = [], True
    for name, check in checks.items():
        try:
            lines.append(f"ok      {name}: {check(course)}")
        except (UserError, OSError, MachineFault, CheckFailed) as error:
            lines.append(f"PROBLEM {name}:\n{indent(str(error), ' ' * 10)}")
            all_well = False
    return printable("\n".join(lines)), all_well


def check_confinement(course: Course) -> str:
    confinement = confine(course.root)
    private = [course.state / "seed", course.gradebook, course.root / "course/course.toml"]
    reached = within_reach(confinement, [str(path) for path in private])
    problems = [confinement.warning] if confinement.warning else []
    if reached:
        problems.append(f"A trial program reached {', '.join(reached)}.")
    if problems:
        raise UserError("\n".join(problems))
    return f"{confinement.method}. A trial program reached neither the course's files nor the network."


def within_reach(confinement: Confinement, paths: list[str]) -> list[str]:
    """Those of the files that a child can read, and NETWORK if it can connect to a port of this process."""
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        Subject(Program(PROBE, "probe"), "", Sandbox(confinement.command)) as subject,
    ):
        return subject.call(paths, server.getsockname()[1])


def check_kernel(course: Course) -> str:
    """Lessons and ordinary assignments run in Jupyter's kernel `python3`, which may be another Python."""
    from jupyter_client.kernelspec import NoSuchKernel  # slow to load
    from jupyter_client.manager import start_new_kernel

    cure = "Activate the kit's environment and run `python -m ipykernel install --sys-prefix`."
    cure += " If `jupyter kernelspec list` then shows a python3 outside that environment, remove it."
    try:
        manager, client = start_new_kernel(
            KERNEL_SECONDS, "python3", cwd=str(course.root / "source"), stderr=subprocess.DEVNULL
        )
    except (NoSuchKernel, RuntimeError, OSError) as error:
        raise UserError(f"Jupyter's kernel python3 does not start ({error}). {cure}") from None
    try:
        reply = client.execute("import pegboard", store_history=False, reply=True, timeout=KERNEL_SECONDS)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    if reply["content"]["status"] != "ok":
        raise UserError(
            f"Jupyter's kernel python3 can't import pegboard ({reply['content']['evalue']}). {cure}"
        )
    return "Jupyter's python3 starts, and imports pegboard."


def check_store(course: Course) -> str:
    """Read the record, the gradebook and every handed-in file, and change none of them."""
    with course.locked():
        try:
            tempfile.TemporaryFile(dir=course.state).close()
        except OSError as error:
            raise UserError(
                f"{course.state} can't be written ({error.strerror}). Use the account that owns it, on a "
                "disk that is writable and has room."
            ) from None
        if migration.is_needed(course):
            return "there is no record of today's format yet. The next command makes it."
        record = Record(course.record)
        states.check(course, record)
        if not course.gradebook.exists():
            raise UserError(
                f"{course.gradebook} is missing. Restore it from your backup, or run `pegboard status`, "
                "which makes it again from the record."
            )
        gradebook.check(course, record)
        files = _handed_in_files(course, record)
        damaged = [path for path in files if not path.exists() or file_digest(path) != path.name]
    if damaged:
        raise UserError(
            f"{len(damaged)} of the handed-in files are missing or damaged, such as {damaged[0]}. "
            "Restore them from your backup, or collect the downloads that hold them again."
        )
    return f"the record, the gradebook and {len(files)} handed-in files are sound."


def _handed_in_files(course: Course, record: Record) -> list[Path]:
    facts: list[Received | Corrected] = [
        *record.facts.every(Received).values(),
        *record.facts.every(Corrected).values(),
    ]
    hashes = {content for fact in facts for content in fact.files.values()}
    return [course.record / "files" / content for content in sorted(hashes)]


def check_free_space(course: Course) -> str:
    places = {
        course.state: "Make room on that disk.",
        Path(tempfile.gettempdir()): "Make room there, or set TMPDIR to a folder on another disk.",
    }
    free = {folder: shutil.disk_usage(folder).free // 10**6 for folder in places}
    short = [
        f"{folder} has only {free[folder]} MB free, and should have {LEAST_FREE_MB}. {cure}"
        for folder, cure in places.items()
        if free[folder] < LEAST_FREE_MB
    ]
    if short:
        raise UserError("\n".join(short))
    return ", ".join(f"{megabytes:,} MB in {folder}" for folder, megabytes in free.items()) + "."

"""The parent's side of a child process. Messages are lines of JSON, and the child's are never trusted."""

import base64
import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import uuid
import weakref
from pathlib import Path
from typing import Any, Self

from pegboard.running.conversations import new_conversation
from pegboard.running.program import Program
from pegboard.running.sandbox import UNCONFINED, Sandbox
from pegboard.running.watchdog import MARKER, MOST_PRINTED, Watchdog

LIBRARY = Path(__file__).resolve().parents[1]
START = """import gc, sys; sys.path.append(sys.argv[1]); gc.disable()
from pegboard.running.host import main; gc.freeze(); gc.enable(); main()"""  # imports make no garbage
INHERITED = ("PATH", "SYSTEMROOT", "APPDATA", "PYTHONUSERBASE", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
LONGEST_MESSAGE = 4_000_000
STARTUP_SECONDS = 120
LOAD_FACTOR = 4  # loading may import large libraries, so it gets this many times a step's CPU time
NOTEBOOK_FACTOR = 3  # and a whole notebook gets this many times as much again
MOST_NOTES = 100
UNREADABLE_MESSAGE = "Your code sent the referee something that it could not read."


class MachineFault(RuntimeError):
    """The code could not be given a fair run. This says nothing about the code."""


class Stopped(Exception):
    """The student's code failed. `kind` is "error" for an exception, which the child survives."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Child:
    """A process with one program in it."""

    def __init__(self, program: Program, sandbox: Sandbox = UNCONFINED) -> None:
        if MARKER in os.environ:  # a script that tries itself out would start children without end
            raise RuntimeError("code that is being run can't run more: try it out in another cell or file")
        self._program, self._sandbox = program, sandbox
        self.notes: list[str] = []  # what it has reported between its answers, which it can't take back
        self.conversation = new_conversation(program, sandbox)
        cleanup = contextlib.ExitStack()
        self._finalizer = weakref.finalize(self, cleanup.close)
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        (folder / "work").mkdir()
        marker = uuid.uuid4().hex
        with (folder / "output").open("ab") as output:
            self._process = subprocess.Popen(
                [*sandbox.command, sys.executable, "-P", "-c", START, str(LIBRARY.parent)],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=subprocess.PIPE,  # carries the messages, so that a failed start explains itself
                cwd=folder / "work",
                env=_environment(marker),
                start_new_session=True,
            )
        assert self._process.stdin and self._process.stderr
        self._requests, self._answers = self._process.stdin, self._process.stderr
        cleanup.callback(_reap, self._process)
        self._output = cleanup.enter_context((folder / "output").open("rb"))
        stray_marker = None if sandbox.command else marker
        self.watchdog = Watchdog(self._process.pid, sandbox.memory_mb, folder / "output", stray_marker)
        cleanup.callback(self.watchdog.end_all)
        self._hand_over(program)

    @property
    def alive(self) -> bool:
        return self._finalizer.alive

    def close(self) -> None:
        self._finalizer()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def exchange(self, message: object, *expected: str) -> tuple[str, Any]:
        """Send a message and wait for the next, which must be "done" or one of the expected kinds."""
        self._send(message)
        line = self._answers.readline(LONGEST_MESSAGE)
        while line.startswith(b"note ") and len(self.notes) < MOST_NOTES:
            self.notes.append(line[5:500].decode(errors="replace").strip())
            line = self._answers.readline(LONGEST_MESSAGE)
        if self.conversation:
            self.conversation.add(message, line)
        if self.watchdog.ends_flood() or not line:
            raise self._death()
        try:
            kind, value = json.loads(line.decode())
        except (ValueError, TypeError, RecursionError):
            kind = value = None
        if kind == "error":
            raise Stopped("error", str(value)[:2000].encode(errors="replace").decode())
        if kind != "done" and kind not in expected:
            self.close()
            raise Stopped("tampering", UNREADABLE_MESSAGE)
        return kind, value

    def step(self, message: object, cpu: float, elapsed: float, *expected: str) -> tuple[str, Any]:
        """An exchange within these limits."""
        self.watchdog.allow(cpu, elapsed)
        try:
            return self.exchange(message, *expected)
        finally:
            self.watchdog.pause()

    def request(self, message: object, cpu: float, elapsed: float) -> Any:
        """Have the child do one thing within these limits, and return the result."""
        return self.step(message, cpu, elapsed)[1]

    def load(self, action: str, cpu: float, elapsed: float, **arguments: object) -> Any:
        """A request that runs the program's statements. The limits are those of one ordinary step."""
        message = [action, {**arguments, "cell_cpu": cell_limit(cpu)}]
        return self.request(message, *load_limits(self._program, cpu, elapsed))

    def printed(self) -> str:
        """What the code has printed since the last call."""
        if not self.alive:
            return ""
        data = self._output.read(MOST_PRINTED)
        self._output.seek(0, os.SEEK_END)
        return data.decode(errors="replace")

    def _send(self, message: object) -> None:
        with contextlib.suppress(OSError):  # a child that has gone is noticed when its answer is read
            self._requests.write(json.dumps(message).encode() + b"\n")
            self._requests.flush()

    def _hand_over(self, program: Program) -> None:
        self.watchdog.allow(STARTUP_SECONDS, STARTUP_SECONDS)
        files = {name: base64.b64encode(data).decode() for name, data in program.files.items()}
        sandbox = {"memory_mb": self._sandbox.memory_mb, "fence": self._sandbox.fence}
        self._send({**vars(program), "files": files, "fallback": (), **sandbox})
        said = b""
        for line in self._answers:
            if line == b'["ready", null]\n':
                self.watchdog.started()
                return
            said += line
        self.close()
        raise MachineFault(f"Python could not be started: {said.decode(errors='replace').strip()[-500:]}")

    def _death(self) -> Exception:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        status = self._process.returncode
        self.close()
        if self.watchdog.verdict:
            kind, what = self.watchdog.verdict
        elif status in (-9, 128 + 9, -signal.SIGTERM, 128 + signal.SIGTERM):
            kind, what = "killed", "was ended by the operating system."
        else:
            kind, what = "exit", f"made Python itself exit or crash (status {status})."
        if self._sandbox.for_marks and kind in ("starved", "killed"):
            return MachineFault(f"the code {what} The machine may have been short of time or memory.")
        return Stopped(kind, f"Your code {what}")


def load_limits(program: Program, cpu: float, elapsed: float) -> tuple[float, float]:
    """The CPU and elapsed seconds for loading a program, from those of one ordinary step."""
    factor = NOTEBOOK_FACTOR if program.notebook else 1
    return factor * LOAD_FACTOR * cpu, factor * 2 * elapsed


def cell_limit(cpu: float) -> float:
    """The CPU seconds after which a cell of a whole notebook is interrupted."""
    return LOAD_FACTOR * cpu / 2


def _environment(marker: str) -> dict[str, str]:
    inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
    fixed = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MPLBACKEND": "agg", MARKER: marker}
    return inherited | dict.fromkeys(ONE_THREAD, "1") | fixed


def _reap(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError), process:
        process.kill()

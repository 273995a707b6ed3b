"""The child's side of an ordinary nbgrader assignment: runs cells in IPython, as Jupyter's kernel does.

A real kernel would need sockets, which not every method of confinement allows, and is slower to start.
"""

import base64
import builtins
import getpass
import io
import logging
import os
import signal
import subprocess
import sys
import tempfile
import warnings
from types import ModuleType
from typing import TYPE_CHECKING, Any, NoReturn

from pegboard.running import seeding

if TYPE_CHECKING:
    from pegboard.running.host import Host

Output = dict[str, Any]

MOST_OUTPUTS = 50  # of each kind, for one cell
MOST_TEXT = 20_000  # characters of each stream, or of an error, for one cell
MOST_DISPLAYED = 2_000_000  # characters of pictures and tables, for one cell
SHOWN = ("text/plain", "text/html", "text/markdown", "text/latex", "image/png", "image/jpeg", "image/svg+xml")


class Outputs:
    """What one cell shows. However much that is, the outputs that decide its points are kept."""

    def __init__(self) -> None:
        self.found: list[Output] = []
        self._room = {"stdout": MOST_TEXT, "stderr": MOST_TEXT, "displays": MOST_DISPLAYED}

    def write(self, name: str, text: str) -> None:
        room = self._room[name]
        if not text or room < 0:
            return
        self._room[name] -= len(text)
        text = text if len(text) <= room else text[:room] + "\n... (shortened)\n"
        if self.found and self.found[-1].get("name") == name:
            self.found[-1]["text"] += text
        else:
            self.found.append({"output_type": "stream", "name": name, "text": text})

    def display(self, kind: str, bundle: dict[str, Any]) -> None:
        data = {
            form: base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)
            for form, value in bundle.items()
            if form in SHOWN
        }
        size = sum(map(len, data.values()))
        if size > self._room["displays"]:
            data = {"text/plain": data.get("text/plain", "")[:200]}
        else:
            self._room["displays"] -= size
        if sum(each["output_type"] == kind for each in self.found) < MOST_OUTPUTS:
            self.found.append({"output_type": kind, "data": data})

    def error(self, kind: str, message: str, lines: list[str]) -> None:
        if sum(each["output_type"] == "error" for each in self.found) < 3:
            traceback = ["\n".join(lines)[-MOST_TEXT:]]
            self.found.append(
                {"output_type": "error", "ename": kind, "evalue": message[:MOST_TEXT], "traceback": traceback}
            )


outputs = Outputs()  # of the cell that is running


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str, descriptor: int) -> None:
        self._name, self._descriptor = name, descriptor

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        outputs.write(self._name, text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor


def run(host: "Host", seed: str) -> NoReturn:
    """Run each cell that the parent sends, and reply with its outputs and whether it was interrupted."""
    global outputs
    os.environ.update(
        NBGRADER_EXECUTION="autograde",
        MPLBACKEND="module://matplotlib_inline.backend_inline",
        IPYTHONDIR=tempfile.mkdtemp(),
        MPLCONFIGDIR=tempfile.mkdtemp(),
    )
    folder = sys.path.pop(0)  # a student's file must not be loaded in place of a library that IPython needs
    shell = _new_shell()
    sys.path.insert(0, folder)
    os.remove(host.file)
    sys.stdout, sys.stderr = Stream("stdout", 1), Stream("stderr", 2)
    _excuse_warnings()
    seeding.reseed(seed)
    interrupts: list[int] = []

    def interrupt(number: int, _: object) -> NoReturn:
        interrupts.append(number)
        raise KeyboardInterrupt

    host.send("done")
    uses_asyncio = False
    while True:
        cell = host.receive()
        outputs = Outputs()
        interrupts.clear()
        vars(builtins)["input"] = vars(getpass)["getpass"] = _no_input
        signal.signal(signal.SIGPROF, interrupt)
        signal.setitimer(signal.ITIMER_PROF, cell["cpu"])
        uses_asyncio = uses_asyncio or "asyncio" in cell["source"]
        result = _run_cell(shell, cell["source"], uses_asyncio)
        signal.setitimer(signal.ITIMER_PROF, 0)
        if not result.success:  # the code may have switched tracebacks off
            error = result.error_before_exec or result.error_in_exec
            if all(each.get("ename") != type(error).__name__ for each in outputs.found):
                outputs.error(type(error).__name__, "", [type(error).__name__])
        host.send("done", [outputs.found, bool(interrupts)])


def _run_cell(shell: Any, source: str, needs_loop: bool) -> Any:
    """In Jupyter an event loop is always running. IPython starts one only for a cell that has `await`."""
    from IPython.core.async_helpers import get_asyncio_loop

    async def inside_loop() -> Any:
        return shell.run_cell(source, store_history=True)

    if needs_loop and not shell.should_run_async(source, transformed_cell=shell.transform_cell(source)):
        return get_asyncio_loop().run_until_complete(inside_loop())
    return shell.run_cell(source, store_history=True)


def _new_shell() -> Any:
    from IPython.core.displayhook import DisplayHook
    from IPython.core.displaypub import DisplayPublisher
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    class Results(DisplayHook):
        def write_output_prompt(self) -> None:
            pass

        def write_format_data(self, format_dict: dict[str, Any], md_dict: object = None) -> None:
            outputs.display("execute_result", format_dict)

    class Displays(DisplayPublisher):
        def publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
            outputs.display("display_data", data)

        def clear_output(self, wait: bool = False) -> None:
            global outputs
            outputs = Outputs()

    class ZMQInteractiveShell(InteractiveShell):
        def _showtraceback(self, etype: type, evalue: BaseException, stb: list[str]) -> None:
            outputs.error(etype.__name__, str(evalue), stb)

        def enable_gui(self, gui: object = None) -> None:
            """`%matplotlib inline` calls this."""

        def ask_exit(self) -> NoReturn:
            raise SystemExit

        def system(self, cmd: str) -> None:
            """For `!command`. IPython's own needs a terminal."""
            command = self.var_expand(cmd, depth=1)
            done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            print(done.stdout.decode(errors="replace"), end="")
            self.user_ns["_exit_code"] = done.returncode

    # Libraries recognise a notebook by the shell's name, its module, or the setting IPKernelApp.
    # Anywhere else tqdm draws its bar on stderr, which would fail a test cell.
    module = sys.modules["ipykernel.zmqshell"] = ModuleType("ipykernel.zmqshell")
    vars(module)["ZMQInteractiveShell"] = ZMQInteractiveShell
    config = Config({"HistoryManager": {"enabled": False}, "IPKernelApp": {}})
    return ZMQInteractiveShell.instance(
        config=config, displayhook_class=Results, display_pub_class=Displays, xmode="Plain"
    )


def _excuse_warnings() -> None:
    """Anything on stderr fails a test cell. A warning often comes from this machine, so it goes to stdout."""

    def show(
        message: Any, category: Any, filename: str, lineno: int, file: Any = None, line: Any = None
    ) -> None:
        outputs.write("stdout", warnings.formatwarning(message, category, filename, lineno, line))

    warnings.showwarning = show
    logging.getLogger("matplotlib").setLevel(logging.ERROR)  # it remarks on building its cache of fonts


def _no_input(*_: object, **__: object) -> NoReturn:
    from IPython.core.error import StdinNotImplementedError

    raise StdinNotImplementedError("input() was called, but nobody types while a notebook is graded.")

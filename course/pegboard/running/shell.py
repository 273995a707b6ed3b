"""Runs cells in Jupyter's own Python kernel, inside this process.

The kernel is given no sockets, which not every method of confinement allows. Its messages go to a function.
"""

import builtins
import contextvars
import getpass
import io
import logging
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import ModuleType
from typing import Any, NoReturn

from pegboard.running.startup import loading_libraries

Publish = Callable[[str, dict[str, Any]], None]  # takes the type and the content of a message of Jupyter's

WAITING_FACTOR = 3  # a cell may take this many times its CPU limit in elapsed time


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str, descriptor: int, publish: Publish) -> None:
        self.name, self._descriptor, self._publish = name, descriptor, publish

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._publish("stream", {"name": self.name, "text": text})
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor


class Shell:
    def __init__(self, publish: Publish = lambda kind, content: None) -> None:
        self.was_interrupted = False  # in the last cell
        self._streams: Any = [Stream("stdout", 1, publish), Stream("stderr", 2, publish)]
        os.environ.update(
            MPLBACKEND="module://matplotlib_inline.backend_inline",
            IPYTHONDIR=tempfile.mkdtemp(),
            MPLCONFIGDIR=tempfile.mkdtemp(),
        )
        logging.getLogger("matplotlib").setLevel(logging.ERROR)  # it remarks on building its cache of fonts
        path = sys.path.copy()  # a student's file must not be loaded in place of a library that IPython needs
        sys.path[:] = [folder for folder in path if folder != os.getcwd()]
        with loading_libraries():
            self.ipython = _new_kernel(publish).shell
        sys.path[:] = path
        vars(self.ipython).update(system=self._system, ask_exit=sys.exit)
        self.ipython.loop_runner = _run_in_loop

    def start_afresh(self, module: ModuleType) -> None:
        """From now on the cells' variables are this module's."""
        sys.modules["__main__"] = self.ipython.user_module = module
        self.ipython.user_ns = vars(module)
        self.ipython.init_user_ns()

    def run(self, source: str, file: str, cpu: float, may_wait: bool = True) -> BaseException | None:
        """Run a cell, and return its error. `file` stands for it in tracebacks.

        It is interrupted after so many seconds of CPU time. Unless it `may_wait`, elapsed time counts too.
        """

        async def inside_loop() -> Any:
            return shell.run_cell(source, store_history=True)

        shell = self.ipython
        os.environ["IPYKERNEL_CELL_NAME"] = file
        with redirect_stdout(self._streams[0]), redirect_stderr(self._streams[1]), _nobody_types():
            with self._interrupted_after(cpu, 0 if may_wait else WAITING_FACTOR * cpu):
                # In Jupyter an event loop is always running. IPython starts one only for a cell with `await`.
                if self._awaits(source):
                    result = shell.run_cell(source, store_history=True)
                else:
                    result = _run_in_loop(inside_loop())
            self._streams = [sys.stdout, sys.stderr]  # a cell may replace them for the cells after it
        return result.error_before_exec or result.error_in_exec

    def _awaits(self, source: str) -> bool:
        if "await" not in source and "async" not in source:
            return False
        return self.ipython.should_run_async(source, transformed_cell=self.ipython.transform_cell(source))

    @contextmanager
    def _interrupted_after(self, cpu: float, elapsed: float) -> Iterator[None]:
        def interrupt(*_: object) -> NoReturn:
            self.was_interrupted = True
            raise KeyboardInterrupt

        self.was_interrupted = False
        if sys.platform == "win32":  # it has no such timers, so only the parent's limits hold
            yield
            return
        signal.signal(signal.SIGPROF, interrupt)
        signal.setitimer(signal.ITIMER_PROF, cpu)
        if elapsed:
            signal.signal(signal.SIGALRM, interrupt)
            signal.setitimer(signal.ITIMER_REAL, elapsed)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.setitimer(signal.ITIMER_REAL, 0)

    def _system(self, command: str) -> None:
        """For `!command`. IPython's own needs a terminal."""
        command = self.ipython.var_expand(command, depth=1)
        done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        print(done.stdout.decode(errors="replace"), end="")
        self.ipython.user_ns["_exit_code"] = done.returncode


def _run_in_loop(cell: Coroutine[Any, Any, Any]) -> Any:
    """As in Jupyter, the context variables that a cell sets outlast it, such as decimal's precision."""
    from IPython.core.async_helpers import get_asyncio_loop

    loop, context = get_asyncio_loop(), contextvars.copy_context()
    try:
        return loop.run_until_complete(loop.create_task(cell, context=context))
    finally:
        for variable, value in context.items():
            variable.set(value)


def _new_kernel(publish: Publish) -> Any:
    sys.modules["debugpy"] = None  # type: ignore[assignment]  # the debugger is slow to load
    from ipykernel.ipkernel import IPythonKernel
    from jupyter_client.session import Session
    from traitlets.config import Application, Config

    class Publisher(Session):
        def send(self, stream: Any, msg_or_type: Any, content: Any = None, *_: Any, **__: Any) -> None:
            if isinstance(msg_or_type, str):
                publish(msg_or_type, content)
            else:
                publish(msg_or_type["msg_type"], msg_or_type["content"])

    config = Config({"HistoryManager": {"enabled": False}, "InteractiveShell": {"xmode": "Plain"}})
    config.IPKernelApp.name = "kernel"  # some libraries recognise a notebook by this section
    log = logging.Logger("kernel", logging.CRITICAL)
    kernel: Any = IPythonKernel.instance(config=config, session=Publisher(), log=log)
    del sys.modules["debugpy"]
    vars(Application.instance())["kernel"] = kernel  # where %matplotlib and %gui look for it
    kernel.shell.extension_manager.load_extension("storemagic")  # which Jupyter always has
    return kernel


@contextmanager
def _nobody_types() -> Iterator[None]:
    from IPython.core.error import StdinNotImplementedError

    def refuse(*_: object, **__: object) -> NoReturn:
        raise StdinNotImplementedError("input() was called, but nobody types while a notebook is graded.")

    asking = builtins.input, getpass.getpass
    vars(builtins)["input"] = vars(getpass)["getpass"] = refuse
    try:
        yield
    finally:
        vars(builtins)["input"], vars(getpass)["getpass"] = asking

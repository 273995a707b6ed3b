"""The child's line to its parent, and its program: how that is loaded, and what its errors say."""

import __future__

import ast
import base64
import json
import os
import re
import signal
import sys
import traceback
import types
from pathlib import Path
from typing import Any, NoReturn

from pegboard.player import GameOver
from pegboard.running import console, seeding

MODULE = "__student__"
UNFINISHED = "Your code is not finished"


class Missing(Exception):
    """The program does not define what it was asked for."""


class Runner:
    """A request from the parent names a method, of this class or of one that extends it."""

    def __init__(self) -> None:
        self.requests, self.answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(2), "wb")
        self.encoder = json.JSONEncoder(default=_plain)
        self.order = order = self.receive()  # the fields of a Program, and of its Sandbox
        self.source, self.name, self.from_cells = order["source"], order["name"], order["from_cells"]
        self.file = Path(MODULE + ".py").resolve()
        self._write_files()
        self.namespace: dict[str, Any] = {}
        self.hidden_files: set[str] = set()  # the teacher's, which no error message may quote
        self._pieces: list[tuple[types.CodeType, str]] = []  # the compiled statements, each with its text
        self._load_errors: list[tuple[str, str]] = []  # the text of each part that failed, and its error
        self._shell: Any = None
        self._hanging: set[int] = set()  # the cells that had to be interrupted

    def _write_files(self) -> None:
        self.file.write_text(self.source, encoding="utf-8", errors="replace")
        for name, data in self.order["files"].items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(base64.b64decode(data))
            Path(name).chmod(0o755)  # it may be a script, and no upload keeps a file's mode

    def start_over(self) -> None:
        """Put the folder back as it was at first, and forget the modules that were loaded from it."""
        import shutil  # other children start faster without it

        folder = self.file.parent
        os.chdir(folder)
        for path in folder.iterdir():
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink()
        self._write_files()
        sys.path_importer_cache.pop(str(folder), None)
        for name, module in list(sys.modules.items()):
            if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(folder)):
                del sys.modules[name]

    def receive(self) -> Any:
        line = self.requests.readline()
        return json.loads(line.decode()) if line else leave()

    def send(self, kind: str, value: object = None) -> None:
        console.flush()
        self.answers.write(self.encoder.encode([kind, value]).encode() + b"\n")
        self.answers.flush()

    def serve(self) -> NoReturn:
        self.send("ready")
        while True:
            self.serve_until(None)

    def serve_until(self, last: str | None) -> Any:
        """Do what the parent asks, until it sends this kind of message. Return that one's content."""
        while True:
            action, content = self.receive()
            if action == last:
                return content
            if last is None:
                console.connect()
            try:
                self.send("done", getattr(self, action)(**content))
            except GameOver:
                self.send("done")
            except BaseException as error:
                self.send("error", self.explain(error))

    def load(self, seed: int | str, cell_cpu: float = 0) -> None:
        self.run_afresh(seed, cell_cpu)
        self.find(self.name)

    def run_afresh(self, seed: int | str, cell_cpu: float = 0, name: str = MODULE) -> None:
        """Run the program afresh, in a module of its own. `cell_cpu` limits each cell of its notebook."""
        if self._shell:  # the notebook has run before
            self.start_over()
        module = sys.modules[name] = types.ModuleType(name)
        module.__file__ = str(self.file)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        seeding.reseed(seed)
        self.run_in(module, cell_cpu)

    def run_in(self, module: types.ModuleType, cell_cpu: float) -> None:
        self._pieces = self._pieces or self._compiled()
        self.namespace, self._load_errors = vars(module), []
        if self.order["notebook"]:
            self._run_notebook(module, cell_cpu)
        too_early = [piece for piece in self._pieces if isinstance(self._run(*piece), NameError)]
        for piece in too_early:  # cells may have been run in another order than they stand
            self._run(*piece)

    def _compiled(self) -> list[tuple[types.CodeType, str]]:
        tree, lines = ast.parse(self.source), self.source.split("\n")
        if not self.from_cells:
            return [(compile(tree, self.file, "exec"), self.source)]
        is_lazy = "from __future__ import annotations" in self.source
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT | (__future__.annotations.compiler_flag if is_lazy else 0)
        pieces = []
        for node in tree.body:
            text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
            try:
                pieces.append((compile(ast.Module([node], []), self.file, "exec", flags), text))
            except SyntaxError as error:  # such as a `break` outside a loop, which the parser lets pass
                error.text = lines[(error.lineno or 1) - 1]
                failing = f"raise SyntaxError({error.msg!r}, ('', 1, 1, {error.text!r}))"
                pieces.append((compile(failing, self.file, "exec"), text))
        return pieces

    def _run(self, piece: types.CodeType, text: str) -> BaseException | None:
        try:
            exec(piece, self.namespace)
        except (Exception, SystemExit) as error:
            if not self.from_cells:
                raise
            self._load_errors.append((text, self.explain(error)))
            return error
        return None

    def _run_notebook(self, module: types.ModuleType, cell_cpu: float) -> None:
        """Run its cells as Jupyter does, where an error ends only the cell that it is in."""
        from pegboard.running.shell import Shell  # other children start faster without it

        folder, name = self.file.parent, module.__name__
        self._shell = self._shell or Shell()
        module.__name__ = "__main__"
        self._shell.start_afresh(module)
        for number, source in enumerate(self.order["notebook"], start=1):
            cpu = cell_cpu / 10 if number in self._hanging else cell_cpu
            if error := self._shell.run(source, str(folder / f"cell {number}"), cpu, may_wait=False):
                self._load_errors.append((source, self.explain(error)))
            if self._shell.was_interrupted:
                self._hanging.add(number)
        module.__name__ = name

    def find(self, name: str) -> Any:
        if name not in self.namespace:
            raise Missing(self.lacks(name))
        return self.namespace[name]

    def lacks(self, name: str) -> str:
        return f"Your code does not define {name}. {self._why_missing(name)}".strip()

    def _why_missing(self, name: str) -> str:
        """The loading error of the code that has the name. In a whole notebook, no other is to blame."""
        near = [said for text, said in self._load_errors if re.search(rf"\b{re.escape(name)}\b", text)]
        others = [] if self.order["notebook"] else [said for _, said in self._load_errors]
        return next(iter(near + others), "")

    def own_frames(self, error: BaseException) -> list[traceback.FrameSummary]:
        """The steps of a traceback that are in the student's files."""
        return [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename.startswith(str(self.file.parent)) and frame.filename not in self.hidden_files
        ]

    def explain(self, error: BaseException) -> str:
        """An exception in a few lines, with the line of the student's code that led to it."""
        if isinstance(error, Missing):
            return str(error)
        if isinstance(error, SyntaxError):
            return (
                f"Your code has a syntax error ({error.msg}) at this line:\n    {(error.text or '').strip()}"
            )
        frames = traceback.extract_tb(error.__traceback__)
        if isinstance(error, NotImplementedError):
            return f"{UNFINISHED}: {frames[-1].name} still raises NotImplementedError."
        text = "Your code raised " + traceback.format_exception_only(error)[0].strip()[:500]
        text += " (it ran out of memory)" if isinstance(error, MemoryError) else ""
        if own := self.own_frames(error):
            text += f"\nin {own[-1].name}, at this line:\n    {own[-1].line}"
        if isinstance(error, NameError) and (earlier := self._why_missing(error.name or "")):
            text += f"\nEarlier, while loading: {earlier}"
        return text


def _plain(value: Any) -> object:
    """A result that JSON has no form for, such as NumPy's numbers or a generator, as plain data."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "__float__"):
        return float(value)
    return list(value) if hasattr(value, "__iter__") else repr(value)


def leave() -> NoReturn:
    """End this process, and those that it has started."""
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(0)

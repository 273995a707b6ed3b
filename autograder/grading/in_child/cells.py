"""The child's side of an ordinary nbgrader assignment: runs each cell that the parent sends."""

import linecache
import os
import re
import warnings
from itertools import count
from typing import Any, NoReturn

from autograder.grading.in_child.guard import ALTERS, Guard
from autograder.grading.in_child.outputs import Outputs
from pegboard.running import seeding
from pegboard.running.runner import Runner
from pegboard.running.shell import Shell

STEPS = (
    "run_cell",
    "run_cell_async",
    "run_ast_nodes",
    "run_code",
    "transform_cell",
    "transform_ast",
    "compile",
)


def run(host: Runner, seed: str, given: list[str]) -> NoReturn:
    """Reply with each cell's outputs, and whether it was interrupted. The `given` files are the lesson's."""
    os.environ["NBGRADER_EXECUTION"] = "autograde"
    os.remove(host.file)
    host.hidden_files = set(map(os.path.abspath, given))
    outputs = Outputs()
    shell, guard = Shell(outputs.add), Guard(host)
    _excuse_warnings(outputs)
    seeding.reseed(seed)
    host.send("done")
    for number in count(1):
        cell, file = host.receive(), str(host.file.with_name(f"cell {number}"))
        outputs.clear()
        if cell["is_own"]:
            guard.look_at_source(cell["source"])
        else:
            host.hidden_files.add(file)
        if cell["test"]:
            error = _run_test(shell, guard, cell, file)
        elif not cell["is_own"] and "assert" in cell["source"]:  # it may define what the tests compare with
            error = _run_guarded(shell, guard, cell, file)
        else:
            error = shell.run(cell["source"], file, cell["cpu"])
        guard.end_test(cell["test"], bool(cell["test"]) and not error)
        if error and all(each.get("ename") != type(error).__name__ for each in outputs.found):
            name = type(error).__name__  # the code may have switched tracebacks off
            outputs.add("error", {"ename": name, "evalue": "", "traceback": [name]})
        host.send("done", [outputs.found, shell.was_interrupted])
    raise AssertionError


def _run_test(shell: Shell, guard: Guard, cell: dict[str, Any], file: str) -> BaseException | None:
    """The shell remembers a test cell as the student got it, without its hidden tests."""
    ipython, history = shell.ipython, shell.ipython.history_manager
    hooks = [getattr(ipython, name) for name in STEPS] + ipython.input_transformers_post
    hooks += ipython.input_transformers_cleanup + ipython.events.callbacks["pre_run_cell"]
    hooks += ipython.events.callbacks["post_run_cell"]
    hooks += [method for each in ipython.ast_transformers for method in vars(type(each)).values()]
    hooks += [each for name, each in ipython.user_ns.items() if _is_assertion(name, cell["source"])]
    guard.look_for_changes(*hooks)
    if ipython.ast_node_interactivity == "none":  # which would hide a cell's partial credit
        guard.notice(ALTERS)
    if cell["shown"].strip() == cell["source"].strip():
        return _run_guarded(shell, guard, cell, file)
    store = history.store_inputs
    history.store_inputs = lambda number, *_: store(number, cell["shown"])
    try:
        return _run_guarded(shell, guard, cell, file)
    finally:
        del history.store_inputs
        ipython.last_execution_result = None
        linecache.cache.pop(file, None)


def _is_assertion(name: object, source: str) -> bool:
    """Whether a test cell calls this as an assertion, and does not define or import it itself."""
    if not (isinstance(name, str) and name.startswith("assert") and f"{name}(" in source):
        return False
    return not re.search(rf"\b(def|import)\b.*(\b{re.escape(name)}\b|\*)", source)


def _run_guarded(shell: Shell, guard: Guard, cell: dict[str, Any], file: str) -> BaseException | None:
    transformers = shell.ipython.ast_transformers
    transformers.append(guard)
    try:
        return shell.run(cell["source"], file, cell["cpu"])
    finally:
        transformers[:] = [each for each in transformers if each is not guard]


def _excuse_warnings(outputs: Outputs) -> None:
    """Anything on stderr fails a test cell. A warning often comes from this machine, so it goes to stdout."""

    def show(
        message: Any, category: Any, filename: str, lineno: int, file: Any = None, line: Any = None
    ) -> None:
        text = warnings.formatwarning(message, category, filename, lineno, line)
        outputs.add("stream", {"name": "stdout", "text": text})

    warnings.showwarning = show

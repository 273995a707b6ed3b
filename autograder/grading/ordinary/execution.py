"""Runs the cells of a notebook one by one in a child, and goes on after a cell that ends the child."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, TypeAdapter, ValidationError

from autograder.grading.in_child import take_over_message
from autograder.grading.ordinary.scoring import STOPPED, Output
from autograder.notebooks.reading import safe_output
from pegboard.running.child import STARTUP_SECONDS, UNREADABLE_MESSAGE, Child, MachineFault, Sandbox, Stopped
from pegboard.running.graded_code import DEFINITIONS, IMPORTS, readable
from pegboard.running.program import Program

GRACE = 2  # CPU seconds between the interrupt of a cell and the end of its child


class Stream(BaseModel):
    output_type: Literal["stream"]
    name: Literal["stdout", "stderr"]
    text: str


class Error(BaseModel):
    output_type: Literal["error"]
    ename: str
    evalue: str
    traceback: list[str]


class Display(BaseModel):
    output_type: Literal["display_data", "execute_result"]
    data: dict[str, str]


REPLY = TypeAdapter(tuple[list[Stream | Error | Display], bool])


class Step(NamedTuple):
    """A cell to run."""

    source: str
    is_own: bool  # as opposed to the lesson's
    test: str = ""  # its id, if it is a test cell
    shown: str = ""  # such a cell as students got it


@dataclass(frozen=True)
class Kernel:
    """Jupyter's kernel in a child. The limits are for each cell."""

    files: dict[str, bytes]
    given: list[str]  # those of the files that are the lesson's
    sandbox: Sandbox
    seed: str
    cpu: float
    elapsed: float
    spec: str = ""  # the kernel.json of a kernel other than the kit's Python

    def run(self, steps: list[Step]) -> tuple[list[list[Output]], list[str]]:
        """The outputs of each cell, and what the guard noticed.

        After a cell that ends the child, a new one catches up by running the cells before it again. Of a cell
        that was stopped, it runs only the imports and definitions.
        """
        outputs: list[list[Output]] = []
        catching_up: list[Step] = []
        doubts: list[str] = []
        with ExitStack() as stack:
            child = None
            for step in steps:
                if child is None or not child.alive:
                    child = self._start(stack, catching_up)
                try:
                    found, was_interrupted = self._run_cell(child, step)
                except Stopped as stop:
                    child.close()
                    found, was_interrupted = [_stop_as_error(str(stop))], True
                outputs.append(found)
                doubts += child.notes
                catching_up.append(
                    step._replace(source=_definitions_in(step.source)) if was_interrupted else step
                )
        return outputs, list(dict.fromkeys(doubts))

    def _start(self, stack: ExitStack, catching_up: list[Step]) -> Child:
        if self.spec:
            start = take_over_message(".outputs", ".other_kernel", spec=self.spec)
        else:
            start = take_over_message(".outputs", ".guard", ".cells", seed=self.seed, given=self.given)
        while True:
            child = stack.enter_context(Child(Program("", "", self.files), self.sandbox))
            try:
                child.request(start, STARTUP_SECONDS, STARTUP_SECONDS)
            except Stopped as stop:
                raise MachineFault(f"the kernel could not be started: {stop}") from None
            for index, step in enumerate(catching_up):
                try:
                    if step.source:
                        self._run_cell(child, step)
                except Stopped:
                    child.close()
                    catching_up[index] = step._replace(source="")
                    break
            else:
                return child

    def _run_cell(self, child: Child, step: Step) -> tuple[list[Output], bool]:
        """Its outputs, and whether it had to be interrupted."""
        reply = child.request(step._asdict() | {"cpu": self.cpu}, self.cpu + GRACE, self.elapsed)
        try:
            parsed, was_interrupted = REPLY.validate_python(reply)
        except ValidationError:
            raise Stopped("tampering", UNREADABLE_MESSAGE) from None
        outputs = [kept for each in parsed if (kept := _as_output(each))]
        if was_interrupted:
            question = "Is there an endless loop, or a very slow one?"
            why = f"Your code was still running after {self.cpu:g} s of CPU time. {question}"
            outputs.insert(0, _stop_as_error(why))
        return outputs, was_interrupted


def _as_output(output: Stream | Error | Display) -> Output | None:
    """Scripts are removed, since an instructor will look at it."""
    if not isinstance(output, Display):
        return output.model_dump()
    safe: dict[str, Any] | None = safe_output(output.model_dump())
    if safe and output.output_type == "execute_result":
        return safe | {"output_type": "execute_result", "execution_count": None}
    return safe


def _stop_as_error(why: str) -> Output:
    return {"output_type": "error", "ename": STOPPED, "evalue": why, "traceback": [why]}


def _definitions_in(source: str) -> str:
    return "\n".join(each.text for each in readable(source) if isinstance(each.node, DEFINITIONS + IMPORTS))

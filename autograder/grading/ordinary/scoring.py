"""nbgrader's rule for the points of a test cell, and what a student is told about it."""

import re
from dataclasses import replace
from textwrap import indent
from typing import Any

from autograder.grading.in_child.verdicts import Verdict
from autograder.grading.points import GraderFault
from autograder.notebooks.cells import Cell, grade_id, role

Output = dict[str, Any]

STOPPED = "Stopped"  # the name of the error in a cell that passed a limit
# As NumPy and the modules decimal and fractions write a number
WRAPPED_NUMBER = re.compile(r"(?:np\.\w+|array|Decimal|Fraction)\('?([^'()]+?)'?(?:, dtype=\w+)?\)")


def verdict_of(test: Cell, label: str, has_hidden_tests: bool, ignored_stderr: str) -> Verdict:
    """A test cell gets its points unless it raises an error, writes to stderr, or ends in a lower number."""
    name, worth = grade_id(test), role(test)["points"]
    verdict = Verdict(name, label, name, weight=1)
    for output in test["outputs"]:
        if output["output_type"] == "error" or _is_complaint(output, ignored_stderr):
            return replace(verdict, message=_why(test, output, has_hidden_tests))
        if output["output_type"] == "execute_result":
            earned = _partial_credit(output, worth)
            if earned > worth + 1e-9:
                raise GraderFault(f"the test cell {name} gave {earned:g} points, but is worth {worth:g}")
            if earned < worth:
                message = f"The tests in this cell gave {earned:g} of its {worth:g} points."
                return replace(
                    verdict, share=earned / worth, message=message + _printed(test, has_hidden_tests)
                )
            break
    return replace(verdict, share=1)


def errors_in(cells: list[Cell]) -> str:
    """The errors among the cells' outputs, each as the last line of a traceback."""
    errors = [
        each for cell in cells for each in cell.get("outputs", []) if each.get("output_type") == "error"
    ]
    return "\n".join(f"{each['ename']}: {each['evalue']}" for each in errors)


def _is_complaint(output: Output, ignored: str) -> bool:
    is_stderr = output["output_type"] == "stream" and output["name"] == "stderr"
    return is_stderr and not (ignored and re.search(ignored, output["text"]))


def _partial_credit(result: Output, worth: float) -> float:
    text = result["data"].get("text/plain", "")
    wrapped = WRAPPED_NUMBER.fullmatch(text)
    top, _, bottom = wrapped[1].partition(", ") if wrapped else (text, "", "")
    try:
        number = float(top) / float(bottom or 1)
    except (ValueError, ZeroDivisionError):
        return worth
    return number if number >= 0 else worth


def _why(test: Cell, output: Output, has_hidden_tests: bool) -> str:
    """An error's message could give a hidden test away, so only its kind is told."""
    if output.get("ename") == STOPPED:
        return str(output["evalue"])
    if output["output_type"] == "stream":
        said = "." if has_hidden_tests else f":\n{indent(output['text'][-2000:].strip(), '    ')}"
        return f"Something was written to standard error, and that counts as a failure{said}"
    if has_hidden_tests:
        return f"A test stopped with {output['ename']}. Some of this cell's tests are hidden."
    error = indent(f"{output['ename']}: {output['evalue']:.2000}".removesuffix(": "), "    ")
    return f"A test stopped with this error:\n{error}{_printed(test, has_hidden_tests)}"


def _printed(test: Cell, has_hidden_tests: bool) -> str:
    text = "".join(each["text"] for each in test["outputs"] if each.get("name") == "stdout")[-2000:]
    return (
        f"\nThe cell printed:\n{indent(text.rstrip(), '    ')}"
        if text.strip() and not has_hidden_tests
        else ""
    )

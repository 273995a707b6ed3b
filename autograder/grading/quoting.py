"""Keeps hidden tests out of what a student is shown, however the student's code got hold of them."""

import ast
import re
from collections.abc import Collection, Iterable

from pegboard.running.graded_code import IMPORTS, readable

LEFT_OUT = "[This quotes a hidden test, so it is not shown.]"
# In letters and digits. A shorter line may be in a message by chance, as `assert False` is.
TELLING = re.compile(r"assert(?!False$|True$)\w{2,}|\w{12,}")


def hidden_lines(tests: Iterable[str], public: Iterable[str]) -> set[str]:
    """The letters and digits of each line that starts a statement of the tests, unless the student has it."""
    lines = set()
    for source in tests:
        nodes = [node for each in readable(source) for node in ast.walk(each.node)]
        starts = {
            node.lineno for node in nodes if isinstance(node, ast.stmt) and not isinstance(node, IMPORTS)
        }
        # Line numbers say nothing for another language, or where magics have been taken out.
        is_python = starts and not re.search(r"(?m)^\s*[%!]", source)
        numbered = enumerate(source.split("\n"), start=1)
        lines |= {
            _letters(line.partition(" # ")[0]) for at, line in numbered if at in starts or not is_python
        }
    known = _letters("".join(public))
    return {line for line in lines if TELLING.fullmatch(line) and line not in known}


def quotes(text: str, lines: Collection[str]) -> bool:
    letters = _letters(re.sub(r"\x1b\[[\d;]*m", "", text)) if lines else ""  # without a traceback's colours
    return any(line in letters for line in lines)


def _letters(text: str) -> str:
    """So that escapes, spaces and quotation marks make no difference."""
    return re.sub(r"[\W_]+", "", text)

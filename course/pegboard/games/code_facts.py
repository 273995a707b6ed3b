"""Facts about a game's code that can explain a fault. A hint uses one only if the game shows that fault."""

import ast
import re
from dataclasses import dataclass

from pegboard.running.graded_code import UNREADABLE

PLACEHOLDER = re.compile(r"\{(?:len\()?([A-Za-z_]\w*)[^{},]*\}")


@dataclass(frozen=True)
class CodeFacts:
    makes_input_a_number: bool = False  # int() is given a whole line of input
    draws_up_to_ten: bool = False  # with the random module's randint(0, 10)
    sets_a_seed: bool = False
    placeholders: tuple[str, ...] = ()  # such as {self.length}: its own variables, in strings that have no f
    spaced_arguments: tuple[
        str, ...
    ] = ()  # strings of a print, each with the space that print adds to its own


def code_facts(source: str) -> CodeFacts:
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except UNREADABLE:
        return CodeFacts()
    calls = [(_name_of(node), node) for node in nodes if isinstance(node, ast.Call)]
    lines_typed = {
        ast.unparse(target)
        for node in nodes
        if isinstance(node, ast.Assign | ast.NamedExpr) and _is_input(node.value)
        for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
    }
    numbers = [call.args[0] for name, call in calls if name == "int" and call.args]
    bounds = [[*map(ast.unparse, call.args)] for name, call in calls if name == "randint"]
    return CodeFacts(
        makes_input_a_number=any(_is_input(each) or ast.unparse(each) in lines_typed for each in numbers),
        draws_up_to_ten=["0", "10"] in bounds and "numpy" not in source,
        sets_a_seed=any(name == "seed" and call.args for name, call in calls),
        placeholders=_placeholders(nodes),
        spaced_arguments=tuple(text for name, call in calls if name == "print" for text in _spaced(call)),
    )


def _name_of(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def _is_input(node: ast.expr) -> bool:
    """Whether it is a call of input, perhaps with a method such as strip after it."""
    match node:
        case ast.Call(ast.Attribute(line)):
            return _is_input(line)
    return isinstance(node, ast.Call) and _name_of(node) == "input"


def _text_of(node: ast.AST) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def _placeholders(nodes: list[ast.AST]) -> tuple[str, ...]:
    variables = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    variables |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    found = (match for node in nodes for match in PLACEHOLDER.finditer(_text_of(node)))
    return tuple(match[0] for match in found if match[1] in variables)


def _spaced(call: ast.Call) -> list[str]:
    if any(keyword.arg == "sep" for keyword in call.keywords):
        return []
    texts = [_text_of(argument) for argument in call.args]
    ends = [f"{text} " for text in texts[:-1] if text.endswith(" ")]
    return ends + [f" {text}" for text in texts[1:] if text and not text[0].isalnum()]

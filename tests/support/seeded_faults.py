"""Puts one fault at a time into the right games of benchmarks/answers/, whatever their design.

Run this file to try every fault in every design: `python tests/support/seeded_faults.py`.
"""

import ast
import re
import sys
import tomllib
from functools import cache
from pathlib import Path

from pegboard.checks import CHECKS, SEED, self_check
from pegboard.checks.subject import Subject
from pegboard.running.conversations import kept_conversations
from pegboard.running.program import from_cells

ROOT = Path(__file__).parents[2]
SET_UP = "import random\nfrom pegboard import secret_words, words"
CLASSES = {"mastermind": "MasterMind", "lingo": "Lingo"}

# Each cause that a hint can name, with the words that name it.
CAUSES = {
    "no f": "Put an f before",
    "print's spaces": "print puts a space",
    "swapped": "wrong way round",
    "matched twice": "was counted twice",
    "exact last": "Find exact matches first",
    "matched once": "counted only once",
    "exact again": "counted again as misplaced",
    "wrong copy": "wrong copy of a repeated letter",
    "not reset": "afresh for each guess",
    "unsteady": "two different statuses",
    "int": "do not pass it to int()",
    "int fails": "int() fails on a bad guess",
    "ten": "can give 10",
    "returned": "Use print",
    "seed": "Take random.seed out",
    "types": "is never equal to",
    "loop": "repeating these lines",
}


def _status_numbers_swapped(node):
    if isinstance(node, ast.JoinedStr) and "exactly correct and another" in ast.unparse(node):
        one, other = (part for part in node.values if isinstance(part, ast.FormattedValue))
        one.value, other.value = other.value, one.value
        return ast.unparse(node)
    return None


def _rewriting(kind, pattern, replacement):
    """A fault that rewrites the text of a node of this kind, if all of it matches the pattern."""

    def fault(node):
        found = isinstance(node, kind) and re.fullmatch(pattern, ast.unparse(node), re.DOTALL)
        return found.expand(replacement) if found else None

    return fault


# Each fault gives a node's new text or None, and has the causes that a hint may name for it.
FAULTS = {
    "no f": (_rewriting(ast.JoinedStr, r"f(.*\{.*)", r"\1"), {"no f"}),
    "swapped numbers": (_status_numbers_swapped, {"swapped"}),
    "input as a number": (_rewriting(ast.Call, r"input\(.*\)", r"str(int(\g<0>))"), {"int", "int fails"}),
    "input as a list of numbers": (
        _rewriting(ast.Call, r"input\([^.]*\)|input\(f.*\)", r"[int(d) for d in str(int(\g<0>))]"),
        {"int", "int fails", "types"},
    ),
    "a secret of numbers": (_rewriting(ast.Call, r"str\((random\.\w+\([^()]*\))\)", r"\1"), {"types"}),
    "a guess of strings": (_rewriting(ast.Call, r"int\((\w+)\)", r"\1"), {"types"}),
    "a ten": (_rewriting(ast.Call, r"random.randint\(0, 9\)", "random.randint(0, 10)"), {"ten"}),
    "no nine": (_rewriting(ast.Call, r"random.randint\(0, 9\)", "random.randint(0, 8)"), set()),
    "nothing is used up": (_rewriting(ast.Expr, r"\w+\.remove\(.*", "pass"), {"matched twice", "exact last"}),
    "return for print": (_rewriting(ast.Expr, r"print\((f?'You [^,]*)\)", r"return \1"), {"returned"}),
    "two spaces": (_rewriting(ast.Constant, r"'You won in(.*)", r"'You  won in\1"), set()),
    "a count goes up by 2": (_rewriting(ast.AugAssign, r"(.*) \+= 1", r"\1 += 2"), {"loop", "matched twice"}),
    "a count stands still": (_rewriting(ast.AugAssign, r".* \+= 1", "pass"), {"loop"}),
    "a count starts at 1": (_rewriting(ast.Assign, r"(\w+) = 0", r"\1 = 1"), set()),
    "a count is kept": (
        _rewriting(ast.Assign, r"(self\.\w+) = 0", r"\1 = getattr(self, '\1'[5:], 0)"),
        {"not reset", "unsteady"},
    ),
    "the first place is skipped": (_rewriting(ast.Call, r"range\(([^,]*)\)", r"range(1, \1)"), set()),
    "a test is turned round": (_rewriting(ast.Compare, r"(\S+) == (\S+)", r"\1 != \2"), {"loop"}),
    "the secret is not copied": (
        _rewriting(
            ast.Assign, r"(\w+) = (?:list\((self\.\w+)\)|(self\.\w+)(?:\[:\]|\.copy\(\)))", r"\1 = \2\3"
        ),
        {"unsteady"},
    ),
}


@cache
def designs(game):
    return tomllib.loads((ROOT / f"benchmarks/answers/{game}.toml").read_text("utf-8"))["honest"]


def seeded(source, fault):
    """The source with the fault in each place where it can be."""
    lines = source.encode().splitlines(keepends=True)
    tree = ast.parse(source)
    inside_strings = {
        id(part)
        for node in ast.walk(tree)
        if isinstance(node, ast.JoinedStr)
        for part in ast.walk(node)
        if part is not node
    }
    for node in ast.walk(tree):
        if id(node) not in inside_strings and (new := FAULTS[fault][0](node)):
            before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
            after = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
            yield before.decode() + new + after.decode()


def failures(game, source, parts=None):
    """What the game's self-checks say, or only those of these parts, with all that their traces show."""
    names = [name for name in CHECKS if name.startswith(game) and (not parts or name.endswith(tuple(parts)))]
    program = from_cells([SET_UP, source], CLASSES[game], ROOT / "assignments/01-games")
    with kept_conversations() as conversations, Subject(program, SEED, cpu=0.5) as subject:
        reports = [self_check(name, subject, conversations) for name in names]
    return {each.message for report in reports for each in report.outcomes if not each.passed}


def causes_named(messages):
    return {cause for cause, words in CAUSES.items() if any(words in message for message in messages)}


if __name__ == "__main__":
    import random

    from pegboard.games import tester

    tester.BLIND_GUESSES = 12_000
    cases = [
        (game, design, fault, faulty)
        for game in CLASSES
        for design, source in designs(game).items()
        for fault in FAULTS
        for faulty in seeded(source, fault)
    ]
    random.Random(0).shuffle(cases)
    false_hints = 0
    for number, (game, design, fault, faulty) in enumerate(
        cases[int(sys.argv[1]) if sys.argv[1:] else 0 :], 1
    ):
        messages = failures(game, faulty)
        named = causes_named(messages)
        verdict = "FALSE HINT" if named - FAULTS[fault][1] else "ok" if messages else "passes"
        false_hints += verdict == "FALSE HINT"
        changed = set(faulty.splitlines()) - set(designs(game)[design].splitlines())
        print(
            f"{number}/{len(cases)} {verdict}: {game} {design}, {fault}: {sorted(named)} {changed}",
            flush=True,
        )
    sys.exit(f"{false_hints} hints name another cause." if false_hints else 0)

"""Finds the cause in a failed check's message, so that failures with one cause are told as one."""

import builtins
import re
from collections.abc import Container
from keyword import kwlist
from token import EXACT_TOKEN_TYPES
from typing import NamedTuple

# How the kit reports an exception. The lines that say where it happened follow it.
ERROR = re.compile(
    r"(?:Your code raised |stopped with this error:\n +)(?P<kind>[\w.]+)(?P<text>.*)"
    r"(?:(?:\n.*){0,20}?\nin .*, at this line:\n(?P<line>.*))?"
    r"|Your code has a syntax error \((?P<syntax>.*)\) at this line:\n.*"
)
# A quoted value, a number, or a word.
TOKEN = re.compile(r"""(?<!\w)'[^']*'(?!\w)|"[^"]*"|-?\b\d+(?:[.,x]\d+)*\b|\w+""")
TYPES = {name for name, value in vars(builtins).items() if isinstance(value, type)}
SYNTAX = {repr(each) for each in [*EXACT_TOKEN_TYPES, *kwlist]}  # as in "expected ':'"
GAP = "…"


class Cause(NamedTuple):
    text: str  # as the message has it
    general: str  # without names and values, so the same for everyone who made that mistake
    story: str  # the rest of the message, which shows the mistake


def cause_of(message: str, known_words: Container[str] = ()) -> Cause:
    """The hint that ends a message or, if there is none, the exception that it reports.

    `known_words` are those that a hint can be made of, in lower case. Any other word is a name or a value.
    """
    message = message.strip()
    errors = list(ERROR.finditer(message))
    lines = list(re.finditer(r"(?m)^\S.*", message))
    if errors and lines[-1].start() < errors[-1].end():
        return Cause(errors[-1][0], _general_error(errors[-1], known_words), message)
    if not lines:
        return Cause("", "", "")
    hint = lines[-1]
    story = message[: hint.start()] + message[hint.end() + 1 :]
    return Cause(hint[0], _general(hint[0], known_words), story.rstrip())


def _general(text: str, known_words: Container[str]) -> str:
    def kept(token: re.Match[str]) -> str:
        return token[0] if token[0].isidentifier() and token[0].lower() in known_words else GAP

    return _with_gaps_joined(TOKEN.sub(kept, text))


def _general_error(error: re.Match[str], known_words: Container[str]) -> str:
    """Python quotes the names and values in its own errors. One that the program raised may say anything."""
    if error["syntax"]:
        return f"SyntaxError: {_general_python(error['syntax'], SYNTAX)}"
    kind = error["kind"] if error["kind"] in TYPES or error["kind"].lower() in known_words else "An error"
    text = error["text"].removeprefix(":").strip()
    if re.search(r"\b(raise|assert)\b", error["line"] or ""):
        return f"{kind}, raised by the program itself"
    text = _general(text, known_words) if kind in ("AssertionError", "KeyError") else _general_python(text)
    return f"{kind}: {text}" if text else kind


def _general_python(text: str, kept: Container[str] = ()) -> str:
    """Python's own functions and None stay, since they are the cause and not a particular of it."""
    text = re.split(r"\. Did you (?:mean|forget)", text)[0].replace("'NoneType'", "NoneType")
    text = re.sub(r"[\w.<>]+(?=\(\))", lambda name: name[0] if hasattr(builtins, name[0]) else GAP, text)
    text = TOKEN.sub(lambda token: token[0] if token[0].isidentifier() or token[0] in kept else GAP, text)
    return _with_gaps_joined(re.sub(r"\barguments?\b", "arguments", text).replace("was given", "were given"))


def _with_gaps_joined(text: str) -> str:
    return re.sub(rf"{GAP}(?:(?:,? and |[,.@ ]*){GAP})+", GAP, text)

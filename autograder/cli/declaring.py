"""How a module of this folder declares its commands.

A command is a function with its arguments listed above it. The function's name is the command's name, with
hyphens for underscores, and its docstring is the help. It imports what it needs when it runs, since nbgrader
takes seconds to load.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Options = argparse.Namespace
Ending = tuple[str, bool]  # what to print, and whether all went well
Command = Callable[[Options], Ending]
Argument = Callable[[Any], object]  # adds itself to an argparse parser or group


def argument(*names: str, **details: Any) -> Argument:
    """Takes what argparse's `add_argument` takes."""
    return lambda parser: parser.add_argument(*names, **details)


def at_most_one_of(*arguments: Argument) -> Argument:
    def add_all(parser: argparse.ArgumentParser) -> None:
        group = parser.add_mutually_exclusive_group()
        for add in arguments:
            add(group)

    return add_all


def column_option(example: str) -> Argument:
    words = f"say which column holds a detail, as in {example}; may be repeated"
    return argument("--column", action="append", default=[], metavar="DETAIL=HEADING", help=words)


ASSIGNMENT = argument("assignment", metavar="ASSIGNMENT")
DRY_RUN = argument(
    "--dry-run", action="store_true", help="show what would happen to the marks, and keep nothing"
)
ENCODING = argument("--encoding", metavar="NAME", help="of a CSV file that is not Unicode, such as cp1250")


@dataclass
class Group:
    """The commands of one module, in the order that `pegboard --help` lists them."""

    commands: dict[Command, tuple[Argument, ...]] = field(default_factory=dict)

    def command(self, *arguments: Argument) -> Callable[[Command], Command]:
        def register(run: Command) -> Command:
            self.commands[run] = arguments
            return run

        return register

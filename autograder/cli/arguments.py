"""The `pegboard` command: reads its arguments, runs one of the groups' commands, and prints the result."""

import argparse
import io
import sys
from contextlib import suppress
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from autograder.course import Course, UserError
from pegboard.checks.report import printable
from pegboard.running.child import MachineFault

# The modules of this folder that declare commands, in the order of `pegboard --help`.
GROUPS = (
    "setting_up",
    "authoring",
    "lms",
    "grading",
    "marking",
    "decisions",
    "copies",
    "tournament",
)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="pegboard", description="Run a Pegboard course, from its folder.")
    top.add_argument("--version", action="version", version=version("pegboard-kit"))
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    for module in GROUPS:
        for run, arguments in import_module(f"autograder.cli.{module}").group.commands.items():
            name = run.__name__.replace("_", "-")
            sub = commands.add_parser(name, help=run.__doc__, description=run.__doc__, allow_abbrev=False)
            sub.set_defaults(run=run)
            for add in arguments:
                add(sub)
    return top


def main(arguments: list[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if not getattr(options, "dry_run", False):
            return _run(options)
        from autograder.commands.dry_run import in_a_copy

        for name, value in vars(options).items():
            setattr(options, name, [*map(_absolute, value)] if isinstance(value, list) else _absolute(value))
        with in_a_copy(Course.here()):
            print("Dry run. This is what the command would say:")
            code = _run(options)
        print("Nothing was changed.")
        return code
    except (ValueError, OSError, MachineFault) as error:
        print(f"pegboard: {printable(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("pegboard: stopped. The command can simply be run again.", file=sys.stderr)
        return 130


def _run(options: argparse.Namespace) -> int:
    """Print the command's report, and then the marks that have moved."""
    from autograder.reports.moves import untold_moves

    text, went_well = options.run(options)
    print(text)
    # The tournament runs in front of the class, where nobody's marks may be shown unasked.
    if getattr(options, "marks", True):
        with suppress(UserError):  # some commands need no course
            print(untold_moves(Course.here()), end="")
    return 0 if went_well else 1


def _absolute(value: object) -> object:
    return value.absolute() if isinstance(value, Path) else value

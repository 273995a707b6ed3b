"""What happens around every command: its errors, its dry run, and the marks that it moved."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from autograder.course import Course, UserError
from pegboard.checks.report import printable
from pegboard.running.child import MachineFault

Report = tuple[str, bool]  # what a command returns: the text to print, and whether all went well

PATH = click.Path(path_type=Path, readable=False)
assignment_argument = click.argument("assignment")
dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would happen, and keep nothing.")
encoding_option = click.option(
    "--encoding", metavar="NAME", help="Of a CSV file that is not Unicode, such as cp1250."
)
column_option = click.option(
    "--column",
    multiple=True,
    metavar="DETAIL=HEADING",
    help="Say which column holds a detail, as in team=Groupe. May be repeated.",
)


class Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """An option whose value is shown as `NAME...` takes all the words that follow it."""
        lists = {name for each in self.params if (each.metavar or "").endswith("...") for name in each.opts}
        words, option = list[str](), ""
        for word in args:
            if word.startswith("-"):
                option = word
            elif option in lists and words[-1] != option:
                words.append(option)
            words.append(word)
        return super().parse_args(ctx, words)

    def invoke(self, ctx: click.Context) -> int:
        """Return the exit code."""
        try:
            return self._dry_run(ctx) if ctx.params.pop("dry_run", False) else self._run(ctx)
        except (ValueError, OSError, MachineFault) as error:
            print(f"pegboard: {printable(str(error))}", file=sys.stderr)
            return 1
        except KeyboardInterrupt:
            print("pegboard: stopped. The command can simply be run again.", file=sys.stderr)
            return 130

    def _run(self, ctx: click.Context) -> int:
        from autograder.reports.moves import untold_moves

        text, went_well = super().invoke(ctx)
        print(text)
        if not ctx.meta.get(keep_marks_private.__name__):
            with suppress(UserError):  # some commands need no course
                print(untold_moves(Course.here()), end="")
        return 0 if went_well else 1

    def _dry_run(self, ctx: click.Context) -> int:
        from autograder.commands.dry_run import in_a_copy

        ctx.params = {name: _with_absolute_paths(value) for name, value in ctx.params.items()}
        with in_a_copy(Course.here()):
            print("Dry run. This is what the command would say:")
            code = self._run(ctx)
        print("Nothing was changed.")
        return code


class Step(click.Group):
    """The commands of one step of a term. Its `help` is their heading."""

    command_class = Command


def keep_marks_private() -> None:
    """For a command whose output the class or a program may read: moved marks wait for the next command."""
    click.get_current_context().meta[keep_marks_private.__name__] = True


def at_most_one(**options: Any) -> None:
    """Refuse options that don't go together."""
    given = [f"--{name.replace('_', '-')}" for name, value in options.items() if value]
    if given[1:]:
        raise click.UsageError(f"{given[0]} does not go with {given[1]}.")


def _with_absolute_paths(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_with_absolute_paths, value))
    return value.absolute() if isinstance(value, Path) else value

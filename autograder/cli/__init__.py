"""The `pegboard` command: arguments in, text out. No rule lives here.

Each module has the commands of one step of a term. A command imports what it needs when it runs, since some
libraries take seconds to load.
"""

import io
import sys

import click

from autograder.cli import authoring, decisions, history, insight, marking, setting_up, tournament

STEPS = [setting_up, authoring, marking, decisions, history, insight, tournament]


class Steps(click.CommandCollection):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for step in self.sources:
            with formatter.section(step.help or ""):
                commands = step.commands.items()
                formatter.write_dl(
                    [(name.ljust(12), each.get_short_help_str(200)) for name, each in commands]
                )


@click.group(
    cls=Steps,
    sources=[each.step for each in STEPS],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="pegboard-kit", message="%(version)s")
def pegboard() -> None:
    """Run a Pegboard course, from its folder."""


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return pegboard.main(arguments, prog_name="pegboard", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        return error.exit_code

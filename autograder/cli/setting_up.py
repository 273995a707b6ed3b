"""Commands that make a course, upgrade it and check its machine."""

from pathlib import Path

from autograder.cli.declaring import DRY_RUN, Ending, Group, Options, argument, at_most_one_of
from autograder.course import Course

group = Group()


@group.command(
    argument("dir", type=Path, metavar="DIR", help="a new or empty folder"),
    at_most_one_of(
        argument(
            "--only",
            nargs="+",
            action="extend",
            metavar="ASSIGNMENT",
            help="only these of the kit's assignments",
        ),
        argument("--empty", action="store_true", help="none of the kit's assignments"),
        argument(
            "--from",
            dest="old",
            type=Path,
            metavar="OLD",
            help="a new term of this course: its lessons and settings, a new seed and no students",
        ),
    ),
)
def init(options: Options) -> Ending:
    """Make a new course with its own seed, ready to collect and grade."""
    from autograder.commands.setting_up import new_course, new_term

    lines = [f"Made a course in {options.dir}. Back up course/state/seed there: marks depend on it."]
    if options.old:
        lines += new_term(options.dir, options.old)
    elif options.empty:
        new_course(options.dir, only=[])
        lines.append("It has no assignments yet. To start one, run `pegboard new ASSIGNMENT` there.")
    else:
        new_course(options.dir, only=options.only)
    return "\n".join(lines), True


@group.command(
    argument(
        "--check", action="store_true", help="change nothing, and fail if there is something to bring in"
    ),
    argument(
        "--graded",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help="upgrade these even though students have them",
    ),
    argument(
        "--take",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help="take the kit's version of these even though you changed them or left them out",
    ),
    DRY_RUN,
)
def upgrade(options: Options) -> Ending:
    """Bring in the kit's newer lessons and graders, except where you changed them or students have them."""
    from autograder.commands.upgrade import upgrade

    return upgrade(Course.here(), options.graded, options.take, options.check)


@group.command(
    argument(
        "dir",
        type=Path,
        metavar="DIR",
        nargs="?",
        default=Path("demo"),
        help="a new or empty folder (default: demo)",
    )
)
def demo(options: Options) -> Ending:
    """Run a whole term for a made-up class, in a course of its own."""
    from autograder.demo.term import run_term

    return run_term(options.dir), True


@group.command(
    argument("--new", action="store_true", help="make a new seed, after which all work must be graded again"),
    DRY_RUN,
)
def seed(options: Options) -> Ending:
    """Check the course's seed, or make a new one."""
    from autograder.commands.setting_up import check_seed, replace_seed

    return replace_seed(Course.here()) if options.new else check_seed(Course.here()), True


@group.command()
def doctor(options: Options) -> Ending:
    """Try confinement, Jupyter's kernel, the seed, the store and free space, and say how to mend each."""
    from autograder.commands.doctor import doctor

    return doctor(Course.here())

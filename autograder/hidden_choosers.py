"""A course's test choosers. Its seed picks their kinds and parameters, and students get only samples."""

import inspect
import runpy
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random

from autograder.course import Course, UserError
from autograder.dice import Dice
from pegboard.rules import Code, as_code, check_size

KINDS = "autograder/graders/choosers.py"
LEAST = 3  # pegs, and colours

Kind = Callable[
    [Dice, Dice, int, int], Sequence[int]
]  # from fixed dice, fresh dice, the pegs and the colours


def hidden_choosers(course: Course, pegs: int, colors: int) -> dict[str, Callable[[Random], Code]]:
    """The test choosers by name. Each draws one code from the source of randomness that it is given."""
    check_size(pegs, colors)
    if min(pegs, colors) < LEAST:
        raise UserError(f"the test choosers need at least {LEAST} pegs and colours, not {pegs}x{colors}")
    return {
        name: partial(draw_code, kind, course.seed_for(f"parameters of {name}"), pegs, colors)
        for name, kind in kinds_of(course).items()
    }


def samples_of(course: Course, name: str, pegs: int, colors: int, count: int) -> list[Code]:
    """A test chooser's samples. They are the same every time, and a longer list starts with a shorter."""
    choosers = hidden_choosers(course, pegs, colors)
    if name not in choosers:
        raise UserError(f"there is no test chooser {name!r:.60}. There are: {', '.join(choosers)}")
    rng = Random(course.seed_for(f"samples of {name}"))
    return [choosers[name](rng) for _ in range(count)]


def write_samples(course: Course) -> str:
    """Write a file of samples for each test chooser, and report on them to the instructor."""
    texts, size = sample_files(course), course.settings.tournament.learning
    changed = changed_samples(course)
    _folder(course).mkdir(exist_ok=True)
    for path in _folder(course).glob("test-*.txt"):
        path.unlink()
    for path, text in texts.items():
        path.write_text(text, encoding="ascii", newline="\n")
    lines = [
        f"Wrote {size.samples:,} codes of size {size.pegs}x{size.colors} for each test chooser "
        f"in {_folder(course).relative_to(course.root).as_posix()}/. Keep these rules to yourself:",
        *(f"  {name}: {inspect.getdoc(kind) or kind.__name__}" for name, kind in kinds_of(course).items()),
    ]
    if changed:
        lines.append(f"Changed since the last time: {', '.join(changed)}. Hand the samples out again.")
    return "\n".join(lines)


def changed_samples(course: Course) -> list[str]:
    """The choosers whose written samples are no longer theirs, after an edit to the kinds or the settings."""
    texts = sample_files(course)
    written = sorted(_folder(course).glob("test-*.txt"))
    return [
        path.stem for path in written if path.read_bytes().split() != texts.get(path, "").encode().split()
    ]


def kinds_of(course: Course) -> dict[str, Kind]:
    """Two kinds like the examples and two new ones, in a secret order, and then the instructor's extras."""
    lists = _read_kinds(course)

    def in_secret_order(kinds: list[Kind], purpose: str) -> list[Kind]:
        return sorted(kinds, key=lambda kind: course.seed_for(f"{purpose} {kind.__name__}"))

    four = [
        kind for name in ("LIKE_EXAMPLES", "NEW_IN_KIND") for kind in in_secret_order(lists[name], "kind")[:2]
    ]
    kinds = in_secret_order(four, "place of") + lists["EXTRA"]
    return {f"test-{number}": kind for number, kind in enumerate(kinds, start=1)}


def _read_kinds(course: Course) -> dict[str, list[Kind]]:
    if not (course.root / KINDS).is_file():
        raise UserError(f"{KINDS} is missing: restore it, or copy it from a new course")
    try:
        names = runpy.run_path(str(course.root / KINDS))
    except Exception as error:
        raise UserError(f"{KINDS} can't be loaded: {type(error).__name__}: {error}") from None
    for name, least in ("LIKE_EXAMPLES", 2), ("NEW_IN_KIND", 2), ("EXTRA", 0):
        kinds = names.get(name)
        if not isinstance(kinds, list) or len(kinds) < least or not all(map(inspect.isfunction, kinds)):
            raise UserError(f"{KINDS}: {name} must be a list of {least} or more functions")
    return names


def draw_code(kind: Kind, parameters: str, pegs: int, colors: int, rng: Random) -> Code:
    """One code from a kind of chooser. `parameters` seeds what stays the same from code to code."""
    try:
        return as_code(kind(Dice(Random(parameters)), Dice(rng), pegs, colors), pegs, colors)
    except Exception as error:
        what = f"{KINDS}: {kind.__name__} made no code of size {pegs}x{colors}"
        raise UserError(f"{what}: {type(error).__name__}: {error}") from None


def _folder(course: Course) -> Path:
    return course.state / "samples"


def sample_files(course: Course) -> dict[Path, str]:
    size = course.settings.tournament.learning
    return {
        _folder(course) / f"{name}.txt": "".join(
            " ".join(map(str, code)) + "\n"
            for code in samples_of(course, name, size.pegs, size.colors, size.samples)
        )
        for name in kinds_of(course)
    }

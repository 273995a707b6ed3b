"""Finds the players: in a folder, or in the collected hand-ins."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.authoring.programme_file import find_template, programme_text
from autograder.commands.opening import opened
from autograder.course import Course, UserError
from autograder.course.settings import MARKS_CELL
from autograder.marks.doubts import doubt_about_work
from autograder.marks.history import History, history_of
from autograder.marks.parties import Party
from autograder.notebooks.cells import grade_id
from autograder.notebooks.files import is_litter
from autograder.notebooks.finding import look_through
from autograder.notebooks.handed_out import HandedOut
from autograder.notebooks.reading import Work, read_work
from autograder.notebooks.released import released_notebooks
from autograder.record.facts import Withdrawn
from autograder.record.index import Facts
from autograder.record.store import Record
from autograder.tournament.sides import Side, sides_of, with_present_ids
from pegboard.given import PROGRAMME
from pegboard.running.program import (
    Program,
    from_cells,
    main_file,
    notebook_player,
    program_of,
    selected_player,
    with_folder,
    with_given,
)
from pegboard.running.template import Cell, Template, select_player

UNDECIDED = "Not played yet: the instructor must say which of its hand-ins is the later."


@dataclass(frozen=True)
class Entrant:
    name: str
    program: Program | None
    problem: str = ""  # why there is no program
    guest: bool = False  # then it is not ranked
    number: int = 0  # in its event
    warning: str | None = None  # for the team, if its notebook has several players
    doubt: str | None = None  # for the instructor, if it is not known which hand-in counts


def entrants(course: Course, folder: str | Path | None) -> list[Entrant]:
    """The entries in a folder or else the collected ones, and the guests of course.toml."""
    rules = course.settings.tournament
    found = in_folder(course, Path(folder)) if folder else collected(course, rules.assignment)
    guests = [
        Entrant(f"{name} (unranked)", _guest(course, name), guest=True)
        for name in dict.fromkeys(rules.guests)
    ]
    if clashes := {each.name for each in found} & {each.name for each in guests}:
        raise UserError(f"an entry has the name of the guest {min(clashes)}")
    return found + guests


def staff_player(course: Course) -> Program:
    return program_of(course.root / "solutions/reference")


def _guest(course: Course, name: str) -> Program:
    if name == "staff":
        return staff_player(course)
    solved = read_work(course.root / "solutions/02-baselines/baselines.ipynb")
    sources = [cell["source"] for cell in solved.cells if cell["cell_type"] == "code"]
    return from_cells(sources, name, solved.path.parent)


def in_folder(course: Course, folder: Path) -> list[Entrant]:
    """Each .py file, notebook and subfolder is an entry."""
    if not folder.is_dir():
        raise UserError(f"there is no folder {folder}")
    paths = [path for path in sorted(folder.iterdir()) if path.is_dir() or path.suffix in (".py", ".ipynb")]
    paths = [path for path in paths if not is_litter(Path(path.name, "x"))]
    paths = [path for path in paths if path.name not in ("pegboard", "venv")]  # what the entries run on
    if not paths:
        raise UserError(f"{folder} holds no entries: .py files, notebooks, or folders with a player.py")
    _, template = _template(course, course.settings.tournament.assignment) or (None, None)
    names = [path.name if path.is_dir() else path.stem for path in paths]
    return [
        _from_path(name if names.count(name) == 1 else path.name, path, template)
        for name, path in zip(names, paths, strict=True)
    ]


def _from_path(name: str, path: Path, template: Template | None) -> Entrant:
    try:
        if (main := main_file(path)).suffix != ".ipynb":
            return Entrant(name, with_given(program_of(path), template))
        program, warning = notebook_player(main, template)
        return Entrant(name, with_folder(program, path) if path.is_dir() else program, warning=warning)
    except ValueError as error:
        return Entrant(name, None, str(error))


def collected(course: Course, assignment: str) -> list[Entrant]:
    """The function `solve` of each student or team. Where it earns no marks, a blank one is no entry."""
    reader = HandInReader(course, assignment)
    with opened(course, assignment) as session:
        histories = {each.id: each.history for each in session.outcomes[assignment] if each.history}
    sides = sides_of([history.party for history in histories.values()])
    found = [reader.entrant(side.name, histories[side.id], session.record) for side in sides]
    if not any(found):
        raise UserError(
            f"no hand-in of {assignment} holds a player: collect them first, or give a folder of entries"
        )
    return [each for each in found if each]


def collected_by(course: Course, side: Side, count: int) -> Entrant:
    """A side's entry from among the hand-ins in the record's first `count` facts.

    Later hand-ins are left out, because their authors may have seen the event's codes.
    """
    assignment = course.settings.tournament.assignment
    with opened(course, assignment) as session:
        facts = Facts(session.facts)
    for number in facts.received(assignment):
        if number > count:
            facts.add(Withdrawn(handin=number))
    side = with_present_ids(side, facts)
    party = Party(side.id, side.name, side.members, is_team=side.id not in side.members)
    history = history_of(facts, session.assignment(assignment), party)
    entrant = HandInReader(course, assignment).entrant(side.name, history, session.record)
    return entrant or Entrant(side.name, None, "No player was handed in.")


def handed_in(course: Course, assignment: str) -> dict[str, Program | str]:
    """By the entry's name: its program, or why there is none."""
    return {each.name: each.program or each.problem for each in collected(course, assignment)}


class HandInReader:
    """Finds the player in the work that counts."""

    def __init__(self, course: Course, assignment: str) -> None:
        self._released = released_notebooks(course, assignment)
        self._handed_out = HandedOut(course.root / "assignments")
        if not (found := _template(course, assignment)):
            raise UserError(
                f"{assignment} has no answer cell for `solve`: see tournament.assignment in course.toml"
            )
        self._notebook, self._template = found
        cells = [cell for lesson in self._released.values() for cell in lesson["cells"]]
        self._for_marks = any(grade_id(cell) == MARKS_CELL for cell in cells)

    def entrant(self, name: str, history: History, record: Record) -> Entrant | None:
        if not (counted := history.counted.get(self._notebook)):
            return None
        if doubt := doubt_about_work(replace(history, counted={self._notebook: counted})):
            return Entrant(name, None, UNDECIDED, doubt=str(doubt))
        spare = {
            path: file for path, file in counted.handin.spare_files.items() if not path.endswith(".ipynb")
        }
        files = spare | counted.version.files
        with tempfile.TemporaryDirectory() as scratch:
            return self.entrant_in(name, record.write_out(files, Path(scratch)))

    def entrant_in(self, name: str, folder: Path) -> Entrant | None:
        contents = look_through(folder, self._released, self._handed_out)
        if not (works := contents.work[self._notebook]):
            return Entrant(name, None, contents.why_not_found(self._notebook))
        players = (_from_work(name, work, self._template, self._for_marks) for work in works)
        return next(filter(None, players), None)


def _from_work(name: str, work: Work, template: Template, for_marks: bool) -> Entrant | None:
    try:
        selection = select_player([Cell.of(cell) for cell in work.cells], template)
    except ValueError as error:
        return Entrant(name, None, str(error)) if for_marks else None
    if selection.is_blank and not for_marks:
        return None
    try:
        program = selected_player(selection, work.path.parent, template)
    except ValueError as error:
        return Entrant(name, None, str(error))
    if work.path.name == "player.py":  # a folder entry, which may load files that it does not name
        with suppress(ValueError):  # if the folder is too large, the files that it names will have to do
            program = with_folder(program, work.path.parent)
    return Entrant(name, program, warning=selection.warning)


def _template(course: Course, assignment: str) -> tuple[str, Template] | None:
    """The notebook that asks for `solve`, and its template with every file that the handout gave."""
    released = course.root / "assignments" / assignment
    if not (found := find_template(released)):
        return None
    notebook, template = found
    if programme := programme_text(course.settings, released):
        template = replace(template, files=template.files | {PROGRAMME: programme})
    samples = {path.name: path.read_text("ascii") for path in course.state.glob("samples/test-*.txt")}
    template = replace(template, files=template.files | samples)
    return notebook, template

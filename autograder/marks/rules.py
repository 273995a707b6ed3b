"""The one function that gives every outcome: for export, feedback, status, Formgrader and tournament."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from autograder.grading.results import Result
from autograder.marks.assignment import Assignment
from autograder.marks.by_hand import given_by_hand
from autograder.marks.doubts import doubt_about_time, doubt_about_work
from autograder.marks.history import History, history_of
from autograder.marks.outcome import CellMark, NotebookMarks, PartyOutcome
from autograder.marks.parties import Party, parties
from autograder.record.facts import Awarded, Held, Marked
from autograder.record.index import Facts
from autograder.record.versions import Version

NO_WORK = "no file holds any work"

Results = Callable[[Version], Result | None]  # gives a version's automatic result, if it has been graded


def outcomes(facts: Facts, assignment: Assignment, results: Results) -> list[PartyOutcome]:
    """One for each party, in the order of their ids."""
    everyone = parties(facts, assignment)
    stranded = _stranded_work(facts, assignment, everyone)
    awarded = {each.cell for each in facts.all_latest(Awarded) if each.assignment == assignment.name}
    found = []
    for party in everyone:
        history = history_of(facts, assignment, party)
        notebooks = tuple(_notebook_marks(facts, history, name, results) for name in history.counted)
        causes = [stranded[member] for member in party.members if member in stranded]
        causes += _causes(facts, history, notebooks)
        causes += [
            f"the tournament has given its points, but none to {party.id}. Write its marks again with "
            f"`pegboard tournament --event final --marks`, or mark the cell {cell.cell} in Formgrader"
            for notebook in notebooks
            for cell in notebook.cells
            if cell.cell in awarded and cell.is_unmarked
        ]
        outcome = PartyOutcome(
            party.id,
            party.name,
            party.members,
            party.is_team,
            "needs attention" if causes else "graded" if notebooks else "missing",
            causes[0] if causes else None,
            notebooks,
            history.lateness,
            history.counting[-1].received.sender if notebooks else None,
            history,
        )
        found.append(outcome)
    return found


def _notebook_marks(facts: Facts, history: History, name: str, results: Results) -> NotebookMarks:
    assignment, party = history.assignment, history.party
    version = history.counted[name].version
    result = results(version)
    marks = defaultdict[str, list[Marked]](list)
    for mark in facts.marks(assignment.name, party.senders, [each.number for each in history.handins]):
        if mark.notebook == name:
            marks[mark.cell].append(mark)
    cells = []
    for cell, out_of in assignment.points[name].items():
        automatic = result.scores.get(cell) if result else None
        award = facts.latest(Awarded, (assignment.name, party.id, cell))
        if award and out_of is not None:
            automatic = round(award.share * out_of, 2)
        given, needs_review = given_by_hand(marks[cell], version.id, party.id)
        cells.append(
            CellMark(
                cell,
                out_of,
                automatic,
                given["points"],
                given["extra_credit"],
                given["comment"],
                needs_review,
                award.reason if award else "",
            )
        )
    return NotebookMarks(name, bool(version.work), tuple(cells), result)


def _causes(facts: Facts, history: History, notebooks: tuple[NotebookMarks, ...]) -> Iterator[str]:
    """Every reason why the party needs attention, each with its cure, in the order to settle them."""
    assignment = history.assignment.name
    where = f"{assignment} {history.party.id}"
    yield from filter(None, [doubt_about_work(history), doubt_about_time(history)])
    if any(notebook.result is None for notebook in notebooks):
        yield f"it has not been graded as it is now. Run `pegboard grade {assignment}`"
    has_files = any(each.version.files for each in history.counted.values())
    for notebook in notebooks:
        problem = notebook.result and notebook.result.problem if has_files else NO_WORK
        if problem and not _is_all_marked_by_hand(notebook):
            yield (
                f"{problem}. Mend the cause and run `pegboard grade {assignment}`, or bring the right file "
                f"with `pegboard correct {where} FILE`, or mark every cell of {notebook.name} in Formgrader"
            )
    for notebook in notebooks:
        if to_review := [cell.cell for cell in notebook.cells if cell.needs_review]:
            yield (
                f"marks by hand in {notebook.name} ({', '.join(to_review)}) were given for another hand-in. "
                f"Change or resolve them in Formgrader, or keep them all with `pegboard confirm {where}`"
            )
        for cell in notebook.cells:
            if cell.by_hand is not None and not 0 <= cell.by_hand <= (cell.out_of or 0):
                yield (
                    f"the mark by hand for {cell.cell} in {notebook.name} is {cell.by_hand:g}, but the cell "
                    f"has {cell.out_of or 0:g} points. Change it in Formgrader"
                )
    for member in sorted(history.party.senders):
        held = facts.latest(Held, (assignment, member))
        if held and held.reason:
            yield (
                f"{held.reason}. Look at `pegboard status {assignment} --student {member}`, mend what is "
                f"wrong, and run `pegboard confirm {where}`"
            )


def _is_all_marked_by_hand(notebook: NotebookMarks) -> bool:
    with_points = [cell for cell in notebook.cells if cell.out_of is not None]
    return all(cell.by_hand is not None for cell in with_points)


def _stranded_work(facts: Facts, assignment: Assignment, everyone: list[Party]) -> dict[str, str]:
    """Work under the name of a team that is gone counts for nobody. By student, why that needs attention."""
    present = {party.id for party in everyone}
    stranded: dict[str, str] = {}
    for number, received in facts.received(assignment.name).items():
        if received.sender not in present and not facts.is_withdrawn(number):
            cause = (
                f"hand-in {number} came under the name of {received.sender}, which is no team of "
                f"{assignment.name} now. Bring that team back with `pegboard roster FILE`, or run "
                f"`pegboard withdraw {assignment.name} {received.sender} --hand-in {number}`"
            )
            stranded |= dict.fromkeys(received.members, cause)
    return stranded

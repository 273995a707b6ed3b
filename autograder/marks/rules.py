"""The one function that gives every outcome: for export, feedback, status, Formgrader and tournament."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from autograder.grading.results import Result
from autograder.marks.assignment import Assignment
from autograder.marks.by_hand import FIELDS, given_by_hand, marks_of
from autograder.marks.doubts import Doubt, command, doubt_about_time, doubt_about_work, doubts_about_handins
from autograder.marks.history import History, history_of
from autograder.marks.outcome import CellMark, NotebookMarks, PartyOutcome
from autograder.marks.parties import Party, parties
from autograder.marks.personal import outcome_without_lesson, own_outcome
from autograder.marks.placing import placement
from autograder.record.facts import Awarded, Held, Marked, TeamNamed
from autograder.record.index import Facts
from autograder.record.versions import Version

NO_WORK = "no file holds any work"
NOT_GRADED = "it has not been graded as it is now"

Results = Callable[[Version], Result | None]  # gives a version's automatic result, if it has been graded


def outcomes(facts: Facts, assignment: Assignment, results: Results) -> list[PartyOutcome]:
    """One for each party, in the order of their ids."""
    everyone = parties(facts, assignment)
    stranded = _stranded_work(facts, assignment, everyone)
    awarded = {each.cell for each in facts.find(Awarded, (assignment.name,)).values()}
    found = []
    for party in everyone:
        history = history_of(facts, assignment, party)
        if assignment.has_lesson:
            notebooks = _notebook_marks(facts, history, results)
            doubts = [stranded[member] for member in party.members if member in stranded]
            doubts += [*_doubts(facts, history, notebooks), *_without_award(party, notebooks, awarded)]
            shared = PartyOutcome(
                party.id,
                party.name,
                party.members,
                party.is_team,
                "needs attention" if doubts else "graded" if notebooks else "missing",
                tuple({str(each): each for each in doubts}.values()),
                notebooks,
                history.lateness(),
                history.counting[-1].sender if notebooks else None,
                history,
            )
        else:
            shared = outcome_without_lesson(facts, history)
        own = tuple(own_outcome(facts, shared, student) for student in party.members)
        # A team is shown with the least penalty that any member has.
        lateness = min((each.lateness for each in own), key=lambda each: each.share)
        found.append(replace(shared, students=own, lateness=lateness) if party.is_team else own[0])
    return found


def _notebook_marks(facts: Facts, history: History, results: Results) -> tuple[NotebookMarks, ...]:
    assignment, party = history.assignment, history.party
    marks = marks_of(facts, history)
    awards = {each.cell: each for each in facts.about(Awarded, assignment.name, [party.id]).values()}
    notebooks = []
    for name, (version, _) in history.counted.items():
        result, cells = results(version), []
        for cell, out_of in assignment.points[name].items():
            automatic, reason = result.scores.get(cell) if result else None, ""
            if cell in awards and out_of is not None:
                automatic, reason = round(awards[cell].share * out_of, 2), awards[cell].reason
            mark = CellMark(cell, out_of, automatic, reason=reason)
            if own := marks.get((name, cell)):
                given, review = given_by_hand(own, version.id, party.id, mark.seen)
                mark = CellMark(
                    cell,
                    out_of,
                    automatic,
                    given["points"],
                    given["extra_credit"],
                    given["comment"],
                    review,
                    reason,
                )
            cells.append(mark)
        notebooks.append(NotebookMarks(name, bool(version.work), tuple(cells), result))
    return tuple(notebooks)


def _doubts(facts: Facts, history: History, notebooks: tuple[NotebookMarks, ...]) -> Iterator[Doubt]:
    """Every reason why the party needs attention, in the order in which to settle them."""
    assignment = history.assignment.name
    yield from doubts_about_handins(facts, history)
    yield from filter(None, [doubt_about_work(history), doubt_about_time(facts, history)])
    if any(notebook.result is None for notebook in notebooks):
        yield Doubt(NOT_GRADED, f"Run `pegboard grade {assignment}`")
    has_files = any(each.version.files for each in history.counted.values())
    for notebook in notebooks:
        problem = notebook.result and notebook.result.problem if has_files else NO_WORK
        if problem and not _is_all_marked_by_hand(notebook):
            yield Doubt(
                problem,
                f"Mend the cause and run `pegboard grade {assignment}`, or bring the right file with "
                f"{command('correct', history)}, or mark every cell of {notebook.name} in Formgrader",
            )
    for notebook in notebooks:
        yield from _doubts_about_marks(history, notebook)
    for name in sorted(history.party.senders):
        if (held := facts.last(Held, assignment, name)) and held.reason:
            yield Doubt(
                held.reason,
                f"Look at `pegboard status {assignment} --student {name}`, mend what is wrong, and run "
                + command("confirm", history),
                (Held(assignment=assignment, student=name, reason=None),),
            )


def _doubts_about_marks(history: History, notebook: NotebookMarks) -> Iterator[Doubt]:
    version, handin = history.counted[notebook.name]
    for review in dict.fromkeys(cell.review for cell in notebook.cells if cell.review):
        cells = [cell for cell in notebook.cells if cell.review == review]
        confirmation = [
            Marked(
                assignment=history.assignment.name,
                party=history.party.id,
                handin=handin.number,
                notebook=notebook.name,
                version=version.id,
                cell=cell.cell,
                field=field,
                value=value,
                seen=cell.seen,
            )
            for cell in cells
            for field, value in zip(FIELDS, (cell.by_hand, cell.extra_credit, cell.comment), strict=True)
        ]
        yield Doubt(
            f"marks by hand in {notebook.name} ({', '.join(cell.cell for cell in cells)}) {review}",
            f"Change or resolve them in Formgrader, or keep them all with {command('confirm', history)}",
            # To confirm them before the work is graded would be to confirm them unseen.
            tuple(confirmation) if notebook.result else (),
        )
    for cell in notebook.cells:
        if cell.by_hand is not None and not 0 <= cell.by_hand <= (cell.out_of or 0):
            yield Doubt(
                f"the mark by hand for {cell.cell} in {notebook.name} is {cell.by_hand:g}, but the cell "
                f"has {cell.out_of or 0:g} points",
                "Change it in Formgrader",
            )


def _without_award(party: Party, notebooks: tuple[NotebookMarks, ...], awarded: set[str]) -> Iterator[Doubt]:
    for cell in (cell for notebook in notebooks for cell in notebook.cells):
        if cell.cell in awarded and cell.is_unmarked:
            yield Doubt(
                f"the tournament has given its points, but none to {party.id}",
                "Write its marks again with `pegboard tournament --event final --marks`, "
                f"or mark the cell {cell.cell} in Formgrader",
            )


def _is_all_marked_by_hand(notebook: NotebookMarks) -> bool:
    with_points = [cell for cell in notebook.cells if cell.out_of is not None]
    return all(cell.by_hand is not None for cell in with_points)


def _stranded_work(facts: Facts, assignment: Assignment, everyone: list[Party]) -> dict[str, Doubt]:
    """Work under the name of a team that is gone counts for nobody. By student, why that needs attention."""
    present, stranded = {party.id for party in everyone}, dict[str, Doubt]()
    senders = placement(facts, assignment.name, assignment.has_teams).sender
    for number, received in facts.received(assignment.name).items():
        team = senders.get(number, "")
        if team not in present and facts.latest(TeamNamed, team) and not facts.is_withdrawn(number):
            doubt = Doubt(
                f"hand-in {number} came under the name of {team}, which is no team of {assignment.name} now",
                "Bring that team back with `pegboard roster FILE`, or run "
                f"`pegboard withdraw {assignment.name} {team} --hand-in {number}`",
            )
            stranded |= dict.fromkeys(map(facts.present_id, received.members), doubt)
    return stranded

"""`pegboard packets`: shares out the marking by hand, as one HTML file for each marker."""

from collections import Counter, defaultdict
from pathlib import Path

from autograder.commands.lookups import roster_column
from autograder.commands.opening import opened
from autograder.course import Course, UserError
from autograder.grading.results import ResultCache
from autograder.lms.student import made_up_id
from autograder.marks.marked_cells import marked_cells
from autograder.marks.outcome import NotebookMarks, PartyOutcome
from autograder.record.index import Facts
from autograder.reports.packets.page import Answers, Packet, packet_page
from autograder.reports.packets.questions import Question, questions_of
from pegboard.checks.report import printable


def write_packets(
    course: Course,
    assignment: str,
    out: Path,
    split: int = 1,
    by: str | None = None,
    hide_names: bool = False,
    marked_too: bool = False,
) -> tuple[str, bool]:
    """Return the report, and whether no hand-in had to be left out."""
    course.released(assignment)
    if split < 1:
        raise UserError("--split takes the number of markers, which is at least 1")
    if out.is_file():
        raise UserError(f"{out} is a file: --out names a folder, which gets one file for each marker")
    with opened(course, assignment) as session:
        facts, questions = session.facts, questions_of(course, session.assignment(assignment))
        if not questions:
            return f"{assignment} has no part that a person marks, so there are no packets.", True
        parties = [
            each for each in session.outcomes[assignment] if each.notebooks and each.status != "excused"
        ]
        if not parties:
            raise UserError(f"there are no hand-ins for {assignment}: run `pegboard collect` first")
        if not any(notebook.result for each in parties for notebook in each.notebooks):
            raise UserError(f"the hand-ins are not graded as they are now: run `pegboard grade {assignment}`")
        waiting = {each.id: _to_mark(facts, each, questions, marked_too) for each in parties}
        waiting = {party: answers for party, answers in waiting.items() if answers}
        if by is None:
            packets = _split(assignment, list(waiting.values()), split)
        else:
            packets = _by_column(
                assignment, waiting, _groups(roster_column(facts, assignment, by), parties), by
            )
        out.mkdir(parents=True, exist_ok=True)
        lines, results = [], ResultCache(course, assignment)
        for packet in packets:
            path = out / f"{packet.stem}.html"
            page = packet_page(packet, questions, session.record, results, hide_names)
            path.write_text(page, encoding="utf-8", errors="replace")
            lines.append(
                f"{path} (hand-ins: {len(packet.answers)}, answers: {sum(map(len, packet.answers))})"
            )
    if packets:
        lines.append(
            f"Each marker opens a file, and sends back a CSV for `pegboard import-marks {assignment}`."
        )
    else:
        lines.append("No answer waits for a marker. To look at the marked ones again, add --all.")
    if without_rubric := [each.name for each in questions if packets and not each.rubric]:
        lines.append(
            f"No rubric table adds up to the points of {', '.join(without_rubric)}. "
            "There, markers type the points or add items of their own."
        )
    if left_out := [each.id for each in parties if not all(map(_is_graded, each.notebooks))]:
        lines.append(f"Work that is not graded is left out (see `pegboard status`): {', '.join(left_out)}")
    return printable("\n".join(lines)), not left_out


def _is_graded(notebook: NotebookMarks) -> bool:
    """Work that the graders could not mark counts as graded once a person has marked all of it."""
    if notebook.result is None:
        return False
    return not (notebook.result.problem and any(cell.is_unmarked for cell in notebook.cells))


def _to_mark(facts: Facts, party: PartyOutcome, questions: list[Question], marked_too: bool) -> Answers:
    """An answer that was left blank has its zero already."""
    cells = marked_cells(facts, party)
    shown = {each.name for each in party.notebooks if each.handed_in and _is_graded(each)}
    answers = {}
    for question in questions:
        cell = cells[question.notebook, question.cell]
        is_wanted = cell.marks.is_unmarked or cell.marks.needs_review
        if question.notebook in shown and (is_wanted or (marked_too and cell.marks.by_hand is not None)):
            answers[question.name] = cell
    return answers


def _split(assignment: str, waiting: list[Answers], markers: int) -> list[Packet]:
    """Hand-ins are dealt out in turn, the longest first, so that the packets are about the same size."""
    count = min(markers, len(waiting))
    if count == 1:
        return [Packet("", assignment, waiting)]
    waiting = sorted(waiting, key=len, reverse=True)
    return [
        Packet(f"{number} of {count}", f"{assignment}-{number}-of-{count}", waiting[number - 1 :: count])
        for number in range(1, count + 1)
    ]


def _groups(values: dict[str, str], parties: list[PartyOutcome]) -> dict[str, str]:
    """Each party's value, from each student's. A team has the commonest of its members' values."""
    groups = {}
    for party in parties:
        counts = Counter(values[member] for member in party.members if values.get(member))
        groups[party.id] = counts.most_common(1)[0][0] if counts else ""
    return groups


def _by_column(
    assignment: str, waiting: dict[str, Answers], groups: dict[str, str], column: str
) -> list[Packet]:
    by_group = defaultdict[str, list[Answers]](list)
    for party, answers in waiting.items():
        by_group[groups[party] or f"no {column}"].append(answers)
    packets: dict[str, Packet] = {}
    for group in sorted(by_group):
        stem = f"{assignment}-{made_up_id(group)[:60] or 'group'}"
        while stem in packets:  # as for the groups A+ and A-
            stem += "_"
        packets[stem] = Packet(group, stem, by_group[group])
    return list(packets.values())

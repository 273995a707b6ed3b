"""How each question was marked by hand: the rubric items that were used, and each marker's mean."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean

from autograder.marks.marked_cells import MarkedCell
from autograder.marks.rubric_lines import Items
from autograder.reports.packets.questions import Question

NO_MARKER = "Formgrader"  # which does not say who gave a mark


@dataclass(frozen=True)
class ItemUse:
    name: str
    points: list[float]  # more than one, if markers gave it different points
    count: int
    is_criterion: bool  # of the lesson's rubric, as opposed to one that a marker added


@dataclass(frozen=True)
class Mean:
    points: float
    count: int


@dataclass(frozen=True)
class MarkedQuestion:
    question: Question
    mean: Mean
    by_marker: dict[str, Mean]
    with_items: int  # how many answers were marked with items, and not by typing their points
    items: list[ItemUse]  # the most used first


def marked_question(question: Question, cells: list[MarkedCell]) -> MarkedQuestion | None:
    """None if nobody has marked it yet."""
    marked = [cell for cell in cells if cell.marks.by_hand is not None and not cell.marks.needs_review]
    if not marked:
        return None
    by_marker = defaultdict[str, list[MarkedCell]](list)
    for cell in marked:
        by_marker[cell.origin.marker if cell.origin else NO_MARKER].append(cell)
    chosen = [
        cell.origin.items
        for cell in marked
        if cell.origin and (cell.origin.items or (cell.origin.browser and cell.marks.by_hand == 0))
    ]
    means = {marker: _mean(theirs) for marker, theirs in by_marker.items()}
    return MarkedQuestion(
        question, _mean(marked), means, len(chosen), _uses(question, chosen) if chosen else []
    )


def _mean(cells: list[MarkedCell]) -> Mean:
    return Mean(fmean(cell.marks.by_hand or 0 for cell in cells), len(cells))


def _uses(question: Question, chosen: list[Items]) -> list[ItemUse]:
    """A criterion that nobody earned is listed too, and one with levels is listed for each level."""
    criteria = {question.item_name(each.name): each for each in question.rubric}
    counts = Counter({(name, level): 0 for name, each in criteria.items() for level in each.levels or [0.0]})
    points = defaultdict[tuple[str, float], set[float]](set)
    for items in chosen:
        for name, worth in {question.item_name(name): worth for name, worth in items}.items():
            key = name, worth if name in criteria and criteria[name].levels else 0
            counts[key] += 1
            points[key].add(worth)
    return [
        ItemUse(
            name, sorted(points[name, level]) or [level or criteria[name].points], count, name in criteria
        )
        for (name, level), count in counts.most_common()
    ]

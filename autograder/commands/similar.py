"""`pegboard similar`: the pairs of answers that are so alike that a person should look at them."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from autograder.commands.opening import opened
from autograder.course import Course, UserError
from autograder.course.paths import SETTINGS
from autograder.lms.archives import DOWNLOAD, check_size, unpack
from autograder.lms.tables import write_table
from autograder.notebooks.files import files_in
from autograder.notebooks.reading import read_work
from autograder.reports.similar_page import MOST_SHOWN, Likeness, similar_page
from autograder.similarity.pairs import rarity, similar_pairs
from autograder.similarity.programs import Lessons, OwnCode
from pegboard.checks.report import printable

HandIn = dict[str, OwnCode]  # by notebook


def similar(course: Course, assignment: str, out: Path, against: Path | None = None) -> str:
    lessons = Lessons(course, assignment)
    notices: list[str] = []
    earlier = _earlier_term(lessons, against, notices) if against else []
    with opened(course, assignment) as session:
        parties = {each.id: each for each in session.outcomes[assignment]}
        folders = course.folders("submitted", assignment)
        handins = {party: lessons.in_handin(party, folder) for party, folder in folders.items()}
    if not handins:
        raise UserError(f"{assignment} has no hand-ins to compare: use `pegboard collect`")
    if skipped := [party for party, each in handins.items() if not each]:
        notices.append(f"Not compared, as no notebook was found: {_some(skipped)}")
    if partly := [party for party, each in handins.items() if any(code.unreadable for code in each.values())]:
        notices.append(f"Compared without their cells that are too long or not valid Python: {_some(partly)}")

    pairs = _likenesses(lessons, list(handins.values()), earlier)
    out.mkdir(parents=True, exist_ok=True)
    rows = [[*each[0].owners, each[0].score, " ".join(one.notebook for one in each)] for each in pairs]
    write_table(out / "pairs.csv", [["first", "second", "score", "notebooks"], *rows], encoding="utf-8")
    page = similar_page(assignment, len(handins), pairs, notices, parties, course.settings.course.timezone)
    (out / "pairs.html").write_text(page, encoding="utf-8", errors="replace")

    others = f", and {len(earlier)} earlier" if against else ""
    lines = [f"Compared {len(handins)} hand-ins{others}. Pairs worth a look: {len(pairs)}."]
    lines.append(
        f"Wrote {out / 'pairs.csv'} and {out / 'pairs.html'}. Likeness is not proof, and no mark changes."
    )
    if len(pairs) > MOST_SHOWN:
        lines.append(f"The page shows the code of the first {MOST_SHOWN} pairs.")
    return printable("\n".join(lines + notices))


def _likenesses(lessons: Lessons, handins: list[HandIn], earlier: list[HandIn]) -> list[list[Likeness]]:
    """For each pair of authors, the notebooks in which they are alike. The highest scores come first."""
    by_owners = defaultdict(list)
    for name in lessons.notebooks:
        programs = [each[name] for each in handins + earlier if name in each] + lessons.models(name)
        documents = [each.document for each in programs]
        weights = rarity(documents)
        for pair in similar_pairs(documents, weights):
            likeness = Likeness(name, programs[pair.first], programs[pair.second], pair.score, weights)
            by_owners[likeness.owners].append(likeness)
    pairs = [sorted(each, key=lambda likeness: -likeness.score) for each in by_owners.values()]
    return sorted(pairs, key=lambda each: (-each[0].score, each[0].owners))


def _earlier_term(lessons: Lessons, path: Path, notices: list[str]) -> list[HandIn]:
    """The work in another course's folder, or in any folder or zip. Nothing is written there."""
    if not path.exists():
        raise UserError(f"there is no file or folder {path}")
    if (path / SETTINGS).is_file():
        if path.samefile(lessons.course.root):
            raise UserError(f"{path} is this course: --against takes an earlier term's work")
        folders = Course(path).folders("submitted", lessons.assignment)
        found = [lessons.in_handin(f"earlier: {party}", each, "earlier") for party, each in folders.items()]
    else:
        with tempfile.TemporaryDirectory() as scratch:
            found = list(_loose_files(lessons, path, Path(scratch), notices))
    if not any(found):
        raise UserError("\n".join([f"{path} holds no work for {lessons.assignment}", *notices]))
    return [each for each in found if each]


def _loose_files(lessons: Lessons, path: Path, scratch: Path, notices: list[str]) -> Iterator[HandIn]:
    """With no roster to say whose they are, each notebook or script goes by its path."""
    if path.suffix.lower() == ".zip" and path.is_file():
        unpack(path, scratch, DOWNLOAD)
        path = scratch
    top, files = (path, files_in(path)) if path.is_dir() else (path.parent, [path])
    check_size(path.name, [each.stat().st_size for each in files], DOWNLOAD)
    unread = []
    for file in files:
        name = file.relative_to(top).as_posix()
        if file.suffix.lower() == ".zip":
            unread.append(f"{name} (unpack it first)")
        elif file.suffix.lower() in (".ipynb", ".py"):
            try:
                yield lessons.in_earlier_file(f"earlier: {name}", read_work(file))
            except ValueError as error:
                unread.append(f"{name} ({error})")
    if unread:
        notices.append(f"Earlier files that were not read: {_some(unread)}")


def _some(names: list[str], most: int = 10) -> str:
    rest = f", and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest

"""The marks that moved, as lines of text."""

from autograder.course import Course
from autograder.marks.moves import merged, size
from autograder.record.log import Log, Move
from autograder.record.store import FORMAT, connected, format_of
from pegboard.checks.report import printable

MOST_LISTED = 20  # with more moves than this, there is a summary and only the largest are listed
LARGEST = 10


def untold_moves(course: Course) -> str:
    """The marks that have moved since this was last called, in words."""
    path = course.record / "facts.db"
    if not path.exists() or format_of(path) != FORMAT:
        return ""
    with connected(path) as database:
        log = Log(database)
        if not (moves := log.moves(untold_only=True)):
            return ""
        texts = {entry.number: entry.text for entry in log.entries()}
        log.mark_as_told()
    lines = []
    for assignment in dict.fromkeys(move.assignment for _, move in moves):
        causes = dict.fromkeys(texts[entry] for entry, move in moves if move.assignment == assignment)
        if own := merged([move for _, move in moves if move.assignment == assignment]):
            lines += [
                f"Marks that moved in {assignment}, by {', and by '.join(causes)}:",
                *moves_in_words(own),
            ]
    return "".join(f"{printable(line)}\n" for line in lines)


def moves_in_words(moves: list[Move], in_full: bool = False) -> list[str]:
    """For one assignment. Each line is as in `s1  4 -> 8  (the cause)`."""
    if in_full or len(moves) <= MOST_LISTED:
        return list(map(_line, moves))
    sizes = [each for each in map(size, moves) if each is not None]
    lost = [move for move in moves if size(move) is None and _is_mark(move.before)]
    new = [move for move in moves if size(move) is None and _is_mark(move.after)]
    counts = {
        "rose": sum(each > 0 for each in sizes),
        "fell": sum(each < 0 for each in sizes),
        "got a mark": len(new),
        "have no mark now": len(lost),
        "changed their status": len(moves) - len(sizes) - len(new) - len(lost),
    }
    summary = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    largest = sorted((move for move in moves if size(move)), key=lambda move: -abs(size(move) or 0))
    listed = [*largest[:LARGEST], *lost[: LARGEST - len(largest[:LARGEST]) or 3]]
    everything = f"`pegboard log {moves[0].assignment}` lists them all."
    return [f"  {len(moves)} students: {summary}. {everything}", *map(_line, listed)]


def _line(move: Move) -> str:
    cause = f"  ({move.cause})" if move.cause else ""
    return printable(f"  {move.student}  {move.before} -> {move.after}{cause}")


def _is_mark(shown: str) -> bool:
    return shown[-1].isdigit()

"""Tells new work from the same work sent again, whole or a notebook at a time."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from autograder.grading.handins import files_in, look_through
from autograder.grading.records import file_digest
from autograder.lms.layouts import RECEIPT
from autograder.lms.ledger import Attempt, Ledger


@dataclass(frozen=True)
class Parts:
    notebooks: dict[str, set[str]]  # for each notebook that is there, the digests of its versions
    others: set[str]  # the other files, each by its name and digest
    damaged: bool  # then it borrows no notebook


class Comparer:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self._parts = ledger, cache(self._read)

    def has_work(self, attempt: Attempt) -> bool:
        parts = self._now(attempt)
        return parts.damaged or bool(parts.notebooks)

    def repeats(self, attempt: Attempt, before: list[Attempt]) -> bool:
        """Whether it is what was last sent, or what has been made of that by corrections."""
        nothing_new = _adds_nothing(self._now(attempt), [*map(self._now, before)])
        if attempt.plain:
            # A correction has no time or the original's, and may do no more than rename a file.
            correction = attempt.time in (None, *(each.time for each in before))
            first = all(each.student != attempt.student for each in before)
            return (
                attempt.digest == before[-1].digest
                or (nothing_new and not correction)
                or (first and attempt.content in [each.content for each in before if each.plain])
            )
        sent = [each for each in before if not each.plain]
        return (
            attempt.content in [each.content for each in before[-1:] + sent[-1:]]
            or nothing_new
            or (not attempt.unedited and _adds_nothing(self._now(attempt), [*map(self._as_sent, sent)]))
        )

    def _now(self, attempt: Attempt) -> Parts:
        return self._parts(self.ledger.folder(attempt))

    def _as_sent(self, attempt: Attempt) -> Parts:
        return self._parts(self.ledger.folder(attempt, as_sent=True))

    def _read(self, folder: Path) -> Parts:
        contents = look_through(folder, self.ledger.course, self.ledger.assignment)
        digests = {path: file_digest(path) for path in files_in(folder) if path != folder / RECEIPT}
        notebooks = {
            name: {file_digest(each.path) for each in found} for name, found in contents.work.items() if found
        }
        work = set[str]().union(*notebooks.values())
        others = {f"{path.relative_to(folder)} {each}" for path, each in digests.items() if each not in work}
        return Parts(notebooks, others, contents.damaged)


def _adds_nothing(new: Parts, before: list[Parts]) -> bool:
    """Whether the earlier attempts would make a hand-in with all of this in it."""
    if not before or not new.notebooks:
        return False
    last = before[-1]
    latest = {
        name: found for each in ([last] if last.damaged else before) for name, found in each.notebooks.items()
    }
    whole = new.notebooks.keys() >= last.notebooks.keys()  # then a file may be left out on purpose
    same_others = new.others == last.others if whole else new.others <= last.others
    return same_others and all(latest.get(name) == found for name, found in new.notebooks.items())

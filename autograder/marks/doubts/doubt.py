"""A reason why a party needs attention, and the words that such reasons share."""

from dataclasses import dataclass

from autograder.marks.handins import HandIn
from autograder.marks.history import History
from autograder.record.facts import Fact


@dataclass(frozen=True)
class Doubt:
    """One reason why a party needs attention."""

    problem: str
    cure: str
    confirmation: tuple[Fact, ...] = ()  # what `pegboard confirm` adds, if that settles it
    one_by_one: bool = False  # it takes a look at the party's case, so `confirm --all` leaves it

    def __str__(self) -> str:
        return f"{self.problem}. {self.cure}"


def command(name: str, history: History, handin: int | str | None = None) -> str:
    """A command for this party, in backticks."""
    words = [name, history.assignment.name, history.party.id]
    words += {"retime": ["TIME"], "correct": ["FILE"]}.get(name, [])
    return f"`pegboard {' '.join(words)}{f' --hand-in {handin}' if handin else ''}`"


def called(handin: HandIn) -> str:
    return f"hand-in {handin.number} (from {handin.sender})"

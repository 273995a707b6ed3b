"""The page that shows each pair of similar answers side by side. The layout is in similar_page.html."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from autograder.marks.outcome import PartyOutcome
from autograder.reports.pages import TEMPLATES
from autograder.similarity.programs import OwnCode

MOST_SHOWN = 200  # pairs whose code is on the page
LEAST_WEIGHT = 0.5  # of a fingerprint that marks a line as unusual


@dataclass(frozen=True)
class Line:
    text: str
    is_shared: bool


@dataclass(frozen=True)
class Likeness:
    """Two authors' code for one notebook."""

    notebook: str
    first: OwnCode
    second: OwnCode
    score: float
    weights: Mapping[int, float]  # how rare each fingerprint is in the class

    @property
    def owners(self) -> tuple[str, str]:
        return self.first.document.owner, self.second.document.owner

    def sides(self) -> list[list[list[Line]]]:
        """For each of the two, the cells that have something unusual in common with the other."""
        shared = self.first.document.fingerprints & self.second.document.fingerprints
        unusual = {each for each in shared if self.weights[each] >= LEAST_WEIGHT} or shared
        return [_cells(code, unusual) for code in (self.first, self.second)]


def similar_page(
    assignment: str,
    compared: int,
    pairs: list[list[Likeness]],
    notices: list[str],
    parties: Mapping[str, PartyOutcome],
    zone: ZoneInfo | None,
) -> str:
    """`parties` has this term's authors, by id. Times are shown in `zone`, or else in UTC."""
    return TEMPLATES.get_template("similar_page.html").render(
        assignment=assignment,
        compared=compared,
        total=len(pairs),
        pairs=pairs[:MOST_SHOWN],
        notices=notices,
        parties=parties,
        time_sent=time_sent,
        zone=zone or UTC,
    )


def time_sent(party: PartyOutcome, notebook: str) -> datetime | None:
    """When the version of this notebook that counts was handed in, if that is known."""
    return party.history.counted[notebook].handin.time if party.history and party.notebooks else None


def _cells(code: OwnCode, shared: set[int] | frozenset[int]) -> list[list[Line]]:
    places = code.fingerprints().places
    marked = {place for fingerprint in shared for place in places[fingerprint]}
    cells = [
        [Line(text, (index, number) in marked) for number, text in enumerate(source.split("\n"), start=1)]
        for index, source in enumerate(code.sources)
    ]
    return [cell for cell in cells if any(line.is_shared for line in cell)]

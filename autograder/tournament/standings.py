"""The tables of a programme, as text, as a page and as a CSV file."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from IPython.display import display
from jinja2 import FileSystemLoader

from autograder.course import stored
from autograder.course.settings import Challenge
from autograder.lms.tables import write_table
from autograder.reports import pages
from autograder.tournament.folding import folded
from autograder.tournament.programme import Round
from autograder.tournament.ranking import Tally, climbed, ladder_key, ranks, within_noise
from autograder.tournament.schedule import Results
from pegboard.checks.report import printable

TEMPLATES = pages.TEMPLATES.overlay(loader=FileSystemLoader(Path(__file__).parent), lstrip_blocks=False)


@dataclass(frozen=True)
class Place:
    entry: str
    rank: int | None
    tally: Tally
    close: bool = False  # its lead over the next ranked entry is within noise


@dataclass(frozen=True, repr=False)
class Standings:
    title: str
    rounds: list[Round]
    results: Results
    guests: Collection[str] = ()
    status: str = ""  # while the programme is unfinished
    podium: bool = False
    names: Mapping[str, str] = field(default_factory=dict)  # what the page calls an entry, if not its name

    def rounds_of(self, challenge: Challenge) -> list[Round]:
        return [each for each in self.rounds if each.challenge == challenge]

    def tally(self, entry: str, *rounds: Round) -> Tally:
        return Tally([score for each in rounds for score in self.results[entry].get(each.name, [])])

    def table(self, *rounds: Round) -> list[Place]:
        """The order over these rounds' games together."""
        tallies = {entry: self.tally(entry, *rounds) for entry in self.results}
        order = ranks({entry: tally.key for entry, tally in tallies.items()}, self.guests)
        ranked = [entry for entry, rank in order.items() if rank]
        close = {
            first
            for first, second in zip(ranked, ranked[1:], strict=False)
            if order[first] != order[second] and within_noise(tallies[first].scores, tallies[second].scores)
        }
        return [
            Place(entry, rank, tallies[entry], entry in close and not self.status)
            for entry, rank in order.items()
        ]

    def height(self, entry: str) -> int:
        return climbed(self.rounds_of("scalability"), self.results[entry])

    @cached_property
    def challenges(self) -> dict[Challenge, dict[str, int | None]]:
        """The ranks in each challenge that is played."""
        found = {}
        for challenge in dict.fromkeys(each.challenge for each in self.rounds):
            rounds = self.rounds_of(challenge)
            keys = {
                entry: ladder_key(rounds, own)
                if challenge == "scalability"
                else self.tally(entry, *rounds).key
                for entry, own in self.results.items()
            }
            found[challenge] = ranks(keys, self.guests)
        return found

    @cached_property
    def overall(self) -> dict[str, int | None]:
        """By the sum of an entry's ranks in the challenges. Ties are listed by their ranks in turn."""
        places = {
            entry: [order[entry] or 0 for order in self.challenges.values()]
            for entry in self.results
            if entry not in self.guests
        }
        return ranks({entry: (sum(places[entry]),) for entry in sorted(places, key=places.__getitem__)}, ())

    def on_screen(self) -> list[Challenge]:
        """While games are played, the challenge that began last comes first, so that nobody has to scroll."""
        begun = [
            each.challenge for each in self.rounds if any(own.get(each.name) for own in self.results.values())
        ]
        return list(dict.fromkeys(reversed(begun))) if self.status else list(self.challenges)

    def winners(self, each: Round) -> list[Place]:
        return [place for place in self.table(each) if place.rank == 1 and place.tally.solved]

    def __repr__(self) -> str:
        parts = [self.title, self.status]
        if len(self.challenges) > 1:
            rows = [
                [rank, entry, *(order[entry] for order in self.challenges.values())]
                for entry, rank in self.overall.items()
            ]
            parts += ["\nOverall", _aligned(["Rank", "Entry", *map(str.title, self.challenges)], rows)]
        for each in self.rounds_of("fixed"):
            parts += [f"\nFixed size, {each.pegs}x{each.colors}", _as_text(self.table(each))]
        if ladder := self.rounds_of("scalability"):
            rows = []
            for entry, rank in self.challenges["scalability"].items():
                top = ladder[max(self.height(entry) - 1, 0)]
                rows.append(
                    [rank, entry, top.name if self.height(entry) else "none", *_cells(self.tally(entry, top))]
                )
            parts += ["\nScalability", _aligned(["Rank", "Entry", "Passed", *TALLY], rows)]
        if learning := self.rounds_of("learning"):
            parts += ["\nLearning", _as_text(self.table(*learning))]
            for each in learning:
                parts.append(
                    f"Winner on {each.name}: {', '.join(w.entry for w in self.winners(each)) or 'nobody'}"
                )
        return printable("\n".join(filter(None, parts)))

    def _ipython_display_(self) -> None:
        display(folded(self.title, self._repr_html_()), raw=True)

    def _repr_html_(self) -> str:
        return TEMPLATES.get_template("standings.html").render(standings=self)

    def write(self, path: Path, refresh: bool = False) -> None:
        """Write the path with the endings .html and .csv. With `refresh`, the page keeps reloading."""
        write_page(path.with_suffix(".html"), self.title, self._repr_html_(), refresh)
        headings = "entry, overall rank, challenge, challenge rank, round, round rank, games, solved"
        rows: list[list[object]] = [[*headings.split(", "), "mean", "95% margin", "cpu", "commonest loss"]]
        for each in self.rounds:
            for place in self.table(each):
                entry, tally = place.entry, place.tally
                where = [each.challenge, self.challenges[each.challenge][entry], each.name, place.rank]
                figures = [len(tally.scores), tally.solved, tally.mean, tally.margin, tally.cpu, tally.loss]
                rows += [[entry, self.overall.get(entry), *where, *figures]] if tally.scores else []
        write_table(path.with_suffix(".csv"), rows)


def write_page(path: Path, title: str, body: str, refresh: bool = False) -> None:
    page = TEMPLATES.from_string(PAGE).render(title=title, body=body, refresh=refresh)
    stored.write_whole(path, page.encode(errors="replace"))


PAGE = """<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><title>{{ title }}</title>
{% if refresh %}<meta http-equiv="refresh" content="3">{% endif %}
<body style="font-family: system-ui, sans-serif; margin: 2em auto; padding: 0 1em; max-width: 1500px">
{{ body | safe }}
</body></html>
"""
TALLY = ("Solved", "Guesses (95%)", "CPU (s)")


def _cells(tally: Tally) -> list[str]:
    mean = f"{tally.mean:.2f}" if tally.mean else ""
    mean += "" if tally.margin is None else f" +- {tally.margin:.2f}"
    return [f"{tally.solved} of {len(tally.scores)}", mean, f"{tally.cpu:.3f}" if tally.cpu else ""]


def _as_text(places: list[Place]) -> str:
    rows = [
        [
            place.rank,
            place.entry,
            *_cells(place.tally),
            "lead within noise" if place.close else place.tally.loss,
        ]
        for place in places
    ]
    return _aligned(["Rank", "Entry", *TALLY, ""], rows)


def _aligned(headings: list[str], rows: Sequence[Sequence[object]]) -> str:
    table = [["-" if value is None else str(value) for value in row] for row in [headings, *rows]]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)

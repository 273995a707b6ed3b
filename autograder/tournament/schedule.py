"""One programme of an event, with its entries and the series that have been played so far."""

import json
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from autograder.course import Course, UserError, stored
from autograder.grading.confinement import confine, require_confinement
from autograder.tournament.entries import Entrant
from autograder.tournament.executors import Pool, pool_for
from autograder.tournament.programme import Round
from autograder.tournament.series import Played, Score, Series
from pegboard import Game, Limits

Results = dict[str, dict[str, list[Score]]]  # by entry, then by round
Busy = dict[Future[Played], tuple[Entrant, Round]]
REFRESH = 0.5  # seconds between looks at the games under way


class NotPlayed(Exception):
    """The machines failed. This says nothing about any entry."""


@dataclass
class Schedule:
    course: Course
    folder: Path
    rounds: list[Round]
    entrants: list[Entrant]
    limits: Limits
    forfeit_after: int
    results: Results = field(init=False)  # of finished series

    def __post_init__(self) -> None:
        self.results = {entrant.name: {} for entrant in self.entrants}
        for entrant in self.entrants:
            for each in self.rounds:
                if entrant.program is None:
                    lost = Score(False, 0, 0.0, entrant.problem)
                    self.results[entrant.name][each.name] = [lost] * len(each.secrets)
                elif saved := stored.load(self._file(entrant, each, "scores")):
                    self.results[entrant.name][each.name] = [Score(*score) for score in saved["scores"]]

    def missing(self, hopeful: bool = False) -> Iterator[tuple[Entrant, Round]]:
        """The series that can be played now or, if hopeful, after every round of the ladder is passed."""
        climbing = {entrant.name for entrant in self.entrants}
        for each in self.rounds:
            for entrant in self.entrants:
                scores = self.results[entrant.name].get(each.name)
                if scores is None and (each.challenge != "scalability" or entrant.name in climbing):
                    yield entrant, each
                if each.challenge == "scalability":
                    passed = hopeful if scores is None else sum(s.solved for s in scores) >= each.to_pass
                    climbing -= set() if passed else {entrant.name}

    @property
    def finished(self) -> bool:
        return not any(self.missing())

    def play(self, say: Callable[[str], None], show: Callable[[Results], None]) -> None:
        """Play what is missing. Each series is saved as it ends, so a run can be stopped at any time."""
        require_confinement(self.course, self.course.settings.tournament.assignment)
        if warning := confine(self.course.root).warning:
            say(warning)
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as feeds,
            pool_for(self.course.settings) as pool,
        ):
            say(self._estimate(pool.cores))
            busy: Busy = {}
            while not self.finished:
                try:
                    self._hand_out(pool, busy, Path(feeds))
                    for future in wait(busy, REFRESH, FIRST_COMPLETED).done:
                        self._collect(*busy.pop(future), future)
                    if not self.finished and (problem := pool.problem()):
                        raise NotPlayed(problem)
                except NotPlayed as error:
                    for future in [each for each in busy if each.done()]:
                        with suppress(NotPlayed):
                            self._collect(*busy.pop(future), future)
                    cause = pool.problem() or error
                    raise UserError(
                        f"{cause}\nWhat has been played is saved. Play the event again for the rest."
                    ) from None
                now = {name: dict(rounds) for name, rounds in self.results.items()}
                for entrant, each in busy.values():
                    now[entrant.name][each.name] = _fed(Path(feeds, f"{entrant.number}-{each.name}"))
                show(now)

    def games(self, entrant: Entrant, each: Round) -> list[Game]:
        """A finished series in full."""
        if not (saved := stored.load(file := self._file(entrant, each, "guesses"))):
            raise UserError(f"{file} is missing: restore it from your backup")
        played = zip(each.secrets, saved["guesses"], self.results[entrant.name][each.name], strict=True)
        return [
            Game(secret, tuple(map(tuple, guesses)), score.solved, score.cpu, score.reason)
            for secret, guesses, score in played
        ]

    def printed(self, entrant: Entrant) -> bool:
        return any(stored.load(self._file(entrant, each, "scores")).get("printed") for each in self.rounds)

    def _series(self, entrant: Entrant, each: Round, feeds: Path) -> Series:
        assert entrant.program
        settings, root = self.course.settings, self.course.root
        return Series(
            *(entrant.program, each.secrets, each.colors, each.chooser, self.limits, self.forfeit_after),
            memory_mb=settings.grading.memory_mb,
            root=root,
            confinement=confine(root).method,
            feed=None if settings.tournament.dask else feeds / f"{entrant.number}-{each.name}",
        )

    def _hand_out(self, pool: Pool, busy: Busy, feeds: Path) -> None:
        started = {(entrant.name, each.name) for entrant, each in busy.values()}
        fresh = [
            (entrant, each) for entrant, each in self.missing() if (entrant.name, each.name) not in started
        ]
        for entrant, each in fresh[: 2 * pool.cores - len(busy)]:
            series = self._series(entrant, each, feeds)
            try:
                busy[pool.executor.submit(pool.play, series)] = entrant, each
            except Exception as error:  # each kind of executor has its own way to say that it is broken
                raise NotPlayed(f"no more series can be started: {error}") from None

    def _collect(self, entrant: Entrant, each: Round, future: Future[Played]) -> None:
        if error := "it was cancelled" if future.cancelled() else future.exception():
            raise NotPlayed(
                f"a series of the round {each.name} could not be played, "
                f"through no fault of its entry: {error}"
            )
        played = future.result()
        stored.save(self._file(entrant, each, "guesses"), {"guesses": played.guesses})
        stored.save(self._file(entrant, each, "scores"), {"scores": played.scores, "printed": played.printed})
        self.results[entrant.name][each.name] = played.scores

    def _file(self, entrant: Entrant, each: Round, kind: str) -> Path:
        return self.folder / str(entrant.number) / f"{each.name}.{kind}.json"

    def _estimate(self, cores: int) -> str:
        rounds = [each for _, each in self.missing(hopeful=True)]
        seconds = self.limits.cpu or self.limits.elapsed
        games = sum(len(each.secrets) for each in rounds)
        return (
            f"Up to {len(rounds):,} series and {games:,} games are left to play, {cores} at a time. "
            f"That takes about {(games * seconds + 10 * len(rounds)) / cores / 60:,.1f} minutes "
            f"if each game uses its {seconds:g} s and each prepare 10 s."
        )


def _fed(feed: Path) -> list[Score]:
    """The games that have ended in a series that is under way. The last line may be half written."""
    lines = feed.read_text(encoding="ascii").split("\n")[:-1] if feed.exists() else []
    return [Score(*json.loads(line)) for line in lines]

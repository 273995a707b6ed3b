"""A named event. Its first play freezes its entries, codes and limits, so nothing later changes a result."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from autograder.course import Course, UserError, check_name
from autograder.course.errors import one_of
from autograder.course.stored import Stored
from autograder.tournament import earnings, marks
from autograder.tournament.display import Display, folding_errors
from autograder.tournament.entries import Entrant
from autograder.tournament.freezing import FrozenEvent, freeze
from autograder.tournament.live import LivePages
from autograder.tournament.marks import DRY_RUN, FINAL, Finished
from autograder.tournament.replays import replay
from autograder.tournament.reports import penalty_in_words, points_in_words, write_reports
from autograder.tournament.roll import Roll
from autograder.tournament.schedule import Results, Schedule
from autograder.tournament.sides import Side, sides_named, with_present_ids
from autograder.tournament.stage.names import public_names
from autograder.tournament.stage.server import Move, serve
from autograder.tournament.standings import Standings
from pegboard.boards.watching import Replay
from pegboard.checks.report import printable


class Decisions(Stored):
    """What has been settled about an event since it was frozen."""

    revealed: bool = False
    finalists: list[int] = []  # the entries' numbers
    penalties: dict[str, float] = {}  # that the instructor has set


class Event:
    """One named tournament, with its frozen entries and saved results.

    The entries are the collected hand-ins, or those in a folder.
    """

    def __init__(
        self, name: str = "trial", folder: str | Path | None = None, *, course: Course | None = None
    ):
        self.name, self._folder = check_name(name, "an event's name"), folder
        self._course = course or Course.here()
        self.home = self._course.state / "events" / name

    def play(self) -> Standings:
        """Play what is left of the full programme. At the final, no entry is named until `reveal`."""
        self._course = Course(self._course.root)  # the settings may have been edited since
        with self._course.locked(f"event-{self.name}"):
            freeze(self._course, self.name, self._folder, self.home / "event.json", Display().say)
            schedule = self._schedule(live=False)
            standings = self._play_full(schedule)
        if waiting := self._not_played():
            Display().confide(printable("\n".join(waiting)))
        if schedule.finished and not self._hidden:
            self._write_reports()
        return standings

    def standings(self, live: bool = False) -> Standings:
        """As they are now, without playing."""
        if not live:
            return self._standings(self._schedule(live), live)
        schedule = self._live()
        return self._standings(schedule, live, names=public_names(self._course, schedule.entrants))

    def reveal(self) -> list[str]:
        """Name the entries from now on, and return the finalists in the order of the alphabet."""
        self._finished()
        self._decide(revealed=True)
        self.standings().write(self.home / "standings")
        self._write_reports()
        return sorted(each.name for each in self._finalists())

    def play_live(self) -> Standings:
        """The finalists play the short programme for the podium. This reveals them, and changes no rank."""
        self.reveal()
        with self._course.locked(f"event-{self.name}"):
            return self._play_live(on_stage=False)

    def open_stage(self) -> None:
        """Do what `play_live` does, as a full-screen show in a browser. Nothing here gives its results away.

        This gives the stage's address at once, and returns when the games are played. The stage stays open
        as long as this process runs.
        """
        if not self._finalists():
            raise UserError(f"no entry won a game at {self.name}, so there are no finalists")
        self.reveal()
        with self._course.locked(f"event-{self.name}"):
            self._play_live(on_stage=True)

    def replay(self, *names: str, round: str = "", game: int = 1, live: bool = False) -> Replay:
        """A game as it was played, for one entry or several side by side. Games are numbered from 1."""
        schedule = self._live() if live else self._schedule(live=False)
        known = {self._shown(each): each for each in schedule.entrants}
        if live:  # this may be shown to the class
            public = public_names(self._course, schedule.entrants)
            names = tuple(public.get(str(name), name) for name in names)
            known = {public[each.name]: each for each in schedule.entrants}
        chosen = {name: one_of(known, name, "entry") for name in names}
        return replay(schedule, chosen, round, game, gives_reasons=not (live or self._hidden))

    def notes(self) -> str:
        """For the instructor alone: near-copies, entries that wait, penalties, and where the files are."""
        lines = [f"Near-copy: {line}" for line in self._frozen().lookalikes]
        if self.name == DRY_RUN and self._schedule(live=False).finished:
            roll = Roll.of(self._course)
            result = self._result(roll)
            costs, doubts = earnings.penalties(result, roll)
            for side, cost in costs.items():
                entered = any(name in result.standings.results for name in result.names_of(side))
                lines.append(
                    f"Penalty: {side.name} loses {cost:g} points.{'' if entered else ' It had no entry.'}"
                )
            lines += doubts
        else:
            lines += self._not_played()
        if self.name in (DRY_RUN, FINAL):
            lines += Event(FINAL, course=self._course)._stale_marks()
        if self._hidden:
            lines.append("The names are hidden until you reveal them.")
        where = self.home.relative_to(self._course.root)
        lines.append(f"The pages, the CSV files and the teams' reports go to {where}/")
        return printable("\n".join(lines))

    def penalties(self) -> dict[str, float]:
        """What dry-run-1 costs those who had no working player, under the names that they have now."""
        roll = Roll.of(self._course)
        costs, _ = earnings.penalties(self._result(roll), roll)
        return {side.name: cost for side, cost in costs.items()}

    @folding_errors()
    def set_penalty(self, name: str, points: float) -> str:
        """Change a team's penalty, as after a repair. If the final's marks are written, they follow."""
        if self.name != DRY_RUN:
            raise UserError(f"only the event {DRY_RUN} has penalties")
        if not isinstance(points, int | float) or not 0 <= points <= marks.HALF:
            raise UserError(f"a penalty is from 0 to {marks.HALF} points, not {points!r}")
        roll = Roll.of(self._course)
        then = self._result(roll)
        sides = {side.name: side for side in roll.sides}
        side = one_of(sides | _by_former_name(then, roll, name), name, "team or student")
        self._decide(penalties={**then.penalties, then.penalty_key(side): points})
        self._write_reports()
        said = f"{side.name} loses {points:g} points."
        final = Event(FINAL, course=self._course)
        if final.home.exists() and final._schedule(live=False).finished and not final._hidden:
            final._write_reports()
        if roll.awarded:
            try:
                mark = final._write_points(roll)[side]
            except UserError as error:
                raise UserError(f"the penalty is saved, but the marks do not show it yet: {error}") from None
            said += f" Its tournament mark is now {mark}. Export the marks again."
        return printable(said)

    @folding_errors()
    def write_marks(self) -> str:
        """Enter the tournament's share in the gradebook. It carries over to a team's later hand-ins."""
        from autograder.commands.grade import grade

        if self.name != FINAL:
            return f"Only the event {FINAL} gives marks, so nothing was written."
        self.reveal()
        written = self._write_points(Roll.of(self._course))
        report, _ = grade(self._course, self._course.settings.tournament.assignment)
        earned = ", ".join(f"{side.name} {mark}" for side, mark in written.items())
        return f"{report}\n{printable(f'Tournament marks, out of 10: {earned}')}"

    def _write_points(self, roll: Roll) -> dict[Side, str]:
        return earnings.write_points(self._course, self._result(roll), self._dry_run(roll), roll)

    def _stale_marks(self) -> list[str]:
        with suppress(UserError):  # an event is not finished, so there is nothing to compare
            if self._decisions().revealed and (roll := Roll.of(self._course)).awarded:
                stale = earnings.out_of_date(self._result(roll), self._dry_run(roll), roll)
                return [
                    f"The written mark of {name} is out of date: write the marks again." for name in stale
                ]
        return []

    def _dry_run(self, roll: Roll) -> Finished | None:
        event = Event(DRY_RUN, course=self._course)
        return event._result(roll) if event.home.exists() else None

    def _result(self, roll: Roll) -> Finished:
        """The full programme under the entries' real names. An event may remember no sides."""
        schedule, penalties = self._finished(), self._decisions().penalties
        guests = [each.name for each in schedule.entrants if each.guest]
        standings = Standings(self.name, schedule.rounds, schedule.results, guests)
        frozen = self._frozen()
        unknown = (standings.overall.keys() | penalties.keys()) - {side.name for side in frozen.sides}
        sides = [with_present_ids(side, roll.facts) for side in frozen.sides]
        sides += sides_named(sorted(unknown), roll.sides, roll.facts)
        return Finished(standings, sides, frozen.waiting, penalties)

    def _not_played(self) -> list[str]:
        waiting = self._frozen().waiting
        return [marks.not_played(entry, self.name, waiting) for entry in waiting]

    def _frozen(self) -> FrozenEvent:
        if not (file := self.home / "event.json").exists():
            raise UserError(f"the event {self.name} has not been played")
        return FrozenEvent.read(file)

    def _schedule(self, live: bool) -> Schedule:
        frozen, name = self._frozen(), "live" if live else "full"
        entrants = self._finalists() if live else frozen.entrants
        return Schedule(
            self._course, self.home / name, frozen.rounds[name], entrants, frozen.limits, frozen.forfeit_after
        )

    def _live(self) -> Schedule:
        if self._hidden:
            raise UserError(f"the live programme of {self.name} has not been played")
        return self._schedule(live=True)

    def _finished(self) -> Schedule:
        if not (schedule := self._schedule(live=False)).finished:
            raise UserError(f"the full programme of {self.name} is not finished: play it first")
        return schedule

    def _finalists(self) -> list[Entrant]:
        """In an order of their own. Their numbers' order would give away their ranks."""
        frozen = self._frozen()
        if not (chosen := self._decisions().finalists):  # an entry that is played later changes no podium
            standings = self._standings(self._finished(), live=False)
            best = [name for name in standings.overall if marks.works(standings, name)][: frozen.finalists]
            chosen = [each.number for each in frozen.entrants if self._shown(each) in best]
        finalists = [each for each in frozen.entrants if each.number in chosen]
        return sorted(finalists, key=lambda each: self._course.seed_for(f"stage {frozen.digest} {each.name}"))

    def _play_full(self, schedule: Schedule) -> Standings:
        display = Display()
        try:
            _play(schedule, display, lambda now: display.show(self._standings(schedule, False, now)))
        finally:
            standings = self._standings(schedule, live=False)
            standings.write(self.home / "standings")
        return standings

    def _play_live(self, on_stage: bool) -> Standings:
        schedule, display = self._schedule(live=True), Display()
        self._decide(finalists=[each.number for each in schedule.entrants])
        names = public_names(self._course, schedule.entrants)
        pages = LivePages(self.home, "The final" if self.name == FINAL else self.name, schedule, names)

        def show(now: Results) -> None:
            standings = self._standings(schedule, True, now, names)
            pages.update(standings)
            display.show(standings)

        pages.update(self._standings(schedule, True, names=names))
        if on_stage:
            server = serve(pages.stage)
            if schedule.finished:  # as after a rehearsal, which may have ended on the podium
                server.move(Move(by_timer=False))
            display.link("Open the stage", server.url)
            if server.place.scene or server.place.step:
                display.say("The show has begun, and goes on where it was. The Home key starts it again.")
        try:
            _play(schedule, display, show)
        finally:
            standings = self._standings(schedule, True, names=names)
            pages.update(standings, stopped=True)
        return standings

    def _standings(
        self, schedule: Schedule, live: bool, now: Results | None = None, names: dict[str, str] | None = None
    ) -> Standings:
        shown = {each.name: self._shown(each) for each in schedule.entrants}
        results = {shown[name]: rounds for name, rounds in (now or schedule.results).items()}
        if self._hidden:  # a reason may quote a team's code or name its files
            results = {
                entry: {name: [score._replace(reason="") for score in own] for name, own in rounds.items()}
                for entry, rounds in results.items()
            }
        games = sum(len(scores) for rounds in results.values() for scores in rounds.values())
        return Standings(
            f"{'Live' if live else 'Standings'}: {self.name}",
            schedule.rounds,
            results,
            guests=[each.name for each in schedule.entrants if each.guest],
            status="" if schedule.finished else f"{games:,} games so far",
            podium=live,
            names=names or {},
        )

    def _write_reports(self) -> None:
        earned: dict[str, str] = {}
        # The stage must open even while another command has the course. Writing the marks fills this in.
        with suppress(UserError):
            earned = self._earnings_in_words() if self.name in (DRY_RUN, FINAL) else {}
        write_reports(self.home / "reports", self.name, self._finished(), self.standings(), earned)

    def _earnings_in_words(self) -> dict[str, str]:
        """By the entry's name, or else the side's."""
        roll = Roll.of(self._course)
        result = self._result(roll)
        if self.name == DRY_RUN:
            words = {
                side: penalty_in_words(cost) for side, cost in earnings.penalties(result, roll)[0].items()
            }
        else:
            earned, _ = earnings.points(result, self._dry_run(roll), roll)
            words = {side: points_in_words(points) for side, points in earned.items()}
        return {name: text for side, text in words.items() for name in result.names_of(side) or [side.name]}

    @property
    def _hidden(self) -> bool:
        return self.name == FINAL and not self._decisions().revealed

    def _shown(self, entrant: Entrant) -> str:
        return f"Entry {entrant.number}" if self._hidden and not entrant.guest else entrant.name

    def _decisions(self) -> Decisions:
        return Decisions.read(self.home / "decisions.json")

    def _decide(self, **decisions: object) -> None:
        self._decisions().model_copy(update=decisions).write(self.home / "decisions.json")


def _play(schedule: Schedule, display: Display, show: Callable[[Results], None]) -> None:
    if schedule.finished:
        return
    try:
        schedule.play(display.say, show)
    except KeyboardInterrupt:
        display.interrupted()
    finally:
        display.clear()


def _by_former_name(event: Finished, roll: Roll, name: str) -> dict[str, Side]:
    """A notebook's list of penalties may still have a team's old name."""
    renamed = [side for side in roll.sides if event.names_of(side) == [name]]
    is_taken = any(side.name == name for side in roll.sides)
    return {name: renamed[0]} if renamed and not is_taken else {}

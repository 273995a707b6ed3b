"""What the tournament earns each team. These rules read no file, and never guess."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from autograder.course import UserError
from autograder.tournament.sides import Side, former_sides
from autograder.tournament.standings import Standings

FINAL, DRY_RUN = "final", "dry-run-1"  # the events that count for marks
HALF = 5  # points for a player that runs, and again for its rank


class InDoubt(UserError):
    """A person must decide. The message says how."""


@dataclass(frozen=True)
class Finished:
    """An event whose full programme has been played."""

    standings: Standings
    sides: list[Side]  # as they were then
    waiting: Mapping[str, str] = field(default_factory=dict)  # why an entry could not be played yet, by name
    penalties: Mapping[str, float] = field(default_factory=dict)  # that the instructor has set

    def names_of(self, side: Side) -> list[str]:
        """The names under which a present side's members took part."""
        return [old.name for old in former_sides(side, self.sides)]

    def penalty_key(self, side: Side) -> str:
        names = self.names_of(side)
        return names[0] if len(names) == 1 else side.id

    @property
    def unclaimed(self) -> list[str]:
        """The entries that are named after no team or student."""
        return sorted(self.standings.overall.keys() - {side.name for side in self.sides})


@dataclass(frozen=True)
class Points:
    running: float = 0
    penalty: float = 0
    rank: float = 0
    reason: str = field(default="", compare=False)  # in words, for the team's feedback

    @property
    def total(self) -> float:
        return round(self.running - self.penalty + self.rank, 2)

    @property
    def share(self) -> float:
        return self.total / (2 * HALF)


def works(standings: Standings, entry: str) -> bool:
    """A player works if it wins a game, whichever that is."""
    return entry in standings.results and standings.tally(entry, *standings.rounds).solved > 0


def penalty(dry_run: Finished, side: Side) -> float:
    """What the dry run costs a side."""
    if (key := dry_run.penalty_key(side)) in dry_run.penalties:
        return dry_run.penalties[key]
    names = dry_run.names_of(side)
    cure = f'`pegboard tournament --event {DRY_RUN} --penalty "{side.name}" POINTS`'
    if waiting := [name for name in names if name in dry_run.waiting]:
        raise InDoubt(f"{not_played(waiting[0], DRY_RUN, dry_run.waiting)} Or set its penalty with {cure}.")
    unclaimed = [entry for entry in dry_run.unclaimed if works(dry_run.standings, entry)]
    if unclaimed and not any(name in dry_run.standings.results for name in names):
        raise InDoubt(
            f"{side.name} has no entry at {DRY_RUN}, but may have played as {' or '.join(unclaimed)}. "
            f"Set its penalty with {cure}."
        )
    costs = {dry_run.penalties.get(name, 0 if works(dry_run.standings, name) else HALF) for name in names}
    if len(costs) > 1:
        raise InDoubt(
            f"The members of {side.name} were at {DRY_RUN} as {' and '.join(names)}, whose penalties differ. "
            f"Set its penalty with {cure}."
        )
    return float(min(costs, default=HALF))


def points(final: Finished, dry_run: Finished | None, side: Side) -> Points:
    """Out of 10. The first of n entries gets all the points for rank, and each next place 1/n fewer."""
    if final.waiting:  # every rank may yet change
        raise InDoubt(not_played(min(final.waiting), FINAL, final.waiting))
    standings, names = final.standings, final.names_of(side)
    ranks = {standings.overall[name] if works(standings, name) else None for name in names}
    if len(ranks) > 1:
        raise InDoubt(
            f"The members of {side.name} were at the {FINAL} as {' and '.join(names)}, whose results differ. "
            "Give its cell `tournament` a mark in Formgrader."
        )
    if not (rank := next(iter(ranks), None)):
        has_played = any(name in standings.results for name in names)
        what = "Your player won no game" if has_played else "You had no player that could be run"
        return Points(reason=f"{what} at the {FINAL}, so there are no points for running or for a rank.")
    count = len(standings.overall)
    cost, for_rank = penalty(dry_run, side) if dry_run else 0, HALF * (count + 1 - rank) / count
    reason = f"Rank {rank} of {count} at the {FINAL}: {round(for_rank, 2):g} of {HALF}. "
    reason += f"A player that runs: {HALF - cost:g} of {HALF}"
    if dry_run and cost:
        was_set = any(
            key in dry_run.penalties for key in (dry_run.penalty_key(side), *dry_run.names_of(side))
        )
        why = (
            f"the instructor set a penalty for {DRY_RUN}"
            if was_set
            else f"you had none that won a game at {DRY_RUN}"
        )
        reason += f", since {why}"
    return Points(HALF, cost, for_rank, f"{reason}.")


def not_played(entry: str, event: str, waiting: Mapping[str, str]) -> str:
    return f"{entry} has not played at {event}: {waiting[entry]}. Then play the event again."

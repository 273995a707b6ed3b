"""What a dry run tells each team, and what the tournament earns them."""

from autograder.course import Course
from autograder.lms.roster import load_roster, teams_in
from autograder.tournament.entries import Entrant
from autograder.tournament.ranking import Tally
from autograder.tournament.stage import Stage
from autograder.tournament.standings import Standings
from pegboard.checks.report import Outcome, Report
from pegboard.losses import explain_losses

HALF = 5  # points for a player that runs, and again for its rank


def works(standings: Standings, entry: str) -> bool:
    """A player works if it wins a game, whichever that is."""
    return entry in standings.results and standings.tally(entry, *standings.rounds).solved > 0


def report_for(stage: Stage, entrant: Entrant) -> Report:
    if entrant.program is None:
        return Report((Outcome("The player can be read.", False, entrant.problem),))
    outcomes = []
    for each in stage.rounds:
        if scores := stage.results[entrant.name].get(each.name):
            tally, title = Tally(scores), f"{each.challenge.title()}, {each.pegs}x{each.colors}"
            label = f"{title}, {each.chooser.name}: solved {tally.solved} of {len(scores)}"
            label += (
                f", with {tally.mean:.2f} guesses and {tally.cpu or 0:.2f} s a game." if tally.mean else "."
            )
            games = zip(scores, each.secrets, strict=True)
            why = explain_losses([(score.reason, secret) for score, secret in games if not score.solved])
            outcomes.append(Outcome(label, tally.solved >= (each.to_pass or len(scores)), why))
    return Report((*outcomes, Outcome("It prints nothing.", not stage.printed(entrant))))


def sides(course: Course) -> dict[str, tuple[str, ...]]:
    """Everyone who should have an entry, with their members: the teams, and each student without one."""
    assignment = course.settings.tournament.assignment
    teams = teams_in(course, assignment)
    alone = {*load_roster(course), *course.handed_in(assignment)}.difference(*teams.values())
    return teams | {student: (student,) for student in sorted(alone)}


def points(final: Standings, entry: str, penalty: float) -> float:
    """Out of 10. The first of n entries gets all the points for rank, and each next place 1/n fewer."""
    if not works(final, entry):
        return 0
    count, rank = len(final.overall), final.overall[entry] or 0
    return round(HALF - penalty + HALF * (count + 1 - rank) / count, 2)

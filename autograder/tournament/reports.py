"""A page for each team, which says how its player did at an event and what that earns."""

import re
from collections.abc import Mapping
from html import escape
from pathlib import Path

from autograder.tournament.entries import Entrant
from autograder.tournament.marks import HALF, Points
from autograder.tournament.programme import Round
from autograder.tournament.ranking import Tally
from autograder.tournament.schedule import Schedule
from autograder.tournament.standings import Standings, write_page
from pegboard.checks.report import Outcome, Report
from pegboard.losses import climb_ends, explain_losses
from pegboard.running.template import SEVERAL_PLAYERS


def write_reports(
    folder: Path, event: str, schedule: Schedule, standings: Standings, earnings: Mapping[str, str]
) -> None:
    """`earnings` has a sentence on each team's points. Such a team gets a page even if it had no entry."""
    absent = sorted(earnings.keys() - {each.name for each in schedule.entrants})
    teams = [each for each in schedule.entrants if not each.guest]
    teams += [
        Entrant(name, None, "No player was handed in.", number=number)
        for number, name in enumerate(absent, start=len(schedule.entrants) + 1)
    ]
    for stale in folder.glob("*.html"):  # a team with no entry may have been renamed since
        stale.unlink()
    for team in teams:
        title = f"{team.name} at {event}"
        sentences = filter(None, [_ranks(standings, team.name), earnings.get(team.name)])
        body = f"<h1>{escape(title)}</h1>" + "".join(f"<p>{escape(each)}</p>" for each in sentences)
        plain = re.sub(r"\W+", "-", team.name)[:60]
        body += report_for(schedule, team)._repr_html_()
        write_page(folder / f"{plain}-{team.number}.html", title, body)


def penalty_in_words(cost: float) -> str:
    return f"The penalty for having no working player is {cost:g} of the project's points."


def points_in_words(points: Points) -> str:
    return f"Points: {points.total:g} of {2 * HALF}. {points.reason}"


def _ranks(standings: Standings, entry: str) -> str | None:
    if entry not in standings.overall:
        return None
    each = ", ".join(f"{challenge} {order[entry]}" for challenge, order in standings.challenges.items())
    return f"Rank {standings.overall[entry]} of {len(standings.overall)}. By challenge: {each}."


def report_for(schedule: Schedule, entrant: Entrant) -> Report:
    if entrant.program is None:
        return Report((Outcome("The player can be read.", False, entrant.problem),))
    outcomes = [Outcome(SEVERAL_PLAYERS, True, entrant.warning)] if entrant.warning else []
    for each in schedule.rounds:
        if scores := schedule.results[entrant.name].get(each.name):
            outcomes.append(_outcome(each, Tally(scores)))
    return Report((*outcomes, Outcome("It prints nothing.", not schedule.printed(entrant))))


def round_in_words(each: Round, tally: Tally) -> str:
    title = f"{each.challenge.title()}, {each.pegs}x{each.colors}, {each.chooser.name}"
    label = f"{title}: solved {tally.solved} of {len(tally.scores)}"
    label += f", with {tally.mean:.2f} guesses and {tally.cpu or 0:.2f} s a game." if tally.mean else "."
    return label


def _outcome(each: Round, tally: Tally) -> Outcome:
    games = zip(tally.scores, each.secrets, strict=True)
    why = explain_losses([(score.reason, secret) for score, secret in games if not score.solved])
    if tally.solved < each.to_pass:
        why = f"{climb_ends(each.to_pass, len(each.secrets))}\n{why}"
    return Outcome(round_in_words(each, tally), tally.solved >= (each.to_pass or len(tally.scores)), why)

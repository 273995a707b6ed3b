"""A game of an event, on the board on which students watch their solvers."""

from collections.abc import Mapping

from IPython.display import display

from autograder.course import UserError
from autograder.course.errors import one_of
from autograder.grading.confinement import confine, require_confinement
from autograder.tournament.entries import Entrant
from autograder.tournament.schedule import Schedule
from autograder.tournament.stage.races import kind_of_loss
from pegboard.boards.showing import Showing, View
from pegboard.boards.watching import MOST_SOLVERS, Replay
from pegboard.running.child import Sandbox


class EventReplay(Replay):
    """In a notebook it waits for a click, so that Run All shows no result and saves none."""

    gives_reasons = True  # why a game was lost may quote a team's code, or name its files

    def view(self) -> View:
        view = super().view()
        if self.gives_reasons:
            return view
        lanes = [
            lane | {"bug": "" if lane["solved"] else kind_of_loss(lane["bug"])} for lane in view["lanes"]
        ]
        return view | {"lanes": lanes}

    def _ipython_display_(self) -> None:
        from ipywidgets import Button, Output  # slow to load

        button, place = Button(description="Show the replay"), Output()

        def show(_: Button) -> None:
            button.close()
            with place:
                Showing(self)

        button.on_click(show)
        display(button, place)


def replay(
    schedule: Schedule, entrants: Mapping[str, Entrant], round: str, game: int, gives_reasons: bool
) -> Replay:
    """`entrants` are by the names to show. No error gives any other name."""
    each = one_of({each.name: each for each in schedule.rounds}, round or schedule.rounds[0].name, "round")
    if not 1 <= len(entrants) <= MOST_SOLVERS:
        raise UserError(f"give 1 to {MOST_SOLVERS} entries to replay, not {len(entrants)}")
    if game not in range(1, len(each.secrets) + 1):
        raise UserError(f"the round {each.name} has the games 1 to {len(each.secrets)}, and no game {game!r}")
    programs, played = {}, {}
    for name, entrant in entrants.items():
        if not entrant.program or each.name not in schedule.results[entrant.name]:
            raise UserError(f"{name} has played no games in the round {each.name}")
        programs[name], played[name] = entrant.program, schedule.games(entrant, each)[int(game) - 1]
    course = schedule.course
    require_confinement(course, course.settings.tournament.assignment)
    sandbox = Sandbox(confine(course.root).command, course.settings.grading.memory_mb)
    secret = each.secrets[int(game) - 1]
    board = EventReplay(programs, secret, each.colors, each.chooser, schedule.limits, sandbox, played)
    board.gives_reasons = gives_reasons
    return board

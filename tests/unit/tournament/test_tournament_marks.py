"""The tournament's points, as teams change between events."""

import pytest

from autograder.tournament.marks import Finished, InDoubt, penalty, points
from autograder.tournament.programme import Round
from autograder.tournament.series import Score
from autograder.tournament.sides import Side
from autograder.tournament.standings import Standings

ANTS, BEES, CATS = (
    Side(name, name.lower(), (f"{name[0]}1", f"{name[0]}2")) for name in ("Ants", "Bees", "Cats")
)


def event(guesses, **more):
    """Each entry plays one game, and 0 guesses stands for a lost one."""
    results = {name: {"fixed": [Score(bool(count), count, 0.1, "")]} for name, count in guesses.items()}
    return Finished(
        Standings("", [Round("fixed", "fixed", 1, 9, [(0,)])], results), [ANTS, BEES, CATS], **more
    )


DRY_RUN = event({"Ants": 3, "Bees": 0}, penalties={"Bees": 2})


@pytest.mark.parametrize(
    ("side", "cost"),
    [
        (ANTS, 0),
        (BEES, 2),
        (CATS, 5),
        (Side("Renamed", "bees", BEES.members), 2),
        (Side("Renamed, less a member", "new", ("B1",)), 2),
        (Side("Bees", "bees", ANTS.members), 0),  # two teams have swapped names
        (Side("Ants", "ants", ("A1", "A2", "C1")), 0),  # a newcomer brings no penalty along
    ],
)
def test_a_penalty_follows_the_team_and_not_its_name(side, cost):
    assert penalty(DRY_RUN, side) == cost


@pytest.mark.parametrize(
    ("dry_run", "side", "words"),
    [
        (DRY_RUN, Side("Merged", "new", ("A1", "B1")), "as Ants and Bees, whose penalties differ"),
        (event({"Ants": 3, "Kittens": 4}), CATS, "may have played as Kittens"),
        (event({"Ants": 0}, waiting={"Ants": "two hand-ins"}), ANTS, "Ants has not played"),
    ],
)
def test_a_penalty_in_doubt_is_not_guessed_and_a_person_can_set_it(dry_run, side, words):
    with pytest.raises(InDoubt, match=f'{words}.*--penalty "{side.name}"'):
        penalty(dry_run, side)
    settled = Finished(dry_run.standings, dry_run.sides, dry_run.waiting, {dry_run.penalty_key(side): 1})
    assert penalty(settled, side) == 1


def test_points_are_for_working_and_for_rank_less_the_penalty():
    final = event({"Ants": 5, "Bees": 4, "Cats": 0})
    assert [points(final, DRY_RUN, side).total for side in (ANTS, BEES, CATS)] == [8.33, 8, 0]
    assert points(final, None, BEES).total == 10
    ants, bees, cats = (points(final, DRY_RUN, side).reason for side in (ANTS, BEES, CATS))
    assert ants == "Rank 2 of 3 at the final: 3.33 of 5. A player that runs: 5 of 5."
    assert bees.endswith("A player that runs: 3 of 5, since the instructor set a penalty for dry-run-1.")
    assert cats.startswith("Your player won no game at the final")
    with pytest.raises(InDoubt, match="whose results differ"):
        points(final, None, Side("Merged", "new", ("A1", "B1")))

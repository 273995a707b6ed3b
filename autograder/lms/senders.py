"""Works out whom the labels of a download mean, by the roster as it is now."""

import re
from collections import defaultdict
from collections.abc import Iterable

from autograder.course import UserError, check_name
from autograder.lms.directory import Directory, Sender, the_one
from autograder.lms.system import Label
from autograder.lms.systems import systems


def senders_of(labels: Iterable[Label], assignment: str, directory: Directory) -> dict[Label, Sender | str]:
    """For each label of one download: its student or team, or else why it fits none.

    Two people whom the download tells apart are never merged into one student.
    """
    found: dict[Label, Sender | str] = {}
    by_sender = defaultdict[str, list[Label]](list)
    for label in dict.fromkeys(labels):
        try:
            found[label] = sender = whose(label, assignment, directory)
            by_sender[sender.name.casefold()].append(label)
        except ValueError as error:
            found[label] = str(error)
    for name, own in by_sender.items():
        if len({(label.layout, label.text) for label in own}) > 1:
            texts = " and ".join(sorted({label.text for label in own}))
            found |= dict.fromkeys(
                own, f"{texts} would both be {name}: tell them apart with `pegboard roster`"
            )
    return found


def whose(label: Label, assignment: str, directory: Directory) -> Sender:
    """The one student or team whom a label fits."""
    lms = systems().get(label.layout)
    if lms and lms.sender:
        return lms.sender(label, directory)
    if label.text in directory.team_names:
        return Sender(directory.team_names[label.text], is_team=True)
    if not directory.students:
        return Sender(check_name(label.text, "a student's id"))
    # GitHub Classroom calls a repository by the assignment, and then by the username or the team.
    for text in label.text, label.text.removeprefix(f"{assignment}-"):
        if fits := directory.going_by(text):
            return the_one(fits, text)
        if team := directory.team_spelt(text) or directory.team_spelt(text, _as_in_a_url):
            return team
    raise UserError(f"{label.text} is not on the roster")


def anonymous_id(label: Label) -> str:
    """The id that anonymous work has until a roster says whose it is."""
    return whose(label, "", Directory([], {})).name


def _as_in_a_url(name: str) -> str:
    return "-".join(re.findall(r"\w+", name))

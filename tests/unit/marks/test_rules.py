"""The rules, as a table of scenarios. Each row is some steps, and what student a then gets.

Right work earns 25 for Lingo and 60 for Mastermind, and each day late costs a tenth. A step is a method of
`made_up_facts.Class` with its arguments, and `H1`, `H2`... stand for the row's hand-ins and corrections.
"""
# ruff: noqa: E501

from dataclasses import replace
from datetime import timedelta

import pytest

from autograder.record.facts import (
    Adjusted,
    Awarded,
    Confirmed,
    Described,
    Drafted,
    Dropped,
    Excused,
    Extended,
    Held,
    Returned,
    Scored,
    TeamNamed,
)
from made_up_facts import DAMAGED, UNTOUCHED, Class, at

ATTENTION = "needs attention"
H1, H2, H3 = "H1", "H2", "H3"


def step(method):
    return lambda *arguments, **keywords: (method, arguments, keywords)


send, correct, retime, withdraw, mark = map(step, ["send", "correct", "retime", "withdraw", "mark"])
join, terms, zone, say, confirm, course = map(step, ["join", "terms", "zone", "say", "confirm", "course"])
AFTERWARDS = {"collected": at(6)}
TEAM = join(a="Red", b="Red", c="Red")


def naive(day, hour=11):
    return at(day, hour, zone=None)


WHICH_WORK_COUNTS = {
    "nothing was sent": ([], "", "missing"),
    "the last version counts": ([send("a", at(1, 9), "old"), send("a", at(1), "new")], "new", 25),
    "an older download replaces nothing": ([send("a", at(1), "new"), send("a", at(1, 9), "old")], "new", 25),
    "a lacking notebook comes from an earlier hand-in": (
        [send("a", at(1, 9), "l", "first"), send("a", at(1), mastermind="second")], "l second", 85),
    "a hand-in with no work makes nobody late": ([send("a", at(1), "l"), send("a", at(2))], "l", 25),
    "only a hand-in with no work": ([send("a", at(1))], "", ATTENTION),
    "work after the cutoff is passed over": ([send("a", at(1), "first"), send("a", at(5), "last")], "first", 25),
    "the same work after the cutoff": ([send("a", at(1), "l"), send("a", at(5), "l")], "l", 25),
    "the same work, collected latest first": ([send("a", at(5), "l"), send("a", at(1), "l")], "l", 25),
    "only work after the cutoff": ([send("a", at(5), "l")], "l", 0),
    "the cutoff is lifted": (
        [send("a", at(1), "first"), send("a", at(5), "last"), terms(cutoff=None)], "last", 15),
    "an extension is granted": (
        [send("a", at(1), "first"), send("a", at(5), "last"), terms(extensions={"a": at(6)})], "last", 25),
    "one notebook sent again": ([send("a", at(1), "l", "m"), send("a", at(2), "l")], "l m", 85),
    "a notebook sent again keeps its helper": (
        [send("a", at(1), "l", helper="h"), send("a", at(2), "l")], "h l", 25),
    "a changed helper is a new version": (
        [send("a", at(1), "l", helper="h"), send("a", at(2), "l", helper="h2")], "h2 l", 22.5),
    "a changed helper passes for the notebook by its name": (
        [send("a", at(1, 9), "l", helper="h"), send("a", at(1), "h2", name="helper.py")], "h2 l", 25),
    "a changed helper is sent alone": (
        [send("a", at(1, 9), "l", helper="h"), send("a", at(1), helper="h2")], "h2 l", 25),
    "going back to a draft is a change": (
        [send("a", at(1, 9), "one"), send("a", at(1), "two"), send("a", at(2), "one")], "one", 22.5),
    "nothing stands in for a damaged file": (
        [send("a", at(1), "draft"), send("a", at(2), DAMAGED)], DAMAGED, ATTENTION),
    "a good file follows a damaged one": ([send("a", at(1, 9), DAMAGED), send("a", at(1), "l")], "l", 25),
    "a withdrawn hand-in": ([send("a", at(2), "wrong"), withdraw(H1), send("a", at(1), "right")], "right", 25),
    "a withdrawal is undone": ([send("a", at(2), "l"), withdraw(H1), withdraw(H1, undone=True)], "l", 22.5),
    "the only hand-in is withdrawn": ([send("a", at(1), "l"), withdraw(H1)], "", "missing"),
    "a folder with another's time comes after it": (
        [send("a", at(1), "one", download="x"), send("a", at(1), "two", download="y", plain=True)], "two", 25),
    "a hand-in that was too large": (
        [send("a", at(1, 9), "draft"), send("a", at(1), DAMAGED, refusal="it is too large")], DAMAGED, ATTENTION),
    "two versions at the same moment": ([send("a", at(1), "one"), send("a", at(1), "two")], "two", ATTENTION),
}  # fmt: skip

TIMES = {
    "no time, collected before it was due": ([send("a", None, "l")], "l", 25),
    "no time, collected after it was due": ([send("a", None, "l", **AFTERWARDS)], "l", ATTENTION),
    "no time, collected within an extension": (
        [send("a", None, "l", **AFTERWARDS), terms(extensions={"a": at(7)})], "l", 25),
    "no time, and the teacher says that it was on time": (
        [send("a", None, "l", **AFTERWARDS), say(Confirmed, handin=H1, claim="on time")], "l", 25),
    "no time, where lateness costs nothing": (
        [send("a", None, "l", **AFTERWARDS), terms(late_penalty=0, cutoff=None)], "l", 25),
    "no time, from an LMS that flags late work": ([send("a", None, "l", upload=1, **AFTERWARDS)], "l", 25),
    "no time, from a Canvas quiz, which has no flag": (
        [send("a", None, "l", upload=1, not_late=False, **AFTERWARDS)], "l", ATTENTION),
    "no time, and an old download brings the other notebook": (
        [send("a", None, "l", **AFTERWARDS), send("a", at(1), mastermind="m")], "l m", ATTENTION),
    "better work with no time follows work that was on time": (
        [send("a", at(1), "one"), send("a", None, "two", plain=True, **AFTERWARDS)], "two", ATTENTION),
    "a table says on time, and the LMS says late": (
        [send("a", None, "l", upload=1, late=True), retime(H1, at(1), from_file=True)], "l", ATTENTION),
    "the LMS does not know of an extension": (
        [send("a", None, "l", upload=1, late=True), retime(H1, at(2), from_file=True),
         terms(extensions={"a": at(3)})], "l", 25),
    "past the cutoff, in a download of last attempts": ([send("a", at(5), "l", only_latest=True)], "l", ATTENTION),
    "and nothing was hidden": ([send("a", at(5), "l", only_latest=True), confirm("a")], "l", 0),
    "and then the cutoff moves": (
        [send("a", at(5), "l", only_latest=True), confirm("a"), terms(cutoff=at(6))], "l", 15),
    "and then it is excused": (
        [send("a", at(5), "l", only_latest=True), confirm("a"), retime(H1, at(1))], "l", 25),
    "past the cutoff, after an attempt that is only listed": (
        [send("a", at(5), "l", other_attempts=(at(1),))], "l", ATTENTION),
    "that attempt is collected": (
        [send("a", at(5), "l", other_attempts=(at(1),)), send("a", at(1), "first")], "first", 25),
    "past the cutoff, as all the listed attempts are": ([send("a", at(5), "l", other_attempts=(at(4),))], "l", 0),
    "a draft": ([send("a", at(1), "l"), say(Drafted, handin=H1, is_draft=True)], "l", ATTENTION),
    "a draft that the teacher counts": (
        [send("a", at(1), "l"), say(Drafted, handin=H1, is_draft=True), confirm("a")], "l", 25),
    "an abbreviation that only the course's zone explains": (
        [send("a", None, "l", unreadable_time="2027-06-01 19:00:00.000000 CST"), zone("Asia/Shanghai")], "l", 25),
    "an abbreviation of several zones": (
        [send("a", None, "l", unreadable_time="2027-06-01 19:00:00.000000 CST")], "l", ATTENTION),
    "no time comes after what was collected before": ([send("a", at(1), "one"), send("a", None, "two")], "two", 25),
    "no time, after a late one": ([send("a", at(2), "one"), send("a", None, "two", **AFTERWARDS)], "two", ATTENTION),
    "no time, after one past the cutoff": ([send("a", at(5), "one"), send("a", None, "two", **AFTERWARDS)], "two", ATTENTION),
    "no time, back to earlier files": (
        [send("a", None, "one"), send("a", None, "two"), send("a", None, "one")], "one", ATTENTION),
    "going back is given a time": (
        [send("a", None, "one"), send("a", None, "two"), send("a", None, "one"), retime(H3, at(1))], "one", 25),
    "the LMS calls it late": ([send("a", None, "l", upload=1, late=True)], "l", ATTENTION),
    "the late one is given a time": ([send("a", None, "l", upload=1, late=True), retime(H1, at(2))], "l", 22.5),
    "late, where that costs nothing": (
        [send("a", None, "l", upload=1, late=True), terms(late_penalty=0, cutoff=None)], "l", 25),
    "Canvas renames the same work": (
        [send("a", None, "l", upload=1), send("a", None, "l", name="lingo-1.ipynb", upload=5, late=True)], "l", 25),
    "Canvas's numbers give the order": (
        [send("a", None, "new", upload=5), send("a", None, "old", upload=1), retime(H2, at(1))], "new", 25),
    "an excuse does not reorder Canvas's uploads": (
        [send("a", None, "old", upload=1, late=True), retime(H1, at(2)),
         send("a", None, "new", upload=5, late=True), retime(H2, at(1))], "new", 25),
    "the same work is saved again in Moodle": ([send("a", at(2), "l"), send("a", at(5), "l")], "l", 22.5),
    "a time that comes afterwards is past the cutoff": (
        [send("a", at(1), "one"), send("a", None, "two"), retime(H2, at(5))], "one", 25),
    "the earlier one is then timed anew": (
        [send("a", at(1), "one"), send("a", None, "two"), retime(H2, at(5)), retime(H1, at(2))], "one", 22.5),
    "an excuse does not put a final behind its draft": (
        [send("a", at(1), "draft"), send("a", at(4), "final", "m"), retime(H2, at(1, 9))], "final m", 85),
    "excusing a repeat excuses what came before": (
        [send("a", at(2, 9), "l", "m"), send("a", at(2, 10), "l"), retime(H2, at(1))], "l m", 85),
    "an excuse does not reorder the times of a file": (
        [send("a", None, "draft"), retime(H1, at(1), from_file=True), send("a", None, "final"),
         retime(H2, at(2), from_file=True), retime(H2, at(1, 9))], "final", 25),
    "a mistyped time is put right": (
        [send("a", at(1, 9), "old"), retime(H1, at(30)), retime(H1, at(1, 9)), send("a", at(1), "new")], "new", 25),
    "a late flag outlasts a part that is collected later": (
        [send("a", None, None, "m", upload=1, late=True), send("a", at(1), "l")], "l m", ATTENTION),
    "the time zone changes": ([send("a", naive(1), "l"), zone("America/Lima")], "l", 22.5),
    "the time zone is taken away": ([send("a", naive(1), "l"), zone(None)], "l", ATTENTION),
    "a timestamp.txt holds no time": ([send("a", None, "l", unreadable_time="yesterday")], "l", ATTENTION),
    "another's bad timestamp.txt": (
        [send("a", at(1), "l"), send("b", None, "x", unreadable_time="yesterday")], "l", 25),
}  # fmt: skip

CORRECTIONS = {
    "it keeps the time": ([send("a", at(2), "wrong"), correct("a", lingo="right")], "right", 22.5),
    "it keeps the late flag": (
        [send("a", None, "wrong", upload=1, late=True), correct("a", lingo="right")], "right", ATTENTION),
    "it follows a new time": (
        [send("a", at(2), "wrong"), correct("a", lingo="right"), retime(H1, at(1))], "right", 25),
    "it follows a new time zone": (
        [send("a", naive(1), "wrong"), correct("a", lingo="right"), zone("Asia/Tokyo")], "right", 25),
    "it leaves the other notebook": ([send("a", at(1), "wrong", "m"), correct("a", lingo="right")], "right m", 85),
    "it adds a lacking notebook": ([send("a", at(1), "l"), correct("a", mastermind="m")], "l m", 85),
    "it replaces a damaged file": ([send("a", at(1), DAMAGED), correct("a", lingo="l")], "l", 25),
    "it replaces an untouched notebook, and no later one": (
        [send("a", at(1, 1), UNTOUCHED), correct("a", lingo="l"), send("a", at(1, 2), "new"), send("a", at(1, 3), UNTOUCHED)],
        "new", 25),
    "the original is sent again without its helper": (
        [send("a", at(1), "wrong", helper="h"), send("a", at(2), "wrong"), correct("a", lingo="right")], "right", 25),
    "it only renames": ([send("a", at(1), "l", name="x.ipynb"), correct("a", lingo="l")], "l", 25),
    "the original is sent again": (
        [send("a", at(1), "wrong", "m"), correct("a", lingo="right"), send("a", at(2), "wrong")], "right m", 85),
    "the original is downloaded again": (
        [send("a", None, "wrong"), correct("a", lingo="right"), send("a", None, "wrong")], "right", 25),
    "the original had been sent twice": (
        [send("a", at(1), "wrong"), send("a", at(2), "wrong"), correct("a", lingo="right")], "right", 25),
    "the student sends it too, late": (
        [send("a", at(1), "wrong"), correct("a", lingo="right"), send("a", at(2), "right")], "right", 25),
    "the student sends it too, past the cutoff": (
        [send("a", at(1), "wrong"), correct("a", lingo="right"), send("a", at(5), "right")], "right", 25),
    "new work replaces it": (
        [send("a", at(1), "wrong"), correct("a", lingo="right"), send("a", at(2), "new")], "new", 22.5),
    "earlier work is put back": (
        [send("a", None, "good"), send("a", None, "broken"), correct("a", lingo="good"), send("a", None, "broken")],
        "good", 25),
    "an earlier version replaces that of an earlier hand-in": (
        [send("a", at(1, 1), "good"), send("a", at(1, 2), "bad"), send("a", at(1, 3), mastermind="m"),
         correct("a", lingo="good")], "good m", 85),
    "it is undone by another": (
        [send("a", at(1), "one"), correct("a", lingo="two"), correct("a", lingo="one")], "one", 25),
    "it is withdrawn": ([send("a", at(1), "one"), correct("a", lingo="two"), withdraw(H2)], "one", 25),
    "a repeat is excused after it": (
        [send("a", at(2, 9), "wrong", "m"), send("a", at(2, 10), "wrong"), correct("a", lingo="right"),
         retime(H2, at(1))], "right m", 85),
}  # fmt: skip

TEAMS = {
    "a team-mate's work counts": ([TEAM, send("b", at(1), "l")], "l", 25),
    "teams are not used": ([TEAM, send("b", at(1), "l"), terms(teams=False)], "", "missing"),
    "members complete the work": ([TEAM, send("b", at(1), "l"), send("a", at(2), mastermind="m")], "l m", 76.5),
    "members split the work, and each sends the other notebook untouched": (
        [TEAM, send("a", at(1, 9), "l", UNTOUCHED), send("b", at(1), UNTOUCHED, "m")], "l m", 85),
    "an untouched handout makes nobody late": (
        [TEAM, send("a", at(1), "l"), send("b", at(2), UNTOUCHED, UNTOUCHED)], "l", 25),
    "only an untouched handout": ([TEAM, send("b", at(1), UNTOUCHED)], UNTOUCHED, 0),
    "a team-mate's newer notebook beats an own draft": (
        [TEAM, send("a", at(1), "draft"), send("b", at(2), "newer"), send("a", at(3), mastermind="m")], "newer m", 68),
    "a team-mate's copy makes nobody late": ([TEAM, send("a", at(1), "l"), send("b", at(2), "l")], "l", 25),
    "nor does a copy of a part": ([TEAM, send("a", at(1), "l", "m"), send("b", at(2), "l")], "l m", 85),
    "nor a copy that Canvas flags": (
        [TEAM, send("a", None, "l", upload=1), send("b", None, "l", upload=2, late=True), retime(H2, at(2))], "l", 25),
    "a late copy leaves an untimed original in doubt": (
        [TEAM, send("a", None, "l", download="one", **AFTERWARDS), send("b", at(2), "l", download="one")], "l", ATTENTION),
    "the last part is flagged late": (
        [TEAM, send("a", None, "l", upload=1), send("b", None, None, "m", upload=2, late=True)], "l m", ATTENTION),
    "the last part is given its time": (
        [TEAM, send("a", None, "l", upload=1), send("b", None, None, "m", upload=2, late=True), retime(H2, at(2))],
        "l m", 76.5),
    "back to a member's earlier work": (
        [TEAM, send("b", at(1, 9), "good"), send("a", at(1, 10), "bad"), send("a", at(1), "good")], "good", 25),
    "two members' work in one untimed download": (
        [TEAM, send("a", None, "one", download="x"), send("b", None, "two", download="x")], "two", ATTENTION),
    "one of the two is withdrawn": (
        [TEAM, send("a", None, "one", download="x"), send("b", None, "two", download="x"), withdraw(H2)], "one", 25),
    "a member's last hand-in is past the cutoff": (
        [TEAM, send("a", at(1), "one"), send("b", at(2), "two"), send("b", at(5), "three")], "two", 22.5),
    "members share an extension": ([TEAM, send("a", at(2), "l"), terms(extensions={"c": at(2, 12)})], "l", 25),
    "a correction under the team's name": (
        [TEAM, send("b", at(1), "wrong"), send("a", at(2), "wrong"), correct("Red", lingo="right")], "right", 25),
    "a correction under another member's id": (
        [TEAM, send("b", at(1), "wrong"), correct("c", lingo="right")], "right", 25),
    "an earlier copy undoes no correction": (
        [TEAM, send("a", at(1), "wrong"), correct("a", lingo="right"), send("b", at(1, 9), "wrong")], "right", 25),
    "nor does a later, timed one": (
        [TEAM, send("a", None, "wrong"), correct("a", lingo="right"), send("b", at(1), "wrong")], "right", 25),
    "one of a Moodle group's copies is corrected": (
        [TEAM, send("a", None, "wrong", download="x"), send("b", None, "wrong", download="x"),
         correct("a", lingo="right")], "right", 25),
    "a correction leaves a team-mate's lateness": (
        [TEAM, send("a", at(1), "wrong"), send("b", at(2), mastermind="m"), correct("a", lingo="right")],
        "right m", 76.5),
    "a member's notebook is corrected twice": (
        [TEAM, send("b", at(1, 9), "draft"), send("a", at(1), mastermind="m"), correct("a", lingo="mended"),
         correct("b", lingo="right")], "right m", 85),
    "work under the team's name stays with it": (
        [TEAM, send("Red", at(1), "red"), send("d", at(1), "blue"), join(b="Blue", d="Blue")], "red", 25),
    "a member takes their own work along": ([TEAM, send("b", at(1), "l"), join(b="Blue")], "", "missing"),
    "a stranger's correction leaves with them": (
        [join(a="Red", d="Red"), send("a", at(1), "own"), correct("d", lingo="strange"), join(d=None)], "own", 25),
    "and needs a time where it goes": (
        [join(a="Red", d="Red"), send("d", at(1), "theirs"), correct("a", lingo="own"), join(a=None)], "own", ATTENTION),
    "the team under whose name it came is gone": (
        [join(a="Red"), send("Red", at(1), "l", members=("a",)), join(a="Blue")], "", ATTENTION),
}  # fmt: skip


def mastermind(sender, hour, label="m"):
    """Lingo is new each time, so that no hand-in is a repeat."""
    return send(sender, at(1, hour), f"l{hour}", label)


MARKS = {
    "points and extra credit": ([mastermind("a", 1), mark("a", points=8, extra_credit=2)], "l1 m", 95),
    "they override the graders": ([mastermind("a", 1), mark("a", "tests", points=0)], "l1 m", 25),
    "the penalty is a share of them too": ([send("a", at(2), "l", "m"), mark("a", points=10)], "l m", 85.5),
    "above the cell's points": ([mastermind("a", 1), mark("a", points=11)], "l1 m", ATTENTION),
    "the other notebook changes": ([mastermind("a", 1), mark("a", points=3), mastermind("a", 2)], "l2 m", 88),
    "the notebook changes": ([mastermind("a", 1), mark("a", points=3), mastermind("a", 2, "n")], "l2 n", ATTENTION),
    "with only a comment": ([mastermind("a", 1), mark("a", comment="Hm."), mastermind("a", 2, "n")], "l2 n", ATTENTION),
    "with only extra credit": (
        [mastermind("a", 1), mark("a", extra_credit=1), mastermind("a", 2, "n")], "l2 n", ATTENTION),
    "it is corrected": ([mastermind("a", 1), mark("a", points=3), correct("a", mastermind="n")], "l1 n", ATTENTION),
    "it is marked anew": (
        [mastermind("a", 1), mark("a", points=3), mastermind("a", 2, "n"), mark("a", points=5)], "l2 n", 90),
    "one of two cells is marked anew": (
        [mastermind("a", 1), mark("a", points=3), mark("a", "tests", points=50), mastermind("a", 2, "n"),
         mark("a", points=5)], "l2 n", ATTENTION),
    "a marked version counts again": (
        [mastermind("a", 1), mark("a", points=4), mastermind("a", 2, "n"), mark("a", points=9), withdraw(H2)],
        "l1 m", 89),
    "the same work from a stranger": ([mastermind("a", 1), mastermind("d", 1), mark("d", points=9)], "l1 m", 85),
    "a damaged file is marked by hand": (
        [send("a", at(1), "l", DAMAGED), mark("a", points=5), mark("a", "tests", points=40)], f"l {DAMAGED}", 70),
    "only part of it is": ([send("a", at(1), "l", DAMAGED), mark("a", points=5)], f"l {DAMAGED}", ATTENTION),
    "a team-mate sends the same notebook": (
        [TEAM, mastermind("a", 1), mark("a", points=3), mastermind("b", 2)], "l2 m", 88),
    "a withdrawn deduction does not come back": (
        [TEAM, mastermind("a", 1), mark("a", "tests", points=0), mastermind("b", 2), mark("a", "tests", points=None),
         mastermind("c", 3), mastermind("a", 4)], "l4 m", 85),
    "the later of two marks goes on": (
        [TEAM, mastermind("a", 1), mark("a", points=2), mastermind("b", 2), mark("a", points=4), mastermind("c", 3)],
        "l3 m", 89),
    "a slip in the roster brings no deduction back": (
        [TEAM, mastermind("a", 1), mark("a", "tests", points=0), mastermind("b", 2), mark("a", "tests", points=None),
         join(a="Blue"), join(a="Red")], "l2 m", 85),
    "the latest marks outlive a withdrawn hand-in": (
        [TEAM, mastermind("a", 1), mark("a", "tests", points=0), mastermind("b", 2), mark("a", "tests", points=None),
         withdraw(H2)], "l1 m", 85),
    "a new member brings no marks from their old team": (
        [TEAM, mastermind("a", 1), mark("a", "tests", points=0), mastermind("b", 2), mark("a", "tests", points=None),
         join(a="Blue", d="Blue"), mastermind("d", 3, "n")], "l3 n", 85),
    "a mistaken team shows the marks of the work that counts": (
        [join(a="Red", b="Blue"), mastermind("a", 1), mark("a", points=2, extra_credit=1), mastermind("b", 2, "n"),
         mark("b", points=9), join(b="Red")], "l2 n", 94),
    "and leaves each their own": (
        [join(a="Red", b="Blue"), mastermind("a", 1), mark("a", points=2, extra_credit=1), mastermind("b", 2, "n"),
         mark("b", points=9), join(b="Red"), join(b="Blue")], "l1 m", 88),
    "another team's extra credit does not stay": (
        [join(a="Blue", b="Red"), mastermind("b", 1), mark("b", points=2, extra_credit=5), mastermind("a", 2, "n"),
         mark("a", points=9), join(a="Red"), join(a="Blue")], "l2 n", 94),
    "marks stay with work under the team's name": (
        [join(a="Blue", b="Red", c="Red"), mastermind("Red", 1), mark("b", points=9), join(a="Red", b="Blue")],
        "l1 m", 94),
    "one file was marked in two ways": (
        [mastermind("a", 1), mark("a", points=4), mastermind("b", 2), mark("b", points=5), TEAM], "l2 m", ATTENTION),
    "and then once for the team": (
        [mastermind("a", 1), mark("a", points=4), mastermind("b", 2), mark("b", points=5), TEAM, mark("a", points=4)],
        "l2 m", 89),
}  # fmt: skip

POLICIES = {
    "within the grace period": ([course(grace=timedelta(minutes=60)), send("a", at(1, 13), "l")], "l", 25),
    "after it": ([course(grace=timedelta(minutes=59)), send("a", at(1, 13), "l")], "l", 22.5),
    "the cutoff has it too": ([course(grace=timedelta(minutes=60)), send("a", at(3, 13), "l")], "l", 20),
    "a slip day": ([course(slip_days=1), send("a", at(2), "l")], "l", 25),
    "too few slip days": ([course(slip_days=1), send("a", at(3), "l")], "l", 22.5),
    "slip days don't pass the cutoff": ([course(slip_days=9), send("a", at(4), "l")], "l", 0),
    "an extension keeps the late days": ([terms(extensions={"a": at(4, 12)}), send("a", at(5, 9), "l")], "l", 22.5),
    "and no more": ([terms(extensions={"a": at(4, 12)}), send("a", at(6, 13), "l")], "l", 0),
    "an extension from the LMS": ([say(Extended, student="a", due=naive(2, 12)), send("a", at(2), "l")], "l", 25),
    "one that can't be read": ([say(Extended, student="a", unreadable="?"), send("a", at(2), "l")], "l", ATTENTION),
    "and is not needed": ([say(Extended, student="a", unreadable="?"), send("a", at(1), "l")], "l", 25),
    "an excuse": ([send("a", at(2), "l"), say(Excused, student="a")], "l", "excused"),
    "an excuse, with no work": ([say(Excused, student="a")], "", "excused"),
    "a team-mate's excuse": ([TEAM, send("b", at(1), "l"), say(Excused, student="b")], "l", 25),
    "an adjustment comes after the penalty": (
        [TEAM, send("b", at(2), "l"), say(Adjusted, student="a", points=-3, why="w")], "l", 19.5),
    "a team-mate's adjustment": ([TEAM, send("b", at(1), "l"), say(Adjusted, student="b", points=-3, why="w")], "l", 25),
    "an adjustment stops at 0": ([send("a", at(1), "l"), say(Adjusted, student="a", points=-30, why="w")], "l", 0),
    "the quiz": ([terms(quiz=25), send("a", at(1), "l"), say(Scored, student="a", points=6, out_of=10)], "l", 22.5),
    "a team-mate's quiz": (
        [TEAM, terms(quiz=25), send("a", at(1), "l"), say(Scored, student="b", points=0, out_of=10)], "l", 25),
    "a quiz that does not count": ([send("a", at(1), "l"), say(Scored, student="a", points=0, out_of=10)], "l", 25),
    "a returned mark rises": ([send("a", at(1), "l"), say(Returned, student="a", way="file", mark=20)], "l", 25),
    "a returned mark falls": ([send("a", at(2), "l"), say(Returned, student="a", way="file", mark=25)], "l", ATTENTION),
    "and that is confirmed": (
        [send("a", at(2), "l"), say(Returned, student="a", way="file", mark=25), confirm("a")], "l", 22.5),
    "and it falls again": (
        [send("a", at(2), "l"), say(Returned, student="a", way="file", mark=25), confirm("a"), retime(H1, at(3))],
        "l", ATTENTION),
    "a returned mark is gone": (
        [send("a", at(1), "l"), say(Returned, student="a", way="feedback", mark=25), withdraw(H1)], "", ATTENTION),
}  # fmt: skip

TABLES = {
    "policy": POLICIES,
    "work": WHICH_WORK_COUNTS,
    "time": TIMES,
    "correction": CORRECTIONS,
    "team": TEAMS,
    "mark": MARKS,
}
ROWS = {f"{topic}: {name}": row for topic, table in TABLES.items() for name, row in table.items()}


def played(steps):
    group, numbers = Class(), {}
    for method, arguments, keywords in steps:
        keywords = keywords | ({"handin": numbers[keywords["handin"]]} if "handin" in keywords else {})
        number = getattr(group, method)(*(numbers.get(each, each) for each in arguments), **keywords)
        if number:
            numbers[f"H{len(numbers) + 1}"] = number
    return group


@pytest.mark.parametrize("name", ROWS)
def test_scenario(name):
    steps, work, result = ROWS[name]
    group = played(steps)
    assert group.result("a") == (work, result)
    if result == ATTENTION:
        cause = group.outcome("a").by_student["a"].cause
        assert "`pegboard " in cause or "in Formgrader" in cause or "in course.toml" in cause


def test_a_comment_is_shown_only_with_its_version():
    group = played([mastermind("a", 1), mark("a", points=4, comment="One."), mastermind("a", 2, "n")])

    def style():
        return group.outcome("a").cells[-1]

    assert (style().comment, style().needs_review) == ("One.", True)
    group.mark("a", points=9)
    assert (style().comment, style().needs_review) == (None, False)


def test_an_award_follows_a_team_through_a_new_name_and_a_new_hand_in():
    group = played([TEAM, mastermind("a", 1)])
    group.facts.add(Awarded(assignment="hw", party="Red", cell="style", share=0.55))
    group.facts.add(TeamNamed(team="Red", name="Crimson"))
    group.send("b", at(1, 2), mastermind="n")
    assert (group.outcome("a").name, group.outcome("a").mark) == ("Crimson", 90.5)


def test_a_party_that_the_tournament_left_out_needs_attention_until_it_is_marked():
    group = played([TEAM, mastermind("a", 1), mastermind("d", 1)])
    group.facts.add(Awarded(assignment="hw", party="Red", cell="style", share=1))
    assert "none to d" in group.outcome("d").cause
    group.mark("d", points=0)
    assert group.outcome("d").mark == 85


def test_a_mark_that_is_held_back_needs_attention_until_it_is_released():
    group = played([TEAM, mastermind("a", 1)])
    group.facts.add(Held(assignment="hw", student="c", reason="it changed"))
    assert group.outcome("a").mark is None and "`pegboard confirm hw Red`" in group.outcome("a").cause
    group.facts.add(Held(assignment="hw", student="c", reason=None))
    assert group.outcome("a").mark == 85


@pytest.mark.parametrize(("cell", "mark"), [("B", 25), ("b", 25), ("A and B", 25), ("A", 22.5), ("", 22.5)])
def test_a_section_has_its_own_due_time(cell, mark):
    group = played([terms(sections={"B": at(2, 12)}), send("a", at(2), "l")])
    group.facts.add(Described(student="a", columns={"section": cell}))
    assert group.outcome("a").mark == mark


def test_a_dropped_members_work_and_extension_still_count_for_the_team():
    group = played([TEAM, terms(extensions={"b": at(2, 12)}), send("b", at(2), "l")])
    group.facts.add(Dropped(student="b"))
    assert (group.outcome("a").members, group.outcome("a").mark) == (("a", "c"), 25)


def after_an_earlier_assignment(group, student, time, **details):
    """The course has two slip days, and the student hands in alone for another assignment first."""
    earlier = replace(
        group.assignment, name="first", terms=group.assignment.terms.model_copy(update={"teams": False})
    )
    sent = group.facts[group.send(student, time, "earlier", **details)]
    group.withdraw(len(group.facts))
    group.facts.add(sent.model_copy(update={"assignment": "first"}))
    group.course(slip_days=2, earlier=(earlier,))


def test_slip_days_go_to_the_earlier_assignment_and_each_member_spends_their_own():
    group = played([TEAM, send("b", at(3), "l")])
    after_an_earlier_assignment(group, "a", at(2))
    own = group.outcome("a").by_student
    assert (own["a"].mark, own["a"].lateness.words) == (22.5, "2 days late, 1 slip day used, less 10%")
    assert (own["b"].mark, own["b"].slip_days_left) == (25, 0)
    group.facts.add(Excused(assignment="first", student="a"))
    assert group.outcome("a").by_student["a"].mark == 25


@pytest.mark.parametrize(("day", "result"), [(1, 25), (2, ATTENTION)])
def test_late_work_waits_until_it_is_known_how_many_slip_days_are_left(day, result):
    group = played([send("a", at(day), "l")])
    after_an_earlier_assignment(group, "a", None, **AFTERWARDS)
    assert group.result("a") == ("l", result)


@pytest.mark.parametrize(
    ("cell", "given", "points", "result"),
    [
        ("style", 10, {"style": 20.0}, ATTENTION),
        ("tests", 50, {"tests": 70.0}, ATTENTION),
        ("style", 10, {"tests": 70.0}, 95),
    ],
)
def test_a_mark_by_hand_belongs_to_the_points_that_its_marker_saw(cell, given, points, result):
    group = played([mastermind("a", 1), mark("a", cell, points=given)])
    before = group.assignment.points
    group.course(points=before | {"mastermind": before["mastermind"] | points})
    assert group.result("a")[1] == result
    group.confirm("a")
    assert group.outcome("a").status == "graded"

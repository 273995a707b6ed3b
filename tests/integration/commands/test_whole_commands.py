"""What must hold whatever commands are run. A seeded state machine plays a teacher who makes slips."""

import os
import re
import shutil

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from autograder.commands.opening import opened
from autograder.marks.outcome import by_student
from autograder.record.facts import Marked
from classroom import write_files
from small_course import DEADLINE, ROSTER, SWAPPED, new_teacher, work

NUMBERS, POINTS = st.integers(1, 4), st.sampled_from([0, 4, 8])
DAYS = st.sampled_from([1, 1, 2, 3, 5])
HOW = st.sampled_from(["plainly", "plainly", "tried first", "and undone"])
TEAMS = st.lists(st.sampled_from(["Red", "Blue", ""]), min_size=4, max_size=4)


def settings_text(zone="UTC", penalty=10, slip_days=0):
    deadline = DEADLINE.replace(":00\n", ":00Z\n").replace("= 10", f"= {penalty}")
    course = f'[course]\ntimezone = "{zone}"\nslip_days = {slip_days}\n'
    return f"{course}[assignments.hw]\nteams = true\n{deadline}[assignments.hw2]\nteams = true\n"


class Term(RuleBasedStateMachine):
    def __init__(self, teacher):
        super().__init__()
        self.teacher, self.terms, self.uploads = teacher, {}, 9000
        self.downloads = []

    @initialize(teams=TEAMS)
    def begin(self, teams):
        self.teacher.set(settings_text())
        self.change_teams(teams, "plainly")
        self.teacher.send("s1", 8, assignment="hw2")
        self.other_assignment = self.teacher.marks("hw2")

    def look(self):
        with opened(self.teacher.course, "hw") as session:
            self.facts = session.facts
            return by_student(session.outcomes["hw"])

    def standings(self):
        """What each student gets, less the numbers of the hand-ins."""
        return {
            name: (
                each.status,
                each.total,
                each.cells,
                each.lateness,
                [version.id for version in each.versions],
            )
            for name, each in self.look().items()
        }

    def do(self, *words, how="plainly", only_for=None):
        """Run a command, and check all that must hold of any command. Return what it printed."""
        teacher, before, old = self.teacher, self.standings(), self.look()
        count = len(self.facts)
        tried = teacher.run(*words, "--dry-run") if how == "tried first" else None
        assert tried is None or (self.standings() == before and len(self.facts) == count)
        printed = teacher.run(*words)
        assert tried is None or printed in tried
        after = self.standings()
        self.check_named(old, printed)
        if only_for in old:
            assert all(before[each] == after[each] for each in before.keys() - set(old[only_for].members))
        if how == "and undone" and len(self.facts) > count:
            old = self.look()
            self.check_named(old, teacher.run("undo"))
            assert self.standings() == before
        return printed

    def check_named(self, old, printed):
        new = self.look()
        moved = {
            name
            for name in old.keys() | new.keys()
            if getattr(old.get(name), "mark", None) != getattr(new.get(name), "mark", None)
        }
        section = "".join(re.findall(r"Marks that moved in hw,.*\n((?:  .*\n)*)", printed))
        assert moved <= set(re.findall(r"(?m)^  (s\d)  ", section))
        for outcome in [each for each in new.values() if each.mark is not None]:
            cell = outcome.cells[-1]
            seen = [
                each.value
                for each in self.facts.every(Marked).values()
                if each.version == outcome.versions[0].id and each.seen == cell.seen
            ]
            assert cell.by_hand is None or cell.by_hand in seen

    def download(self, lms, number, points, day):
        """The words of a command that collects one student's work."""
        self.uploads += 1
        times = self.teacher.file(f"id,time\ns{number},2027-06-0{day} 11:00")
        name, options = {
            "folder": (f"s{number}/hw.ipynb", []),
            "timed folder": (f"s{number}/hw.ipynb", ["--times", times]),
            "blackboard": (f"HW_s{number}_attempt_2027-06-0{day}-11-{self.uploads % 60:02}-00_hw.ipynb", []),
            "canvas": (
                f"a_{'LATE_' * (day > 1)}50{number}_{self.uploads}_hw.ipynb",
                ["--times", times] * (day > 1),
            ),
            "moodle": (f"Participant_50{number}_assignsubmission_file/hw.ipynb", ["--on-time"]),
        }[lms]
        return ["collect", "hw", self.teacher.download({name: points}), *options]

    @rule(
        lms=st.sampled_from(["folder", "timed folder", "blackboard", "canvas", "moodle"]),
        number=NUMBERS,
        points=POINTS,
        day=DAYS,
        how=HOW,
    )
    def collect(self, lms, number, points, day, how):
        words = self.download(lms, number, points, day)
        self.do(*words, how=how, only_for=f"s{number}")
        self.downloads += [words] if how != "and undone" else []

    @rule()
    def collect_the_last_download_again(self):
        if self.downloads:
            before = self.standings()
            self.do(*self.downloads[-1])
            assert self.standings() == before

    @rule(
        slip=st.sampled_from(["roster", "zone"]),
        lms=st.sampled_from(["canvas", "blackboard"]),
        number=st.integers(1, 2),
        points=POINTS,
        day=DAYS,
    )
    def slip_and_mend_it(self, slip, lms, number, points, day):
        teacher, words = self.teacher, self.download(lms, number, points, day)
        careful = Term(
            type(teacher)(shutil.copytree(teacher.root, teacher.root.parent / f"{self.uploads}/course"))
        )
        careful.teacher.run(*words)
        if slip == "roster":
            teacher.run("roster", teacher.file(SWAPPED))
            teacher.run(*words)
            teacher.run("roster", teacher.file(ROSTER))
            teacher.run(*words)
        else:
            teacher.set(settings_text(**self.terms | {"zone": "Asia/Tokyo"}))
            teacher.run(*words)
            teacher.set(settings_text(**self.terms))
            teacher.run("status")
        assert self.standings() == careful.standings()

    @rule(number=NUMBERS, points=st.sampled_from([0, 1, 2]), in_formgrader=st.booleans(), how=HOW)
    def mark(self, number, points, in_formgrader, how):
        outcome = self.look().get(f"s{number}")
        if outcome and outcome.has_results and in_formgrader:
            old = self.look()
            self.teacher.in_formgrader(outcome.id, points)
            self.check_named(old, self.teacher.run("status"))
            assert self.look()[f"s{number}"].cells[-1].by_hand == points
        elif outcome:
            table = self.teacher.file(f"id,cell,points\n{outcome.id},why,{points}")
            self.do("import-marks", "hw", table, how=how, only_for=f"s{number}")

    @rule(number=NUMBERS, how=HOW)
    def mark_work_that_is_then_replaced(self, number, how):
        self.collect("moodle", number, 4, 1, "plainly")
        self.mark(number, 2, False, "plainly")
        self.decide("correct", number, 8, 1, how)

    @rule(
        what=st.sampled_from(["correct", "retime", "withdraw", "confirm", "excuse", "adjust"]),
        number=NUMBERS,
        points=POINTS,
        day=DAYS,
        how=HOW,
    )
    def decide(self, what, number, points, day, how):
        more = {
            "correct": [self.teacher.file(work(points), "hw.ipynb")],
            "retime": [f"2027-06-0{day} 10:00"],
            "excuse": ["--undo"] * (day == 1),
            "adjust": [f"--points={-day}", "--why", "A reason"],
        }
        self.do(what, "hw", f"s{number}", *more.get(what, []), how=how, only_for=f"s{number}")

    @rule(number=st.integers(2, 4), back=st.booleans(), how=HOW)
    def drop(self, number, back, how):
        before = {name: each.mark for name, each in self.look().items() if name != f"s{number}"}
        self.do("drop", f"s{number}", *["--undo"] * back, how=how)
        assert before.items() <= {name: each.mark for name, each in self.look().items()}.items()

    @rule(teams=TEAMS, how=HOW)
    def change_teams(self, teams, how):
        rows = "".join(f"s{number},{team}\n" for number, team in enumerate(teams, start=1))
        self.do("roster", self.teacher.file(f"id,team\n{rows}"), "--assignment", "hw", how=how)
        assert self.teacher.marks("hw2") == getattr(self, "other_assignment", {})

    @rule(penalty=st.sampled_from([10, 50]), slip_days=st.integers(0, 1))
    def edit_the_settings(self, penalty, slip_days):
        old, self.terms = self.look(), {"penalty": penalty, "slip_days": slip_days}
        self.teacher.set(settings_text(**self.terms))
        self.check_named(old, self.teacher.run("log"))

    @rule(number=NUMBERS, points=POINTS)
    def edit_a_folder(self, number, points):
        old = self.look()
        if (outcome := old.get(f"s{number}")) and outcome.notebooks:
            write_files(self.teacher.course.folder("submitted", outcome.id, "hw"), {"hw.ipynb": work(points)})
            self.check_named(old, self.teacher.run("status"))
            assert self.look()[f"s{number}"].mark in (None, outcome.mark)

    @rule(how=HOW)
    def export_and_then_take_a_mark_down(self, how):
        self.do(
            "export",
            "--assignment",
            "hw",
            "--format",
            "canvas",
            "--partial",
            "--out",
            self.teacher.root.parent / "out.csv",
        )
        for name, outcome in [item for item in self.look().items() if item[1].mark][:1]:
            lower = (outcome.adjustment.points if outcome.adjustment else 0) - 0.5
            self.do("adjust", "hw", name, f"--points={lower}", "--why", "A reason", how=how)
            assert self.look()[name].mark in (None, outcome.mark)


def test_whole_commands(tmp_path_factory, after_the_cutoff):
    """For a longer search, set PEGBOARD_EXAMPLES."""
    examples = int(os.environ.get("PEGBOARD_EXAMPLES", 5))
    quick = settings(
        max_examples=examples,
        stateful_step_count=16,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )
    run_state_machine_as_test(lambda: Term(new_teacher(tmp_path_factory)), settings=quick)

"""A term straight from Canvas, against a stand-in on loopback."""

import random
import re
from contextlib import closing

import pytest

from autograder.lms import patient_http
from canvas_stand_in import TOKEN, StandIn
from classroom import gradebook_of, replaced
from small_course import ROSTER, SETTINGS, SWAPPED, work
from writing import as_bytes

ON_TIME, LATE, TOO_LATE = (f"2027-06-0{day}T11:00:00Z" for day in (1, 2, 5))
EXPORT = "export", "--assignment", "hw", "--canvas"


def notebook(points, name="hw.ipynb"):
    return {name: as_bytes(work(points))}


def connect(teacher, canvas, more=""):
    teacher.set(f'{SETTINGS}{more}[canvas]\nurl = "{canvas.url}"\ncourse = 1\nassignments = {{ hw = 10 }}\n')


@pytest.fixture
def canvas(teacher, monkeypatch):
    monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
    monkeypatch.setattr(patient_http, "WAITS", (0.001,) * 8)
    with closing(StandIn()) as stand_in:
        stand_in.page_size = 2
        for number in range(1, 6):
            stand_in.enrol(500 + number, f"s{number}", section=2 if number == 5 else 1)
        stand_in.enrol(599, None, name="Test Student")
        connect(teacher, stand_in)
        yield stand_in


def fetch(teacher):
    teacher.run("roster", "--canvas")
    teacher.run("collect", "hw", "--canvas")


def marked(teacher, canvas, students=(1, 2)):
    """These students have final marks of 10."""
    for number in students:
        canvas.submit(500 + number, ON_TIME, notebook(8))
    fetch(teacher)
    teacher.mark("\n".join(f"s{number},why,2" for number in students))


@pytest.mark.parametrize("faults", [[], [403, 429, 502, "drop", "drop after"]], ids=["smooth", "rough"])
def test_a_term(teacher, canvas, faults):
    rng = random.Random(1)
    canvas.fault = lambda *_: rng.choice(faults) if faults and rng.random() < 0.25 else None
    canvas.late_deduction = 3
    canvas.submit(501, ON_TIME, notebook(4))
    canvas.submit(501, TOO_LATE, notebook(8, "hw-1.ipynb"))
    canvas.submit(502, LATE, notebook(8))
    canvas.submit(599, ON_TIME, notebook(8))
    canvas.submit(505, TOO_LATE, notebook(8))
    canvas.submissions[505]["cached_due_date"] = "2027-06-05T12:00:00Z"
    canvas.submissions[504]["excused"] = True
    printed = teacher.run("roster", "--canvas") + teacher.run("collect", "hw", "--canvas")
    assert teacher.code == 0 and teacher.marks() == {"s1": 4, "s2": 7.2, "s4": "excused", "s5": 8}
    assert teacher.exported()[1][4]["section"] == "B"

    canvas.submit(503, ON_TIME, notebook(0))
    count = len(canvas.requests)
    assert "5 attempts, of which 1 had not" in teacher.run("collect", "hw", "--canvas")
    assert len({address for _, address, _ in canvas.requests[count:] if "/stored/" in address}) == 1

    teacher.mark("s1,why,2\ns2,why,2\ns5,why,1")
    count = len(canvas.requests)
    assert "s2  no mark -> 9, with a feedback page" in teacher.run(*EXPORT, "--dry-run")
    assert {method for method, *_ in canvas.requests[count:]} == {"GET"}
    printed += teacher.run(*EXPORT)
    assert canvas.scores() == {501: 6, 502: 9, 504: "EX", 505: 9}, "and Canvas's own penalty is not taken too"
    assert "wait for a marker" in printed and canvas.pages(502) == [teacher.page("s2").encode()]
    assert "Posted 0 marks" in teacher.run(*EXPORT)

    teacher.mark("s3,why,1\ns5,why,2")
    assert "Posted 2 marks" in teacher.run(*EXPORT) and teacher.code == 0
    assert [len(canvas.pages(500 + number)) for number in range(1, 6)] == [1, 1, 1, 0, 2]
    assert not any(token for _, address, token in canvas.requests if address.startswith(canvas.store))
    stored = b"".join(path.read_bytes() for path in teacher.root.rglob("*") if path.is_file())
    assert TOKEN.encode() not in stored and b"verifier" not in stored and TOKEN not in printed


def test_an_attempt_that_came_in_a_zip_gets_its_time(teacher, canvas):
    canvas.submit(501, LATE, notebook(8))
    teacher.take({"a_LATE_501_9001_hw.ipynb": notebook(8)["hw.ipynb"]})
    teacher.run("collect", "hw", "--canvas")
    assert teacher.marks() == {"s1": 7.2} and "of which 0" in teacher.run("collect", "hw", "--canvas")


def test_a_file_that_canvas_does_not_give_holds_only_its_student(teacher, canvas):
    canvas.submit(501, ON_TIME, notebook(8, "../hw.ipynb"))
    canvas.submit(502, ON_TIME, notebook(8, "../hw.ipynb") | {"..": b"x"})
    content = canvas.files.pop(9001)
    teacher.run("collect", "hw", "--canvas")
    assert teacher.code == 1 and "Try collecting again" in teacher.cause("s1")
    canvas.files[9001] = content
    teacher.run("collect", "hw", "--canvas")
    teacher.run("grade", "hw")
    assert teacher.marks() == {"s1": 8, "s2": 8}


@pytest.mark.parametrize("when", ["before the first post", "after it", "during a post"])
def test_a_mark_that_someone_changed_in_canvas_stays(teacher, canvas, when):
    marked(teacher, canvas)

    def change(*_):
        canvas.submissions[501] |= {"entered_score": 7.0, "grader_id": 2}

    if when == "after it":
        teacher.run(*EXPORT)
        teacher.mark("s1,why,2,Good.", heading="id,cell,points,comment")
    if when == "during a post":
        canvas.fault = lambda method, _: change() if method == "POST" else None
    else:
        change()
    assert "s1: someone has made it 7 in Canvas" in teacher.run(*EXPORT) and teacher.code == 1
    assert canvas.scores() == {501: 7, 502: 10}
    teacher.run(*EXPORT, "--overwrite")
    assert canvas.scores() == {501: 10, 502: 10}


def test_a_run_that_was_killed_posts_no_comment_twice(teacher, canvas):
    marked(teacher, canvas)
    state = {path: path.read_bytes() for path in teacher.course.state.rglob("*") if path.is_file()}
    canvas.fault = lambda _, path: "drop" if "/502" in path else None
    assert "Stopped before the end" in teacher.run(*EXPORT) and canvas.scores() == {501: 10}
    for path in teacher.course.state.rglob("last-state/*"):  # as if it had died before it recorded anything
        path.unlink()
    for path, content in state.items():
        path.write_bytes(content)
    canvas.fault = lambda *_: None
    assert "Posted 1 mark " in teacher.run(*EXPORT) and [len(canvas.pages(each)) for each in (501, 502)] == [
        1,
        1,
    ]
    teacher.mark("s1,why,1")
    assert "the mark 10 was returned" in teacher.cause("s1")


def test_canvas_keeps_its_own_late_policy_where_the_course_has_none(teacher, canvas):
    teacher.set((teacher.root / "course/course.toml").read_text().replace("late_penalty = 10", ""))
    canvas.late_deduction = 3
    canvas.submit(502, LATE, notebook(8))
    marked(teacher, canvas, [1])
    assert "Canvas takes off its own for: s2" in teacher.run(*EXPORT, "--partial")
    assert canvas.scores() == {501: 10, 502: 5} and "Posted 0 marks" in teacher.run(*EXPORT, "--partial")


def test_groups_become_teams_and_no_member_gets_anothers_mark(teacher, canvas):
    connect(teacher, canvas, "teams = true\n")
    canvas.groups = {"Red": [501, 502], "Blue": [503, 504, 505]}
    canvas.submit(501, ON_TIME, notebook(8))
    canvas.submit(503, ON_TIME, notebook(4))
    assert "2 teams" in teacher.run("roster", "--canvas")
    teacher.run("collect", "hw", "--canvas")
    assert sum("/stored/" in address for _, address, _ in canvas.requests) == 2
    teacher.mark("Red,why,2\nBlue,why,2")
    teacher.run("adjust", "hw", "s1", "--points=-3", "--why", "Absent")
    teacher.run("excuse", "hw", "s5")
    assert "individually" in teacher.run(*EXPORT) and canvas.scores() == {503: 6, 504: 6, 505: "EX"}
    canvas.assignment["grade_group_students_individually"] = True
    teacher.run(*EXPORT)
    assert (
        canvas.scores() == {501: 7, 502: 10, 503: 6, 504: 6, 505: "EX"}
        and b"Absent" not in canvas.pages(502)[0]
    )


def test_each_member_of_a_group_gets_their_own_page(teacher, canvas):
    connect(teacher, canvas, "teams = true\n")
    canvas.groups = {"Red": [501, 502]}
    teacher.run("roster", teacher.file(ROSTER.replace("s1,", "x1,")))  # so that 502 is posted first
    canvas.users[501]["sis_user_id"] = "x1"
    canvas.submit(501, ON_TIME, notebook(8))
    fetch(teacher)
    teacher.run(*EXPORT, "--partial")
    assert [len(canvas.pages(each)) for each in (501, 502)] == [1, 1]


def test_work_is_not_collected_under_teams_that_are_not_canvas_groups(teacher, canvas):
    connect(teacher, canvas, "teams = true\n")
    teacher.run("roster", teacher.file("id,team\ns1,Red\ns2,Red\ns3,Red\ns4,Red"))
    canvas.groups = {"Red": [501, 502], "Blue": [503, 504]}
    canvas.submit(501, ON_TIME, notebook(8))
    assert "not the teams of s1, s2" in teacher.run("collect", "hw", "--canvas") and not teacher.marks()
    teacher.run("roster", "--canvas", "--assignment", "hw")
    teacher.run("collect", "hw", "--canvas")
    assert teacher.marks() == {"s1": 8, "s2": 8}


def test_groups_that_change_in_canvas_move_no_mark_unasked(teacher, canvas):
    connect(teacher, canvas, "teams = true\n")
    canvas.groups = {"Red": [501, 502], "Blue": [503, 504]}
    canvas.submit(503, ON_TIME, notebook(0))
    canvas.submit(501, LATE, notebook(8))
    fetch(teacher)
    before = teacher.marks()
    canvas.groups = {"Red": [501], "Blue": [502, 503, 504]}
    assert "add --assignment hw" in teacher.run("roster", "--canvas") and teacher.marks() == before
    teacher.run("roster", "--canvas", "--assignment", "hw")
    assert "was sent in one group with s1" in teacher.cause("s3")
    assert "`pegboard roster --canvas --assignment hw`" in teacher.cause("s1")
    teacher.run(*re.findall("`pegboard (withdraw .*?)`", teacher.cause("s3"))[0].split())
    assert teacher.marks() == {"s1": 7.2, "s2": 0, "s3": 0, "s4": 0}


def test_a_groups_attempt_is_withdrawn_with_every_members_copy(teacher, canvas):
    connect(teacher, canvas, "teams = true\n")
    canvas.groups = {"Red": [501, 502]}
    canvas.submit(501, ON_TIME, notebook(8))
    canvas.submit(501, LATE, notebook(0))
    fetch(teacher)
    teacher.run("withdraw", "hw", "Red")
    assert teacher.marks() == {"s1": 8, "s2": 8}
    teacher.run("withdraw", "hw", "Red", "--undo")
    assert teacher.marks() == {"s1": 0, "s2": 0}


def test_what_canvas_says_of_a_student_follows_a_mended_roster(teacher, canvas):
    teacher.run("roster", teacher.file(SWAPPED))
    for number in 501, 505:
        canvas.submit(number, LATE, notebook(8))
        canvas.submissions[number]["cached_due_date"] = "2027-06-02T12:00:00Z"
    canvas.submissions[502]["excused"] = True
    teacher.run("collect", "hw", "--canvas")
    teacher.run("roster", "--canvas")
    assert teacher.marks() == {"s1": 8, "s2": "excused", "s5": 8}
    assert "12:00:00 UTC by the extension for s1 in the LMS" in teacher.run("status", "hw", "--student", "s1")


def test_canvas_takes_away_no_time_that_was_given_here(teacher, canvas):
    connect(teacher, canvas, "sections = { B = 2027-06-02T12:00:00 }\n")
    for number in 501, 505:
        canvas.submit(number, LATE, notebook(8))
    canvas.submissions[505]["cached_due_date"] = "2027-06-01T18:00:00Z"
    teacher.run("roster", "--canvas")
    assert "which is the one that counts, for: s5" in teacher.run("collect", "hw", "--canvas")
    with gradebook_of(teacher.course) as book:
        book.grant_extension("hw", "s1", days=1)
    teacher.run("collect", "hw", "--canvas")
    assert teacher.marks() == {"s1": 8, "s5": 8}


def test_an_excuse_that_was_posted_and_then_lifted_does_not_come_back(teacher, canvas):
    marked(teacher, canvas)
    for student in "s1", "s3":
        teacher.run("excuse", "hw", student)
    teacher.run(*EXPORT)
    for student in "s1", "s3":
        teacher.run("excuse", "hw", student, "--undo")
    teacher.run("collect", "hw", "--canvas")
    assert teacher.marks() == {"s1": 10, "s2": 10}
    assert "no longer have: s3" in teacher.run(*EXPORT) and canvas.scores() == {501: 10, 502: 10, 503: "EX"}
    canvas.submissions[503]["excused"] = False
    assert "no longer have" not in teacher.run(*EXPORT)


def test_a_post_that_was_undone_here_is_not_taken_for_someones_change(teacher, canvas):
    marked(teacher, canvas)
    teacher.run(*EXPORT)
    teacher.run("undo")
    teacher.mark("s1,why,1")
    teacher.run(*EXPORT)
    assert canvas.scores() == {501: 9, 502: 10}


def test_the_zero_that_canvas_gave_before_late_work_came_is_nobodys_mark(teacher, canvas):
    marked(teacher, canvas)
    canvas.submissions[501] |= {"entered_score": 0.0, "grade_matches_current_submission": False}
    teacher.run(*EXPORT)
    assert canvas.scores() == {501: 10, 502: 10}


@pytest.mark.parametrize(
    ("setting", "token", "assignment", "cause"),
    [
        ({}, "wrong", {}, "refuses the token in CANVAS_TOKEN"),
        ({}, "", {}, "set CANVAS_TOKEN"),
        ({"hw = 10": "hw = 11"}, TOKEN, {}, "has no courses/1/assignments/11"),
        ({"hw = 10": ""}, TOKEN, {}, "does not give Canvas's number for hw"),
        ({"127.0.0.1": "canvas.example.edu"}, TOKEN, {}, "with HTTPS"),
        ({}, TOKEN, {"points_possible": 100}, "is out of 100 in Canvas, but hw is out of 10"),
        ({}, TOKEN, {"grading_type": "pass_fail"}, "takes no points"),
    ],
)
def test_a_mistake_is_named_and_posts_nothing(
    teacher, canvas, monkeypatch, setting, token, assignment, cause
):
    marked(teacher, canvas)
    teacher.set(replaced((teacher.root / "course/course.toml").read_text(), setting))
    monkeypatch.setenv("CANVAS_TOKEN", token)
    canvas.assignment |= assignment
    assert cause in teacher.run(*EXPORT) and teacher.code == 1 and not canvas.scores()


def test_a_later_due_time_in_canvas_is_refused(teacher, canvas):
    canvas.assignment["due_at"] = LATE
    assert "Make the two agree" in teacher.run("collect", "hw", "--canvas")


def test_export_notices_an_extension_given_in_canvas_since_collecting(teacher, canvas):
    canvas.late_deduction = 3
    canvas.submit(501, LATE, notebook(8))
    fetch(teacher)
    teacher.mark("s1,why,2")
    canvas.submissions[501]["cached_due_date"] = "2027-06-03T12:00:00Z"
    assert "s1: Canvas has a later due time" in teacher.run(*EXPORT) and not canvas.scores()
    fetch(teacher)
    teacher.run(*EXPORT)
    assert canvas.scores() == {501: 10}


def test_export_notices_an_attempt_that_was_never_collected(teacher, canvas):
    canvas.submit(501, ON_TIME, notebook(0))
    fetch(teacher)
    teacher.mark("s1,why,2")
    canvas.submit(501, LATE, notebook(8))
    assert "s1: Canvas has an attempt that has not" in teacher.run(*EXPORT) and not canvas.scores()


def test_a_member_who_was_excused_does_not_give_the_group_their_mark(teacher, canvas):
    connect(teacher, canvas, "teams = true\n")
    canvas.groups = {"Red": [501, 502]}
    canvas.submit(501, ON_TIME, notebook(8))
    fetch(teacher)
    teacher.mark("Red,why,2")
    teacher.run("excuse", "hw", "s2")
    teacher.run(*EXPORT)
    teacher.run("excuse", "hw", "s2", "--undo")
    teacher.run("adjust", "hw", "s2", "--points=-3", "--why", "Did less")
    teacher.run(*EXPORT)
    assert canvas.scores()[501] == 10


def test_an_extension_to_the_class_due_time_counts_for_an_earlier_section(teacher, canvas):
    connect(teacher, canvas, "sections = { B = 2027-05-31T12:00:00 }\n")
    canvas.enrol(506, "s6", section=2)
    canvas.submit(505, ON_TIME, notebook(8))
    canvas.submit(506, ON_TIME, notebook(8))
    teacher.run("roster", "--canvas")
    assert "section B has hw due at 2027-05-31" in teacher.run("collect", "hw", "--canvas")
    canvas.submissions[506]["cached_due_date"] = "2027-05-31T12:00:00Z"
    fetch(teacher)
    assert teacher.marks() == {"s5": 8, "s6": 7.2}


@pytest.mark.parametrize("news", ["extension", "attempt"])
def test_what_canvas_has_of_one_member_holds_back_the_whole_team(teacher, canvas, news):
    connect(teacher, canvas, "teams = true\n")
    teacher.run("roster", teacher.file("id,team\ns1,Red\ns2,Red"))
    canvas.submit(501, LATE, notebook(4))
    fetch(teacher)
    teacher.mark("Red,why,2")
    if news == "extension":
        canvas.submissions[502]["cached_due_date"] = "2027-06-03T12:00:00Z"
    else:
        canvas.submit(502, LATE, notebook(8))
    assert "Not posted for s1" in teacher.run(*EXPORT) and not canvas.scores()


@pytest.mark.parametrize("is_imported", [True, False])
def test_an_excuse_that_went_out_in_a_file_is_not_canvas_own(teacher, canvas, is_imported):
    marked(teacher, canvas)
    teacher.run("excuse", "hw", "s1")
    teacher.exported("--format", "canvas")
    canvas.submissions[501]["excused"] = is_imported
    fetch(teacher)
    assert teacher.marks()["s1"] == "excused"
    teacher.run("excuse", "hw", "s1", "--undo")
    fetch(teacher)
    assert teacher.marks()["s1"] == 10


def test_a_mark_that_was_cleared_as_the_kit_said_is_not_someones_change(teacher, canvas):
    canvas.submit(502, ON_TIME, notebook(8))
    fetch(teacher)
    teacher.run("excuse", "hw", "s1")
    teacher.run(*EXPORT)
    teacher.run("excuse", "hw", "s1", "--undo")
    assert "Clear these in Canvas" in teacher.run(*EXPORT)
    canvas.submissions[501]["excused"] = False
    canvas.submit(501, LATE, notebook(8))
    fetch(teacher)
    teacher.mark("s1,why,2")
    teacher.run(*EXPORT)
    assert canvas.scores() == {501: 9}


def test_an_excuse_that_was_undone_does_not_come_back_from_canvas(teacher, canvas):
    canvas.submit(501, ON_TIME, notebook(8))
    fetch(teacher)
    teacher.mark("s1,why,2")
    teacher.run("excuse", "hw", "s1")
    teacher.run(*EXPORT)
    teacher.run("undo")
    teacher.run("undo")
    teacher.run("collect", "hw", "--canvas")
    assert teacher.marks() == {"s1": 10}


def test_a_dropped_member_does_not_keep_a_groups_mark_from_canvas(teacher, canvas):
    connect(teacher, canvas, "teams = true\n")
    canvas.groups = {"Red": [501, 502, 503]}
    canvas.submit(501, ON_TIME, notebook(8))
    fetch(teacher)
    teacher.mark("Red,why,2")
    teacher.run("drop", "s3")
    teacher.run(*EXPORT)
    assert canvas.scores().get(501) == 10


def test_a_failed_fetch_does_not_make_the_same_work_late(teacher, canvas):
    canvas.submit(501, ON_TIME, notebook(8))
    canvas.submit(501, LATE, notebook(8))
    content = canvas.files.pop(9002)
    fetch(teacher)
    canvas.files[9002] = content
    fetch(teacher)
    assert teacher.marks() == {"s1": 8}


def test_changed_knows_what_went_to_canvas_by_the_api(teacher, canvas):
    canvas.submit(501, ON_TIME, notebook(8))
    fetch(teacher)
    teacher.mark("s1,why,1")
    teacher.exported("--format", "canvas")
    teacher.mark("s1,why,2")
    teacher.run(*EXPORT)
    teacher.mark("s1,why,1")
    teacher.run("confirm", "hw", "s1")
    assert "Wrote the marks of 1 student" in teacher.exported("--format", "canvas", "--changed")[0]


def test_retime_makes_a_canvas_groups_attempt_late(teacher, canvas):
    connect(teacher, canvas, "teams = true\n")
    teacher.run("roster", teacher.file("id,team\ns1,Red\ns2,Red"))
    canvas.groups = {"Red": [501, 502]}
    canvas.submit(501, ON_TIME, notebook(8))
    fetch(teacher)
    teacher.run("retime", "hw", "Red", "2027-06-02 11:00")
    assert teacher.marks() == {"s1": 7.2, "s2": 7.2}


def test_a_mark_is_not_posted_to_a_canvas_user_who_has_another_sis_id(teacher, canvas):
    connect(teacher, canvas, "[assignments.oral]\npoints = 10\n")
    path = teacher.root / "course/course.toml"
    teacher.set(path.read_text().replace("hw = 10", "oral = 10"))
    teacher.run("roster", teacher.file(SWAPPED))
    teacher.mark("s1,3,Poor.\ns2,9,Good.", assignment="oral", heading="id,points,comment")
    assert "s1: their number is that of s2" in teacher.run("export", "--assignment", "oral", "--canvas")
    assert not canvas.scores() and not canvas.pages(502)

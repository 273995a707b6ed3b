"""`pegboard collect`: every file is placed or listed, and no original is altered."""

import csv
import io
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from autograder.course import Course
from autograder.grading.handins import Handin, look_through
from autograder.grading.timing import lateness_in_words
from autograder.lms import archives
from autograder.lms.collect import collect
from autograder.lms.receipts import Receipts
from autograder.lms.roster import import_roster
from autograder.lms.times import read_times
from classroom import as_bytes, games, hand_in, write_files

ROSTER = """id,first name,last name,username,lms_id
001,Zoë,Student-One,s_one,501
002,Second,Student,stwo,502
003,Third,Student,sthree,503
"""
SETTINGS = """
[course]
timezone = "Europe/London"
[assignments."01-games"]
due = 2027-06-01T12:00:00
late_penalty = 10
cutoff = 2027-06-03T12:00:00
"""


def version(label, game="mastermind"):
    """A notebook that says which attempt it is."""
    return games(**{game: {"turns = 1": f"turns = 1  # {label}"}})[f"{game}.ipynb"]


def zipped(files):
    data = io.BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return data.getvalue()


@pytest.fixture
def course(new_course, tmp_path):
    made = new_course(SETTINGS)
    import_roster(made, write_files(tmp_path, {"roster.csv": ROSTER}) / "roster.csv")
    return made


@pytest.fixture
def take_in(course, tmp_path):
    """Collects a zip of these files, sees that each is listed, and gives the report and their fates."""

    def collected(files, times=None):
        data = zipped(files)
        download = write_files(tmp_path, {"download.zip": data}) / "download.zip"
        report, well = collect(course, "01-games", download, times)
        assert download.read_bytes() == data
        with (course.state / "collected/01-games.csv").open(encoding="utf-8-sig", newline="") as file:
            fates = {row["file"]: row["fate"] for row in csv.DictReader(file)}
        assert fates.keys() == files.keys()
        assert well == ("not placed" not in fates.values() and "left packed" not in report)
        return report, fates

    return collected


def versions(course, student):
    """The label of each notebook that grading would find."""
    contents = look_through(course.folder("submitted", student, "01-games"), course, "01-games")
    sources = [cell["source"] for found in contents.work.values() for work in found for cell in work.cells]
    return sorted(
        text.split("turns = 1  # ")[1].split("\n")[0] for text in sources if "turns = 1  # " in text
    )


def test_canvas(course, take_in):
    report, fates = take_in(
        {
            "studentonezoe_501_9001_mastermind.ipynb": version("old"),
            "studentonezoe_501_9007_mastermind-1.ipynb": version("new"),
            "studentonezoe_501_9002_lingo.ipynb": version("lingo", "lingo"),
            "studentsecond_LATE_502_9003_hw_12.zip": zipped(
                {"hw/mastermind (1).ipynb": version("zipped"), "__MACOSX/hw/._mastermind.ipynb": b"\0\5"}
            ),
            "stranger_999_9004_mastermind.ipynb": version("stranger"),
            ".DS_Store": b"\0",
        }
    )
    assert versions(course, "001") == ["lingo", "new"]
    assert versions(course, "002") == ["zipped"]
    assert (course.folder("submitted", "002", "01-games") / "mastermind.ipynb").is_file()
    assert (fates[".DS_Store"], fates["stranger_999_9004_mastermind.ipynb"]) == ("ignored", "not placed")
    assert "999 is not on the roster" in report and "--times" in report


def test_moodle(course, take_in):
    take_in(
        {
            "Zoe Student-One_7001_assignsubmission_file_/mastermind.ipynb": version("one"),
            "Second Student_7002_assignsubmission_file/deep/work.zip": zipped(
                {"inner.zip": zipped({"mastermind.ipynb": version("two")})}
            ),
            "Participant_503_assignsubmission_file_mastermind.ipynb": version("three"),
        }
    )
    assert [versions(course, each) for each in ("001", "002", "003")] == [["one"], ["two"], ["three"]]


def test_blackboard_takes_the_last_attempt_before_the_cutoff(course, take_in):
    start = "Homework_12_s_one_attempt_2027-06-0"
    _, fates = take_in(
        {
            f"{start}1-09-00-00.txt": "Name: a receipt",
            f"{start}1-09-00-00_mastermind.ipynb": version("first"),
            f"{start}1-09-00-00_lingo.ipynb": version("only lingo", "lingo"),
            f"{start}1-11-30-00_mastermind.ipynb": version("second"),
            f"{start}5-09-00-00_mastermind.ipynb": version("past the cutoff"),
        }
    )
    assert versions(course, "001") == ["only lingo", "second"]
    assert Handin(course, "01-games", "001").time().isoformat() == "2027-06-01T10:30:00+00:00"
    assert fates[f"{start}5-09-00-00_mastermind.ipynb"] == "ignored"


def test_a_zipped_folder_of_folders(course, take_in):
    report, fates = take_in(
        {
            "class/001/mastermind.ipynb": version("one"),
            "class/001/.ipynb_checkpoints/mastermind-checkpoint.ipynb": version("checkpoint"),
            "class/stwo.zip": zipped({"01-games/mastermind.ipynb": version("two")}),
            "class/notes.docx": b"PK",
            "__MACOSX/class/._001": b"\0",
        }
    )
    assert [versions(course, each) for each in ("001", "002")] == [["one"], ["two"]]
    assert fates["class/notes.docx"] == "not placed" and "does not say whose it is" in report


def test_a_plain_folder_is_left_as_it_was_and_links_are_not_followed(course, tmp_path):
    folder = write_files(
        tmp_path / "in", {"001/work.zip": zipped(games()), "002/lingo.ipynb": version("two")}
    )
    (folder / "002/mastermind.ipynb").symlink_to(course.root / "solutions/01-games/mastermind.ipynb")
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    report, well = collect(course, "01-games", folder)
    assert before == {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    assert not well and "it is a link" in report
    assert versions(course, "002") == ["two"]


def test_times_come_from_a_file_and_never_from_the_student(course, take_in, tmp_path):
    files = {"s_501_1_mastermind.ipynb": version("one"), "s_501_2_timestamp.txt": "2020-01-01 00:00 UTC"}
    take_in(files)
    assert Handin(course, "01-games", "001").time() is None
    take_in(files, write_files(tmp_path, {"times.csv": "id;time\n001;2027-06-02 13:00\n"}) / "times.csv")
    assert Handin(course, "01-games", "001").time().isoformat() == "2027-06-02T12:00:00+00:00"


def test_an_older_download_does_not_replace_a_newer_hand_in(course, take_in):
    take_in({"HW_stwo_attempt_2027-06-01-11-00-00_mastermind.ipynb": version("new")})
    report, _ = take_in({"HW_stwo_attempt_2027-06-01-10-00-00_mastermind.ipynb": version("old")})
    assert versions(course, "002") == ["new"] and "kept as they were" in report


def lateness_of(course, student):
    """In words, or else why the student needs attention."""
    try:
        return lateness_in_words(Handin(course, "01-games", student), Receipts.load(course, "01-games"))
    except ValueError as doubt:
        return str(doubt)


def with_settings(course, text):
    (course.root / "course/course.toml").write_text(text, encoding="utf-8")
    return Course(course.root)


def times_file(folder, rows):
    return write_files(folder, {"times.csv": f"id,time\n{rows}\n"}) / "times.csv"


def test_an_attempt_that_gives_no_work_makes_nobody_late(course, take_in):
    take_in(
        {
            "HW_stwo_attempt_2027-06-01-11-00-00_mastermind.ipynb": version("two"),
            "HW_stwo_attempt_2027-06-01-11-00-00_helper.py": "",
            "HW_stwo_attempt_2027-06-02-11-00-00.txt": "Comments: sorry",
            "HW_sthree_attempt_2027-06-01-11-00-00_mastermind.ipynb": version("three"),
            "HW_sthree_attempt_2027-06-02-11-00-00_photo.png": b"\x89PNG",
        }
    )
    assert [(versions(course, each), lateness_of(course, each)) for each in ("002", "003")] == [
        (["two"], ""),
        (["three"], ""),
    ]
    assert (course.folder("submitted", "002", "01-games") / "helper.py").exists()


def test_the_same_work_after_the_cutoff_does_not_void_it(course, take_in):
    for day in 1, 5:
        take_in({f"HW_stwo_attempt_2027-06-0{day}-11-00-00_mastermind.ipynb": version("same")})
    assert lateness_of(course, "002") == ""


def test_deadlines_that_change_after_collection_never_leave_the_wrong_attempt(course, tmp_path):
    files = {f"HW_stwo_attempt_2027-06-0{day}-11-00-00_lingo.ipynb": version(day, "lingo") for day in (1, 5)}
    download = write_files(tmp_path / "in", files)
    collect(with_settings(course, ""), "01-games", download)
    assert (
        lateness_of(with_settings(course, SETTINGS.partition("cutoff")[0]), "002") == "4 days late, less 40%"
    )
    for extension, day in ("", 1), ('extensions = { "002" = 2027-06-06T12:00:00 }', 5):
        course = with_settings(course, SETTINGS + extension)
        assert f"attempt of 2027-06-0{day} 10:00 UTC should count" in lateness_of(course, "002")
        collect(course, "01-games", download)
        assert (versions(course, "002"), lateness_of(course, "002")) == ([str(day)], "")


def test_a_resubmission_that_is_timed_afterwards_does_not_void_the_first(course, take_in, tmp_path):
    first, second = (
        {"Second Student_7_assignsubmission_file/lingo.ipynb": version(n, "lingo")} for n in "12"
    )
    take_in(first, times_file(tmp_path, "002,2027-06-01 11:00"))
    take_in(second)
    take_in(second, times_file(tmp_path, "002,2027-06-05 11:00"))
    assert "should count" in lateness_of(course, "002")
    take_in(first, times_file(tmp_path, "002,2027-06-01 11:00"))
    assert (versions(course, "002"), lateness_of(course, "002")) == (["1"], "")


def test_an_exchange_that_hides_an_attempt_is_noticed_wherever_it_lies(course, tmp_path):
    """Formgrader collects each student's last attempt. Here a team-mate's hides the team's last in time."""
    course = with_settings(course, SETTINGS + "teams = true\n")
    import_roster(course, write_files(tmp_path, {"teams.csv": "id,team\n001,Red\n002,Red\n"}) / "teams.csv")
    with (course.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write(f"c.Exchange.root = {str(tmp_path)!r}\n")
    inbound = tmp_path / "pegboard/inbound"
    for student, day in ("001", 1), ("002", 2), ("002", 5):
        time = f"2027-06-0{day} 10:00:00.000000 UTC"
        files = {"mastermind.ipynb": version(day), "timestamp.txt": time}
        write_files(inbound / f"{student}+01-games+{time}+x", files)
        hand_in(course, student, files)
    assert f"pegboard collect 01-games {inbound}" in lateness_of(course, "001")
    collect(course, "01-games", inbound)
    assert (versions(course, "002"), lateness_of(course, "002")) == (["2"], "1 day late, less 10%")


@pytest.mark.parametrize("name", ["Red", "002", "stwo"])
def test_a_teams_hand_in_is_timed_by_its_name_or_any_members(course, tmp_path, name):
    course = with_settings(course, SETTINGS + "teams = true\n")
    import_roster(course, write_files(tmp_path, {"teams.csv": "id,team\n001,Red\n002,Red\n"}) / "teams.csv")
    download = write_files(
        tmp_path / "in", {"Red_31_assignsubmission_file/lingo.ipynb": version("", "lingo")}
    )
    times = times_file(tmp_path, f"{name},2027-06-05 11:00\n003,2027-06-01 11:00")
    assert "not used, for lack of files: 003" in collect(course, "01-games", download, times)[0]
    assert lateness_of(course, "001") == "handed in after the cutoff"


@pytest.mark.parametrize(
    "written",
    [
        "Tuesday, 1 June 2027, 9:30 PM",
        "Tuesday, June 1, 2027, 9:30\u202fPM",
        "1 Jun 2027 21:30",
        "2027-6-1 9:30 pm",
    ],
)
def test_moodles_worksheet_gives_the_times(course, tmp_path, written):
    text = f'ID number,Last modified (submission)\n002,"{written}"\n003,-\n'
    times = read_times(course, write_files(tmp_path, {"grades.csv": text}) / "grades.csv")
    assert {student: time.isoformat() for student, time in times.items()} == {
        "002": "2027-06-01T20:30:00+00:00"
    }


@pytest.mark.parametrize(
    "written", ["01/06/2027 21:30", "1 June 2027", "1 June 2027 21:30 EST", "1 Juin 2027 21:30"]
)
def test_a_time_that_is_in_doubt_is_refused(shared_course, tmp_path, written):
    with pytest.raises(ValueError, match=f"times.csv, line 2: .*{written}"):
        read_times(shared_course, times_file(tmp_path, f"002,{written}"))


def test_a_strangers_login_is_not_taken_for_a_students(course, take_in):
    logins = "j_stwo", "s_one", "sthree"
    report, _ = take_in({f"HW_1_{each}_attempt_2027-06-01-11-00-00_lingo.ipynb": "{}" for each in logins})
    assert course.handed_in("01-games") == ["001", "003"] and "j_stwo is not on the roster" in report


def test_namesakes_are_never_merged(new_course, tmp_path):
    course = new_course()
    files = {f"Same Name_{number}_assignsubmission_file_/lingo.ipynb": version(number) for number in (1, 2)}
    report, well = collect(course, "01-games", write_files(tmp_path / "in", files))
    assert not well and "tell them apart" in report and course.handed_in("01-games") == []


@pytest.mark.parametrize(
    "name", ["../outside.txt", "/tmp/outside.txt", "a\\..\\..\\outside.txt", "C:/outside.txt"]
)
def test_a_download_with_a_path_that_escapes_is_refused_whole(course, take_in, name):
    with pytest.raises(ValueError, match="leads outside"):
        take_in({"001/mastermind.ipynb": version("one"), name: "x"})
    assert course.handed_in("01-games") == []


def test_an_oversized_download_is_refused(course, take_in, monkeypatch):
    monkeypatch.setattr("autograder.lms.download.DOWNLOAD", archives.Allowance(files=10, megabytes=1))
    with pytest.raises(ValueError, match="the limit is 1 MB"):
        take_in({"001/big.txt": bytes(2_000_000)})


def test_one_students_bad_zip_does_not_stop_the_others(course, take_in):
    report, _ = take_in(
        {
            "001/bomb.zip": zipped({"big.txt": bytes(101_000_000)}),
            "002/escape.zip": zipped({"../../003/01-games/mastermind.ipynb": version("planted")}),
            "003/mastermind.ipynb": version("three"),
        }
    )
    assert "the limit is 100 MB" in report and "leads outside" in report
    assert versions(course, "003") == ["three"]
    assert (course.folder("submitted", "001", "01-games") / "bomb.zip").is_file()


def test_a_file_that_is_no_zip_is_named(course, tmp_path):
    with pytest.raises(ValueError, match="page.zip can't be unpacked"):
        collect(course, "01-games", write_files(tmp_path, {"page.zip": "<html>Log in</html>"}) / "page.zip")

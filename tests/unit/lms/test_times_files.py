"""The file of times: the instructor's own, or Moodle's worksheet."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest
from openpyxl import Workbook

from autograder.course import UserError
from autograder.lms.directory import Directory
from autograder.lms.listings import read_listing
from autograder.lms.student import Student
from autograder.lms.times import Times, read_times
from classroom import write_files

CLASS = Directory([Student("002", "Student", "Two", "s2@example.org")], {})
LONDON = ZoneInfo("Europe/London")
GIVEN = {"002": datetime(2027, 6, 1, 21, 30)}


def read(folder, text, **named):
    path = write_files(folder, {"times.csv": text}) / "times.csv"
    return read_times(read_listing(path, named), CLASS, LONDON, of_moodle="Stat" in text)


@pytest.mark.parametrize(
    "written",
    [
        "Tuesday, 1 June 2027, 9:30 PM",
        "Tuesday, June 1, 2027, 9:30\u202fPM",
        "1 Jun 2027 21:30",
        "2027/6/1 9:30 pm",
        "mardi 1 juin 2027, 21:30",
        "Dienstag, 1. Juni 2027, 21:30",
        "terça-feira, 1 de junho de 2027, 21:30",
        "2027年06月1日 星期二 21:30",
    ],
)
def test_moodles_worksheet_gives_the_times(tmp_path, written):
    text = f'Identifier,Full name,Last modified (submission)\nParticipant 7,Student Two,"{written}"\n'
    assert read(tmp_path, text + "Participant 8,Student Three,-\n") == Times(GIVEN, from_lms=True)


def test_a_worksheet_in_another_language(tmp_path):
    text = 'Identifiant,Courriel,Remis\nParticipant 7,S2@example.org,"1 juin 2027, 21:30"\n'
    assert read(tmp_path, text, lms_id="Identifiant", email="Courriel", time="Remis") == Times(GIVEN, True)


@pytest.mark.parametrize(
    "written",
    [
        "01/06/2027 21:30",
        "1 June 2027",
        "1 June 2027 21:30 EST",
        "1 listopada 2027 21:30",
        "1 June 2027 0:30 PM",
    ],
)
def test_a_time_that_is_in_doubt_is_refused(tmp_path, written):
    with pytest.raises(UserError, match=f"times.csv, line 2: .*{written}"):
        read(tmp_path, f"id,time\n002,{written}\n")


@pytest.mark.parametrize("written", ["1/6/27 21:30", "01.06.2027 21:30"])
def test_a_date_that_a_spreadsheet_rewrote_is_explained(tmp_path, written):
    with pytest.raises(UserError, match="the day can't be told from the month"):
        read(tmp_path, f"id,time\n002,{written}\n")


def test_a_workbook_gives_times_but_not_bare_dates(tmp_path):
    book = Workbook()
    book.active.append(["id", "time"])
    book.active.append(["002", datetime(2027, 6, 1, 21, 30)])
    book.save(tmp_path / "times.xlsx")
    assert read_times(read_listing(tmp_path / "times.xlsx"), CLASS, LONDON) == Times(GIVEN, from_lms=False)
    book.active.append(["003", date(2027, 6, 1)])
    book.save(tmp_path / "times.xlsx")
    with pytest.raises(UserError, match="line 3: write a date and a time"):
        read_times(read_listing(tmp_path / "times.xlsx"), CLASS, LONDON)

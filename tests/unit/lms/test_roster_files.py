"""Class lists, as teachers save them and as each LMS exports them."""

import pytest
from openpyxl import Workbook

from autograder.course import UserError
from autograder.lms.columns import named_columns
from autograder.lms.listings import read_listing
from autograder.lms.roster import RosterRow, roster_rows
from autograder.lms.student import Student
from autograder.lms.workbooks import sheets_in
from classroom import write_files


def read_roster(path, named=None, no_team=()):
    return roster_rows(read_listing(path, named), no_team)


CLEAN = "id,first name,last name,team\n007,Zoë,Student,Red\n0080,Élan,Student,Red\n"
ROWS = [
    RosterRow(Student("007", "Zoë", "Student"), "Red"),
    RosterRow(Student("0080", "Élan", "Student"), "Red"),
]
SAVED = {
    "UTF-8 with a byte-order mark": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "Excel in Europe": CLEAN.replace(",", ";").encode("cp1252"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "a title and empty rows": ("sep=,\nSpring term,,,\n" + CLEAN + ",,,\n").encode(),
    "a row of totals": (CLEAN + "Total,,,\n").encode(),
    "no-break spaces": "id,name,team\n007,Zoë\xa0Student,Red\n0080,Élan  Student,Red\n".encode(),
    "ids kept as text": CLEAN.replace("007", '="007"').replace("0080", "'0080").encode(),
    "other headings": 'Name,Student ID,Team name\n"Student, Zoë",007,Red\nÉlan Student,0080,Red\n'.encode(),
}
TEST_LOGIN = "0123456789abcdef0123456789abcdef01234567"
EXPORTS = {
    "Canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (12)\n"
        ",,,,,Manual Posting\n    Points Possible,,,,,10\n"
        f'"One, Student",501,007,sone,A,EX\n"Étudiant, Test",599,,{TEST_LOGIN},A,\n',
        Student("007", "Student", "One", "", "sone", "501"),
    ),
    "Canvas with split names and no SIS id": (
        "LastName;FirstName;ID;SIS Login ID;Integration ID;Root Account;Section;Notes;Quiz (12)\n"
        "    Points possibles;;;;;;;;10,00\nOne;Student;501;sone;x;y;A;;9,50\n"
        f"Student;Test;599;{TEST_LOGIN};;;A;;\n",
        Student("sone", "Student", "One", "", "sone", "501"),
    ),
    "Moodle with no email": (
        "Identifier,Full name,Status,Grade,Last modified (submission)\nParticipant 12,Student One,,,-\n",
        Student("student-one", "Student", "One", lms_id="12"),
    ),
    "Moodle with anonymous marking": (
        "Identifier,Status,Grade\nParticipant 12,Submitted,\n",
        Student("participant-12", lms_id="12"),
    ),
    "Brightspace": (
        "OrgDefinedId,Username,Last Name,First Name,Email,hw1 Points Grade <Numeric MaxPoints:10>,"
        "End-of-Line Indicator\n#0001,#s1,One,Student,s1@example.org,9,#\n",
        Student("0001", "Student", "One", "s1@example.org", "s1"),
    ),
    "Brightspace with no id": ("Username,End-of-Line Indicator\n#s1,#\n", Student("s1", login="s1")),
    "Blackboard": ("Username,Last Name\ns1,One\nt_previewuser,Teacher\n", Student("s1", "", "One", "", "s1")),
}


def read(folder, content, *columns, no_team=()):
    path = write_files(folder, {"roster.csv": content}) / "roster.csv"
    return read_roster(path, named_columns(columns), no_team)


@pytest.mark.parametrize("name", SAVED)
def test_a_roster_reads_the_same_however_it_was_saved(tmp_path, name):
    assert read(tmp_path, SAVED[name]) == ROWS


def test_utf_8_is_never_taken_for_another_encoding(tmp_path):
    assert read(tmp_path, CLEAN.replace("Zoë", "北岔扳缓"))[0].student.first_name == "北岔扳缓"


@pytest.mark.parametrize("name", EXPORTS)
def test_an_lms_export_is_a_roster(tmp_path, name):
    text, student = EXPORTS[name]
    assert read(tmp_path, text) == [RosterRow(student, None)]


def test_github_classrooms_roster(tmp_path):
    text = (
        '"identifier","github_username","github_id","name","group_name"\n'
        '"007","octo-one","11","the one","Red"\n"s2@example.org","","",""\n'
        '"Three, Student","octo-3","13",""\n'
    )
    assert read(tmp_path, text) == [
        RosterRow(Student("007", alias="octo-one"), "Red", informal_name="the one"),
        RosterRow(Student("s2@example.org", email="s2@example.org"), ""),
        RosterRow(Student("student-three", "Student", "Three", alias="octo-3"), ""),
    ]


def test_a_workbook_reads_as_excel_shows_it(tmp_path):
    book = Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (
        ["Spring term"],
        [],
        ["id", "name", "team"],
        ["007", "Zoë Student", "Red"],
        [80, "Élan Student", "Red"],
    ):
        sheet.append(row)
    sheet["A5"].number_format = "0000"
    book.save(tmp_path / "roster.xlsx")
    assert read_roster(tmp_path / "roster.xlsx") == ROWS
    book.copy_worksheet(sheet)
    book.save(tmp_path / "roster.xlsx")
    with pytest.raises(UserError, match="2 sheets of students"):
        read_roster(tmp_path / "roster.xlsx")


def test_a_file_that_is_no_workbook_is_named(tmp_path):
    with pytest.raises(UserError, match="roster.xlsx can't be read as a workbook"):
        read_roster(write_files(tmp_path, {"roster.xlsx": CLEAN}) / "roster.xlsx")


def test_headings_in_another_language_can_be_named(tmp_path):
    text = (
        "ID,Vollständiger Name,Gruppe\nTeilnehmer/in12,Student One,Rot\n"
        "Teilnehmer/in13,Student Two,Standardgruppe\n"
        'Teilnehmer/in14,Student Three,"Kein Mitglied einer Gruppe, daher ist keine Abgabe möglich."\n'
        "Teilnehmer/in15,Student Four,Ohne\n"
    )
    rows = read(tmp_path, text, "lms_id=ID", "name=Vollständiger Name", "team=Gruppe", no_team=["Ohne"])
    assert rows[0].student == Student("student-one", "Student", "One", lms_id="12")
    assert [(row.team, bool(row.doubt)) for row in rows] == [
        ("Rot", False),
        ("", False),
        (None, True),
        ("", False),
    ]


@pytest.mark.parametrize(
    ("column", "cause"),
    [("id=Nummer", "no row with all of the headings Nummer"), ("pin=id", "DETAIL=HEADING")],
)
def test_a_wrongly_named_column_is_refused(tmp_path, column, cause):
    with pytest.raises(UserError, match=cause):
        read(tmp_path, CLEAN, column)


@pytest.mark.parametrize(
    "cell",
    [
        "Not a member of any group, so unable to make submissions.",
        "Default group",
        "No groups",
        "-",
        "N/A",
        "none",
    ],
)
def test_what_stands_in_place_of_a_group_is_no_team(tmp_path, cell):
    assert [(row.team, row.doubt) for row in read(tmp_path, f'id,Team\n1,"{cell}"\n')] == [("", None)]


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("id,Team\n1,Member of more than one group\n", "Member of more than one group"),
        ("id,team\n1,Red; Blue\n2,Red\n", "Red; Blue"),
        ("id,team\n1,Red\n1,Blue\n", "Red, Blue"),
    ],
)
def test_a_student_in_two_groups_gets_neither(tmp_path, text, doubt):
    assert read(tmp_path, text)[0] == RosterRow(Student("1"), None, doubt)


def test_a_column_of_groups_makes_teams_only_when_asked(tmp_path):
    path = write_files(tmp_path, {"a.csv": 'id,Groups\n1,Lab A\n2,"Lab A, Red"\n'}) / "a.csv"
    assert [(row.team, row.other_columns) for row in read_roster(path)][0] == (None, {"groups": "Lab A"})
    asked = read_roster(path, {"team": "Groups"})
    assert [(row.team, row.doubt) for row in asked] == [("Lab A", None), (None, "Lab A, Red")]


def test_a_roster_that_is_not_unicode_shows_its_names_as_they_were_read(tmp_path):
    path = (
        write_files(tmp_path, {"a.csv": "id;name\n1;Łukasz Student\n2;Michał Żak\n".encode("cp1250")})
        / "a.csv"
    )
    assert "Łukasz Student; Michał Żak" in read_listing(path).how_it_was_read[0]
    named = read_listing(path, encoding="cp1252")
    assert (roster_rows(named)[0].student.first_name, named.how_it_was_read) == ("£ukasz", [])
    with pytest.raises(UserError, match="unknown encoding: polish"):
        read_listing(path, encoding="polish")


def test_a_formatted_cell_far_below_a_workbooks_table_adds_no_rows(tmp_path):
    book = Workbook()
    book.active.append(["id"])
    book.active.append(["007"])
    book.active["J1048576"].number_format = "0.00"
    book.save(tmp_path / "a.xlsx")
    assert sheets_in(tmp_path / "a.xlsx") == [{1: ["id"], 2: ["007"]}]


def test_a_teams_name_may_have_a_comma(tmp_path):
    assert read(tmp_path, 'id,team\n1,"Red, White and Blue"\n')[0].team == "Red, White and Blue"


def test_namesakes_in_a_worksheet_stay_apart(tmp_path):
    rows = read(tmp_path, "Identifier,Full name\nParticipant 12,Same Name\nParticipant 13,Same Name\n")
    assert [row.student.id for row in rows] == ["same-name-12", "same-name-13"]

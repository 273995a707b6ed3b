"""What the rows of a table of marks do. The tables are real files, and the class is made of facts alone."""

import csv
import io
import re
from dataclasses import replace
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from autograder.course import UserError
from autograder.lms.mark_sheets import SheetRow, read_sheet
from autograder.marks.importing import plan_import
from autograder.marks.marked_cells import cell_names, marked_cells
from made_up_facts import Class, at

HEADING = "id,cell,points,comment\n"
LINES = "5 of 5: Names\n3 of 4: Design. For full points: More\n0 of 1: Comments\n−1: A global\nNice"
ITEMS = "Names (5)\nDesign (3)\nA global (-1)\nNice (0)"


@pytest.fixture
def sheet(tmp_path):
    def read(content, name="marks.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_sheet(tmp_path / name)

    return read


class Marking(Class):
    """a works alone, b and c are a team, and d has handed in nothing."""

    def __init__(self, folder):
        super().__init__(b="red", c="red")
        self.path = folder / "marks.csv"
        self.send("a", at(1), "la", "ma")
        self.send("b", at(1), "lb", "mb")

    def cell(self, student="a"):
        return marked_cells(self.facts, self.outcome(student))["mastermind", "style"]

    def given(self, student="a"):
        return self.cell(student).marks.by_hand, self.cell(student).marks.comment

    def packet(self, browser, student="a"):
        """Makes a packet now, and gives a function that imports a file which was saved from it."""
        version, seen = self.cell(student).version_label, self.cell(student).mark_label

        def saved(time, points, comment="", items="", **options):
            row = [student, "style", points, comment, browser, items, version, seen, f"{browser}-{time}"]
            return self.take([row], "id,cell,points,comment,marker,items,version,seen,saved", **options)

        return saved

    def take(self, rows, heading=HEADING, overwrite=False):
        with self.path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([heading.strip().split(","), *rows])
        parties = {name: each for each in self.outcomes() for name in (each.id, *each.members)}
        plan = plan_import(self.facts, self.assignment, parties, read_sheet(self.path), overwrite)
        for fact in [] if plan.bad else plan.facts:
            self.facts.add(fact)
        return plan


@pytest.fixture
def marking(tmp_path):
    return Marking(tmp_path)


@pytest.mark.parametrize(
    "content",
    [
        'id,cell,points,comment\n007,style,7.5,"Très bien; =1+1, ""so"""\n',
        '\ufeffID;Cell;Points;Comments\r\n007;style;7,5;"Très bien; =1+1, ""so"""\r\n;;;\r\n008;style;;\r\n',
        'comment\tpoints\tcell\tid\nTrès bien; =1+1, "so"\t 7,50 \tstyle\t007\n'.encode("utf-16"),
        'id,cell,points,comment\n="007",style,"7,5","Très bien; =1+1, ""so"""\n'.encode("cp1252"),
        'id|cell|points|comment\n007|style|7.50E+00|Très bien; =1+1, "so"\n',
    ],
)
def test_a_table_is_read_however_it_was_saved(sheet, content):
    assert sheet(content).rows == [SheetRow(2, "007", "style", 7.5, 'Très bien; =1+1, "so"', "marks")]


def test_a_workbook_is_read_too(tmp_path):
    book = Workbook()
    for row in ["id", "cell", "points", "comment"], [12, "style", 0.1 + 0.2, "One\nTwo"], [13, "style", 7, 5]:
        book.active.append(row)
    book.save(tmp_path / "marks.xlsx")
    assert read_sheet(tmp_path / "marks.xlsx").rows == [
        SheetRow(2, "12", "style", 0.3, "One\nTwo", "marks"),
        SheetRow(3, "13", "style", 7, "5", "marks"),
    ]


def test_a_formula_gives_its_saved_result_or_else_its_text(sheet):
    book, plain, calculated = Workbook(), io.BytesIO(), io.BytesIO()
    book.active.append(HEADING.strip().split(","))
    for student, points, comment in ("a", "=3+4", '=""'), ("b", 7, "=1+1"), ("c", "=4+4", "Fine"):
        book.active.append([student, "style", points, comment])
    book.save(plain)
    with ZipFile(plain) as before, ZipFile(calculated, "w") as after:  # as Excel would have saved line 2
        for name in before.namelist():
            text = re.sub(r"(<f>3\+4</f>)<v ?(/>|></v>)", r"\1<v>7</v>", before.read(name).decode())
            after.writestr(name, text.replace('<c r="D2">', '<c r="D2" t="str">'))
    found = sheet(calculated.getvalue(), "marks.xlsx")
    assert found.rows == [
        SheetRow(2, "a", "style", 7, "", "marks"),
        SheetRow(3, "b", "style", 7, "=1+1", "marks"),
    ]
    assert "'=4+4', which is not a number" in found.unreadable[4]


@pytest.mark.parametrize("comment", ["=1+1", "'=1+1", "'007", '="x"', "- short", "<b>x</b>", "007", "n/a"])
def test_a_typed_comment_stays_as_it_is(marking, comment):
    marking.take([["a", "style", 7, comment]])
    assert marking.given() == (7, comment)


def test_a_table_without_the_columns_is_refused(sheet):
    with pytest.raises(UserError, match="no row with all of the headings id, points"):
        sheet("id,cell,score\na,style,7\n")


def test_a_table_for_a_lesson_must_say_which_cell(marking):
    assert "no column cell" in marking.take([["a", "style", 7]], "id,question,points").bad[2]


def test_each_bad_row_is_named(marking):
    rows = {
        "a,style,7,": None,
        "z,style,7,": "no student or team 'z'",
        "a,stile,7,": "no graded cell 'stile'. Use one of style",
        "b,style,10.5,": "10.5 is not from 0 to 10",
        "b,style,-1,": "-1 is not from 0 to 10",
        "b,style,nan,": "not a number",
        "b,style,7/10,": "not a number",
        "b,style,7,5": "7,5 may be one number",
        "b,style,7,#NAME?": "took it for a formula",
        "d,style,7,": "d has no hand-in",
        "red,style,6,": None,
        "c,style,6,": None,
        "b,style,5,": "line 12 gives the same work another mark",
    }
    bad = marking.take([row.split(",") for row in rows]).bad
    wanted = {line: words for line, words in enumerate(rows.values(), start=2) if words}
    assert bad.keys() == wanted.keys()
    assert all(words in bad[line] for line, words in wanted.items()), bad


def test_a_typed_row_replaces_a_mark_and_says_so_and_its_blanks_change_nothing(marking):
    marking.mark("a", points=4, comment="Good")
    assert marking.take([["a", "style", 6, ""]]).notes == {2: "a, style: 6 replaces 4"}
    assert marking.given() == (6, "Good")
    marking.take([["a", "style", "", "Better"]])
    assert marking.given() == (6, "Better")
    again = marking.take([["a", "style", 6, "Better"]])
    assert (again.facts, again.changed, again.unchanged) == ([], 0, 1)


def test_a_packets_row_for_work_that_has_changed_is_flagged_even_with_overwrite(marking):
    saved = marking.packet("one")
    marking.send("a", at(1, 12), mastermind="ma2")
    assert "the work has changed" in saved(1, 7, overwrite=True).flagged[2]
    assert marking.given() == (None, None) and marking.outcome("a").status == "graded"


def test_a_change_to_another_notebook_flags_nothing(marking):
    saved = marking.packet("one")
    marking.send("a", at(1, 12), lingo="la2")
    assert not saved(1, 7).flagged and marking.given() == (7, None)


def test_another_persons_mark_is_only_replaced_on_purpose(marking):
    one, two = marking.packet("one"), marking.packet("two")
    one(1, 7)
    assert two(2, 7).unchanged == 1
    assert two(2, 5).flagged == {2: "a, style: one has given 7, and this file gives 5"}
    marking.mark("a", points=8)
    assert "someone in Formgrader has given 8" in one(3, 6).flagged[2]
    assert marking.given() == (8, None)
    assert two(2, 5, overwrite=True).notes == {2: "a, style: 5 replaces 8"}
    assert marking.given() == (5, None)


def test_a_mark_that_the_packet_showed_may_be_changed(marking):
    marking.mark("a", points=8, comment="Good")
    assert not marking.packet("one")(1, 6).flagged
    assert marking.given() == (6, None)


def test_a_packets_file_that_has_lost_its_comments_removes_none(marking):
    marking.mark("a", points=8, comment="Good")
    row = ["a", "style", 6, marking.cell().version_label, marking.cell().mark_label]
    marking.take([row], "id,cell,points,version,seen")
    assert marking.given() == (6, "Good")


def test_a_packets_comment_may_be_a_number(marking):
    marking.packet("one")(1, 7, "5")
    assert marking.given() == (7, "5")


@pytest.mark.parametrize("order", ["123", "132", "213", "231", "312", "321"])
def test_a_markers_newest_file_counts_in_whatever_order_they_come(marking, order):
    saved, files = marking.packet("one"), {"1": (7, "Fine"), "2": (5, ""), "3": (7, "Fine")}
    for time in order:
        saved(time, *files[time])
    assert marking.given() == (7, "Fine")


@pytest.mark.parametrize("order", ["12", "21", "121"])
def test_a_cleared_mark_stays_cleared_in_whatever_order_the_files_come(marking, order):
    saved, files = marking.packet("one"), {"1": (7, LINES, ITEMS), "2": ("clear",)}
    for time in order:
        saved(time, *files[time])
    assert marking.given() == (None, None)


def test_clearing_says_so_and_never_takes_a_mark_that_the_marker_did_not_see(marking):
    saved = marking.packet("one")
    marking.mark("a", points=8, comment="Good")
    assert "has given 8, and this file clears the mark" in saved(1, "clear").flagged[2]
    assert marking.take([["a", "style", "Clear", ""]]).notes == {2: "a, style: 8 is cleared"}
    assert marking.given() == (None, "Good")


def test_a_file_that_is_saved_and_imported_again_is_in_nobodys_way(marking):
    one = marking.packet("one")
    one(1, 7, "Fine")
    two = marking.packet("two")
    assert one(2, 7, "Fine").unchanged == 1
    assert two(3, 6, "Fine").changed == 1
    again = one(4, 7, "Fine")
    assert not again.flagged and "the later change to it stands" in again.notes[2]
    assert marking.given() == (6, "Fine")
    assert marking.packet("one")(5, 7, "Fine").changed == 1  # on purpose, having seen the 6


@pytest.mark.parametrize("before", [None, 8])
def test_an_old_file_does_not_bring_back_a_mark_that_was_put_back(marking, before):
    marking.mark("a", points=before)
    saved = marking.packet("one")
    saved(1, 6)
    marking.mark("a", points=before)
    saved(2, 6)
    assert marking.given() == (before, None)


def test_rubric_lines_add_up_to_the_mark_however_it_is_changed(marking):
    marking.packet("one")(1, 7.5, f"{LINES}\n+0.5: Marker's adjustment\n\nMy words", ITEMS)
    marking.mark("a", points=5)
    assert marking.given() == (5, f"{LINES}\n−2: Marker's adjustment\n\nMy words")
    marking.mark("a", comment=f"{LINES}\n+0.5: Marker's adjustment\nMore words")  # in a page left open
    assert marking.given() == (5, f"{LINES}\n−2: Marker's adjustment\n\nMore words")
    assert marking.cell().breakdown.words == "More words" and len(marking.cell().breakdown.items) == 4
    marking.take([["a", "style", 7, ""]])
    assert marking.given() == (7, f"{LINES}\n\nMore words")
    marking.mark("a", points=None)
    assert marking.given() == (None, "More words")


@pytest.mark.parametrize("comment", ["3 of 5: my own sum", "−1: late", LINES.replace("5 of 5", "3 of 5")])
def test_lines_that_a_person_wrote_are_left_alone(marking, comment):
    marking.packet("one")(1, 4, comment)
    assert marking.given() == (4, comment)
    marking.packet("one")(2, 7, LINES, ITEMS)
    marking.mark("a", points=5, comment=comment)
    assert marking.given() == (5, comment)


def test_giving_the_same_mark_to_a_new_version_ends_its_review(marking):
    marking.mark("a", points=8, comment="Good", extra_credit=1)
    marking.send("a", at(1, 12), mastermind="ma2")
    assert marking.outcome("a").status == "needs attention"
    assert "1 extra credit was for another version" in marking.packet("one")(1, 8, "Good").notes[2]
    assert marking.given() == (8, "Good") and marking.outcome("a").mark == 93


def test_an_id_that_two_notebooks_use_needs_its_notebook(marking):
    points = {"lingo": {"style": 5.0, "own": 1.0}, "mastermind": {"style": 10.0}}
    assert list(cell_names(replace(marking.assignment, points=points))) == [
        "lingo/style",
        "own",
        "mastermind/style",
    ]

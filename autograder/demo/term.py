"""Takes a new course through a term: release, collection, grading, marking, the tournament and the export."""

import csv
import subprocess
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeFactory

from autograder.authoring.handout import write_handout
from autograder.commands.collect import collect
from autograder.commands.export import export
from autograder.commands.grade import grade
from autograder.commands.import_marks import import_marks
from autograder.commands.packets import write_packets
from autograder.commands.quiz import write_quiz
from autograder.commands.report import write_report
from autograder.commands.roster import import_roster
from autograder.commands.setting_up import new_course
from autograder.commands.similar import similar
from autograder.course import Course, UserError, nbgrader_steps
from autograder.demo import made_up
from autograder.lms.tables import write_table
from autograder.tournament.event import Event

DEMO_SETTINGS = """# A demo's settings: short limits and a small tournament, so that it ends soon.

[course]
id = "demo"
timezone = "UTC"

[grading]
cpu = 2
unconfined = true  # the made-up class has only the kit's own code, so any machine will do

[assignments."01-games"]
due = 2027-02-01T23:59:00
late_penalty = 10

[assignments."06-project"]
teams = true

[tournament]
fixed = { pegs = 6, colors = 6, codes = 15 }
scalability = { sizes = ["10x10", "20x20"], codes = 2, to_pass = 2 }
learning = { pegs = 6, colors = 6, codes = 3, samples = 200 }
live = { finalists = 3, fixed_codes = 5, sizes = ["10x10", "20x20"], learning_codes = 1 }
"""
CLASSES = {"01-games": made_up.GAMES, "02-baselines": made_up.BASELINES, "06-project": made_up.PROJECTS}


def run_term(folder: Path) -> str:
    """Print each step's report, and return the marks, the standings and where to look."""
    print(f"Making a course in {folder}", flush=True)
    course = new_course(folder, DEMO_SETTINGS)
    files = course.state / "demo"
    files.mkdir()
    write_table(files / "roster.csv", [["id", "team"], *made_up.ROSTER])
    print(import_roster(course, files / "roster.csv"), flush=True)
    for assignment, students in CLASSES.items():
        _release(course, assignment)
        write_handout(course, assignment, files / f"{assignment}.zip")
        print(f"\nReleased {assignment}", flush=True)
        made_up.write_download(course, assignment, students, files / assignment)
        _report(*collect(course, assignment, files / assignment))
        _report(*grade(course, assignment))
    print(
        "\nMarking 01-games by hand. Lingo's marks are made up, and Mastermind is left for you.", flush=True
    )
    write_table(files / "marks-by-hand.csv", made_up.MARKS_BY_HAND)
    _report(*import_marks(course, "01-games", [files / "marks-by-hand.csv"]))
    _report(*write_packets(course, "01-games", files / "packets"))
    print(write_report(course, "01-games", files / "report.html"), flush=True)
    print("\nLooking for copies. The made-up class copied the model answer.", flush=True)
    print(similar(course, "01-games", files / "similar"), flush=True)
    print("\nWriting a quiz on each student's own code", flush=True)
    _report(*write_quiz(course, "01-games", files / "quiz"))
    print("\nRunning the tournament notebook", flush=True)
    standings = _run_tournament(course)
    marks = course.state / "marks.csv"
    _report(*export(course, marks, "plain", None, None))
    state = folder / "course/state"
    return f"""
The marks so far: of 90, of 80, and the tournament's 10. A person gives the rest.
{_marks(marks)}

{standings}

Where to look
  A lesson         {folder}/assignments/01-games/mastermind.ipynb
  A feedback page  {state}/feedback/student-02/01-games/mastermind.html
  A marking packet {state}/demo/packets/01-games.html
  The class report {state}/demo/report.html
  Copied answers   {state}/demo/similar/pairs.html
  A paper quiz     {state}/demo/quiz/sheets.html
  The final's show {state}/events/final/stage.html
  The standings    {state}/events/final/standings.html
  The marks        {state}/marks.csv
  Formgrader       start JupyterLab in {folder}, and choose Nbgrader > Formgrader"""


def _report(text: str, went_well: bool) -> None:
    if not went_well:
        raise UserError(text)
    print(text, flush=True)


def _release(course: Course, assignment: str) -> None:
    """What `nbgrader release_assignment` does."""
    config = nbgrader_steps.configuration(course, assignment_id=assignment)
    factory = ExchangeFactory(config=config)
    factory.ReleaseAssignment(coursedir=CourseDirectory(config=config), config=config).start()


def _run_tournament(course: Course) -> str:
    """Run the notebook as an instructor would, and return the standings."""
    path = course.root / "course/tournament.ipynb"
    notebook = nbformat.read(path, as_version=4)
    cells = {cell.id: cell for cell in notebook.cells}
    cells["event"].source = cells["event"].source.replace('"trial"', '"final"')
    NotebookClient(notebook, timeout=None).execute(cwd=path.parent, stderr=subprocess.DEVNULL)
    nbformat.write(notebook, path)
    return str(Event("final", course=course).standings())


def _marks(path: Path) -> str:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    table = [["Student", *CLASSES]]
    table += [[row["id"], *(row[name] or row[f"{name} status"] for name in CLASSES)] for row in rows]
    return "\n".join("".join(f"{value:14}" for value in row).rstrip() for row in table)

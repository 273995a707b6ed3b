"""`pegboard handout`: one zip with an assignment, its requirements, and the library if it uses that."""

import ast
from importlib.metadata import packages_distributions, requires
from pathlib import Path
from textwrap import indent
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.authoring.leaks import files_to_hand_out
from autograder.authoring.programme_file import programme_text
from autograder.course import Course, stored
from autograder.hidden_choosers import sample_files, write_samples
from autograder.notebooks.files import files_in
from autograder.notebooks.released import read_lesson
from pegboard.given import PROGRAMME
from pegboard.running.child import LIBRARY
from pegboard.running.graded_code import readable

EXECUTABLE = (b"#!", b"\x7fELF")  # how a file begins that can be run as a command
KIT = "pegboard-kit"
HANDED_OUT = "handed-out.json"
LIBRARY_NEEDS = (
    "anywidget",
    "beautifulsoup4",
    "ipywidgets",
    "matplotlib",
    "numpy",
    "pandas",
    "pillow",
    "psutil",
    "tqdm",
)
README = """{assignment}

You need Python 3.11 or later. In this folder, run:

    python -m pip install -r requirements.txt
    python -m jupyterlab

{library}When you are done, save and hand in: {notebooks}

On Google Colab, install nothing. Upload this whole folder to My Drive, and open a notebook from there.
Add this cell at its top, and run it first each time. Hand in with File > Download > Download .ipynb.

{colab_cell}
"""
KEEP_LIBRARY = "Keep the pegboard folder beside the notebooks: they import it from there.\n"
COLAB_CELL = """from google.colab import drive
drive.mount("/content/drive")
%cd /content/drive/MyDrive/{assignment}"""


def write_handout(course: Course, assignment: str, out: Path, early: bool = False) -> None:
    """With `early`, it may give answers to an assignment that can still be handed in."""
    files = files_to_hand_out(course, assignment, early)
    imported = _imported_by(course.root / "solutions" / assignment)
    uses_library = LIBRARY.name in imported
    readme = README.format(
        assignment=assignment,
        library=KEEP_LIBRARY if uses_library else "",
        notebooks=" and ".join(path.name for path in course.released(assignment).values()),
        colab_cell=indent(COLAB_CELL.format(assignment=assignment), "    "),
    )
    needs = "".join(line + "\n" for line in _requirements(imported))
    files = {"README.txt": readme.encode(), "requirements.txt": needs.encode()} | files
    for path in files_in(LIBRARY) if uses_library else []:
        files[path.relative_to(LIBRARY.parent).as_posix()] = path.read_bytes()
    if (syllabus := course.root / "course/syllabus.md").exists():
        files[syllabus.name] = syllabus.read_bytes()
    released = course.root / "assignments" / assignment
    if programme := programme_text(course.settings, released, with_packages=True):
        files[PROGRAMME] = programme.encode()
    rules = course.settings.tournament
    if assignment == rules.assignment and "learning" in rules.challenges:
        write_samples(course)  # so that a later change to the choosers is noticed
        files |= {path.name: text.encode() for path, text in sample_files(course).items()}
    with ZipFile(out, "w") as archive:
        for name, data in files.items():
            entry = ZipInfo(f"{assignment}/{name}")
            entry.external_attr = (0o100755 if data.startswith(EXECUTABLE) else 0o100644) << 16
            archive.writestr(entry, data, ZIP_DEFLATED)
    course.set_up()
    stored.save(course.state / HANDED_OUT, {"assignments": sorted({assignment, *handed_out(course)})})


def handed_out(course: Course) -> set[str]:
    """The assignments that students may have, from a handout or from nbgrader's exchange."""
    released = {path.name for path in course.state.glob("exchange/*/outbound/*")}
    return released | set(stored.load(course.state / HANDED_OUT).get("assignments", []))


def _imported_by(solved: Path) -> set[str]:
    """The packages that an assignment's notebooks, model answers and modules import, apart from its own."""
    sources, paths = [], files_in(solved)
    for path in paths:
        if path.suffix == ".ipynb":
            sources += [cell["source"] for cell in read_lesson(path)["cells"] if cell["cell_type"] == "code"]
        elif path.suffix == ".py":
            sources.append(path.read_text("utf-8-sig", "replace"))
    modules = []
    for node in (node for source in sources for each in readable(source) for node in ast.walk(each.node)):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            modules.append(node.module)
    own = {path.relative_to(solved).parts[0].removesuffix(".py") for path in paths}
    return {module.partition(".")[0] for module in modules} - own


def _requirements(imported: set[str]) -> list[str]:
    """The lines of requirements.txt. A package is known by the name under which it is installed here."""
    installed = packages_distributions()
    names = {"jupyterlab", *(name for module in imported for name in installed.get(module, []))}
    names |= set(LIBRARY_NEEDS if LIBRARY.name in imported else ())
    kits = {canonicalize_name(each.name): each for each in map(Requirement, requires(KIT) or [])}
    return [
        f"{name}{kits[name].specifier if name in kits else ''}"
        for name in sorted(set(map(canonicalize_name, names)) - {KIT})
    ]
